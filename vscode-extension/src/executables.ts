// Locates executables. Does not depend on the VS Code API.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export function isExecutable(filePath: string): boolean {
  try {
    fs.accessSync(filePath, fs.constants.X_OK);
    return fs.statSync(filePath).isFile();
  } catch {
    return false;
  }
}

/** Skips PATH's relative entries, which could resolve into a workspace. */
export function findOnPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory))
    .map((directory) => path.join(directory, name))
    .find(isExecutable);
}

/**
 * Resolves `setting` to an executable's path. A relative path requires `trustedWorkspaceRoot`
 * even in the user's own settings, because the workspace supplies the file.
 */
export function resolveExecutable(
  setting: string,
  trustedWorkspaceRoot: string | undefined,
): string | undefined {
  if (setting === "") return undefined;
  if (!setting.includes("/")) return findOnPath(setting) ?? setting;
  if (setting.startsWith("~/")) return path.join(os.homedir(), setting.slice(2));
  if (path.isAbsolute(setting)) return setting;
  return (
    trustedWorkspaceRoot && path.join(trustedWorkspaceRoot, setting.replace(/^\$\{workspaceFolder\}/, "."))
  );
}

async function listSubdirectories(parentDirectory: string): Promise<string[]> {
  const entries = await fs.promises.readdir(parentDirectory, { withFileTypes: true }).catch(() => []);
  return entries.filter((entry) => !entry.isFile()).map((entry) => path.join(parentDirectory, entry.name));
}

/** Returns each llc under a build directory such as build-debug/ or llvm/out/Release/, newest first. */
export async function findLlcBuilds(checkoutDirectory: string): Promise<string[]> {
  const children = await Promise.all(
    [checkoutDirectory, path.join(checkoutDirectory, "llvm")].map(listSubdirectories),
  );
  const buildDirectories = children
    .flat()
    .filter((child) => /build|^out$|^obj|^debug$|^release$/i.test(path.basename(child)));
  const configurationDirectories = await Promise.all(buildDirectories.map(listSubdirectories));
  return [...buildDirectories, ...configurationDirectories.flat()]
    .map((build) => path.join(build, "bin", "llc"))
    .filter(isExecutable)
    .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
}
