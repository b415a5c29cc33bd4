import * as vscode from "vscode";
import { resolveExecutable } from "./executables";

/** The base directory for relative paths in settings, or undefined in an untrusted workspace. */
export function getTrustedWorkspaceRoot(): string | undefined {
  return vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
}

/** VS Code ignores an untrusted workspace's value for `key`: see `restrictedConfigurations`. */
export function getConfiguredExecutable(key: "path" | "llc"): string | undefined {
  return resolveExecutable(
    vscode.workspace.getConfiguration("mirls").get(key, ""),
    getTrustedWorkspaceRoot(),
  );
}

/** Returns the server's value for `setting`, a value of `mirls.llc`. */
export function resolveLlcSetting(setting: string): string {
  return resolveExecutable(setting, getTrustedWorkspaceRoot()) ?? "";
}

export function getServerSettings(): object {
  return {
    ...vscode.workspace.getConfiguration().get<object>("mirls"),
    llc: getConfiguredExecutable("llc") ?? "",
  };
}

export function getServerArguments(): string[] {
  const logLevel = vscode.workspace.getConfiguration("mirls").get("logLevel", "");
  return ["error", "info", "verbose"].includes(logLevel) ? ["server", `--log=${logLevel}`] : ["server"];
}
