// Real VS Code, served on loopback with the .vsix installed.

import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export function requireEnv(variableName: string): string {
  const value = process.env[variableName];
  if (!value) throw new Error(`${variableName} is not set; run scripts/test-editors.`);
  return value;
}

const defaultSettings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "remote.autoForwardPorts": false,
  "search.followSymlinks": false,
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
};

/** One key press is several times faster than the palette. */
const keybindings = [
  { key: "f6", command: "workbench.action.revertAndCloseActiveEditor" },
  { key: "f8", command: "workbench.action.closeEditorsInOtherGroups" },
  {
    key: "f7",
    command: "runCommands",
    args: {
      commands: [
        "notifications.clearAll",
        "workbench.action.closePanel",
        "workbench.view.explorer",
        "workbench.action.closeSidebar",
        "workbench.action.focusFirstEditorGroup",
      ],
    },
  },
];

export const repositoryDirectory = path.join(import.meta.dirname, "../../..");

export class CodeServer {
  readonly homeDirectory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mirls-vscode-")));
  /** A copy of tests/editors/workspace. */
  readonly workspaceDirectory = path.join(this.homeDirectory, "workspace");
  private readonly toolsPrefix = requireEnv("MIRLS_EDITOR_TOOLS");
  // The bin/code-server wrapper would use the first Node.js on PATH.
  private readonly nodeExecutable = path.join(this.toolsPrefix, "bin/node");
  private readonly env = {
    HOME: this.homeDirectory,
    PATH: "/usr/bin:/bin",
    EXTENSIONS_GALLERY: "{}",
    MIRLS_SERVER: path.join(repositoryDirectory, "build/bin/mirls"),
  };
  private readonly commonArguments = [
    path.join(this.toolsPrefix, "share/code-server/out/node/entry.js"),
    ...["user-data-dir", "extensions-dir", "config"].map(
      (flag) => `--${flag}=${path.join(this.homeDirectory, flag)}`,
    ),
    "--disable-telemetry",
    "--disable-update-check",
  ];
  private process?: ChildProcess;

  constructor(userSettings: object = {}) {
    this.copyFromRepository("tests/editors/workspace", ".");
    this.writeFile(
      "../user-data-dir/User/settings.json",
      JSON.stringify({ ...defaultSettings, ...userSettings }),
    );
    this.writeFile("../user-data-dir/User/keybindings.json", JSON.stringify(keybindings));
  }

  copyFromRepository(sourcePath: string, name: string): void {
    fs.cpSync(path.join(repositoryDirectory, sourcePath), path.join(this.workspaceDirectory, name), {
      recursive: true,
    });
  }

  /** Also registers any extension that is already in the extensions directory. */
  private installExtension(): void {
    execFileSync(
      this.nodeExecutable,
      [...this.commonArguments, "--install-extension", requireEnv("MIRLS_VSIX")],
      {
        env: this.env,
      },
    );
  }

  readFile(name: string): string {
    return fs.readFileSync(path.join(this.workspaceDirectory, name), "utf8");
  }

  writeFile(name: string, text: string, mode = 0o644): void {
    const filePath = path.join(this.workspaceDirectory, name);
    fs.mkdirSync(path.dirname(filePath), { recursive: true });
    fs.writeFileSync(filePath, text, { mode });
  }

  /** Returns the URL that opens the workspace directory, or else the file `workspaceFile` in it. */
  start({ trusted, workspaceFile }: { trusted: boolean; workspaceFile?: string }): Promise<string> {
    this.installExtension();
    const query = `${workspaceFile ? "workspace" : "folder"}=${encodeURIComponent(path.join(this.workspaceDirectory, workspaceFile ?? ""))}`;
    const flags = [
      "--bind-addr=127.0.0.1:0",
      "--auth=none",
      "--disable-proxy",
      ...(trusted ? ["--disable-workspace-trust"] : []),
    ];
    const server = spawn(this.nodeExecutable, [...this.commonArguments, ...flags], {
      env: this.env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.process = server;
    process.once("SIGINT", () => void this.stop());
    let output = "";
    return new Promise((resolve, reject) => {
      server.on("exit", () => reject(new Error(`code-server exited before it printed its URL:\n${output}`)));
      server.stdout.on("data", (chunk: Buffer) => {
        output += chunk.toString();
        const url = /http:\/\/127\.0\.0\.1:\d+\//.exec(output)?.[0];
        if (url) resolve(`${url}?${query}`);
      });
    });
  }

  async stop(): Promise<void> {
    const server = this.process;
    this.process = undefined;
    if (server?.pid && server.exitCode === null) {
      process.kill(-server.pid, "SIGKILL");
      await once(server, "exit");
    }
    fs.rmSync(this.homeDirectory, { recursive: true, force: true, maxRetries: 5 });
  }
}
