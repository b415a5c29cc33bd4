import readline from "node:readline";
import type { Readable } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import {
  CancellationToken,
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  WorkDoneProgress,
  type StaticFeature,
} from "vscode-languageclient/node";
import { findOnPath, isExecutable } from "./executables";
import type { Method, Params, Result } from "./protocol";
import { getConfiguredExecutable, getServerArguments, getServerSettings } from "./settings";
import { sourceSelector } from "./sources";
import { getErrorMessage, escapeMarkup } from "./text";

/** Advertises that this client implements the commands of the server's code lenses and actions. */
const codeLensCommandsFeature: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = {
      mirlsCommands: true,
      mirlsExtraCommands: ["mirls.reduce", "mirls.toggleLiveness"],
    };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

/** The language client's default would label each line of stderr as an error. */
function forwardToLog(input: Readable, log: vscode.LogOutputChannel): void {
  readline.createInterface({ input }).on("line", (line) => log.info(line));
}

/** The snippet of an opcode has a placeholder for each operand, which signature help describes. */
function openSignatureHelpOnAccept<
  T extends vscode.CompletionItem[] | vscode.CompletionList | null | undefined,
>(completions: T): T {
  const items: vscode.CompletionItem[] =
    (Array.isArray(completions) ? completions : completions?.items) ?? [];
  for (const item of items) {
    if (item.kind === vscode.CompletionItemKind.Function)
      item.command = { title: "Show the operands", command: "editor.action.triggerParameterHints" };
  }
  return completions;
}

/** The mirls server process, started lazily. */
export class Server {
  readonly log = vscode.window.createOutputChannel("mirls", { log: true });
  private readonly analysisEmitter = new vscode.EventEmitter<vscode.Uri>();
  /** Fires on each diagnostics publication: the document's text, RUN line, settings or llc changed. */
  readonly onDidAnalyzeDocument = this.analysisEmitter.event;
  private client?: Promise<LanguageClient>;
  private configuredPath = getConfiguredExecutable("path");
  private args = getServerArguments();

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.log,
      this.analysisEmitter,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.applyConfiguration()),
      vscode.workspace.onDidChangeConfiguration(async (event) => {
        if (event.affectsConfiguration("mirls")) await this.applyConfiguration();
      }),
    );
  }

  async sendRequest<M extends Method>(
    method: M,
    uri: vscode.Uri,
    params: Params<M>,
    token: vscode.CancellationToken = CancellationToken.None,
  ): Promise<Result<M>> {
    const client = await this.start();
    if (client.state === State.Stopped) throw new Error("The server has stopped. Run MIR: Restart Server.");
    return client.sendRequest(`mirls/${method}`, { textDocument: { uri: uri.toString() }, ...params }, token);
  }

  /** Passes the progress messages for the request that has `workDoneToken` to `listener`. */
  async onProgress(workDoneToken: string, listener: (message?: string) => void): Promise<vscode.Disposable> {
    return (await this.start()).onProgress(WorkDoneProgress.type, workDoneToken, ({ message }) =>
      listener(message),
    );
  }

  start(): Promise<LanguageClient> {
    if (!this.client) {
      this.client = this.startClient();
      this.client.catch(showStartupError);
    }
    return this.client;
  }

  async stop(): Promise<void> {
    const clientPromise = this.client;
    this.client = undefined;
    // Ignore errors: the client may have failed to start, or have been killed after a timeout.
    await clientPromise?.then((client) => client.dispose()).catch(() => undefined);
  }

  async restart(): Promise<void> {
    await this.stop();
    void this.start();
  }

  private async applyConfiguration(): Promise<void> {
    const previousCommandLine = [this.configuredPath, this.args];
    this.configuredPath = getConfiguredExecutable("path");
    this.args = getServerArguments();
    if (this.client && !isDeepStrictEqual([this.configuredPath, this.args], previousCommandLine)) {
      return this.restart();
    }
    const client = await this.client?.catch(() => undefined);
    await client?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { mirls: getServerSettings() },
    });
  }

  private findExecutable(): string {
    if (this.configuredPath && !isExecutable(this.configuredPath)) {
      throw new Error(`The setting mirls.path is ${this.configuredPath}, which is not an executable file.`);
    }
    const executable =
      this.configuredPath ??
      [this.context.asAbsolutePath("server/mirls")].find(isExecutable) ??
      findOnPath("mirls");
    if (!executable)
      throw new Error("mirls was not found. Install it on your PATH, or set mirls.path to its executable.");
    return executable;
  }

  private async startClient(): Promise<LanguageClient> {
    const command = this.findExecutable();
    this.log.info(`Starting ${[command, ...this.args].join(" ")}`);
    const client = new LanguageClient(
      "mirls",
      // With the workspace as cwd, a relative PATH entry would resolve to the workspace's files.
      { command, args: this.args, options: { cwd: this.context.extensionPath } },
      {
        documentSelector: sourceSelector,
        initializationOptions: getServerSettings,
        outputChannel: this.log,
        stdioOptions: { stdout: forwardToLog, stderr: forwardToLog },
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          provideCompletionItem: async (document, position, context, token, next) =>
            openSignatureHelpOnAccept(await next(document, position, context, token)),
          handleDiagnostics: (uri, diagnostics, next) => {
            next(uri, diagnostics);
            this.analysisEmitter.fire(uri);
          },
        },
      },
    );
    client.registerFeature(codeLensCommandsFeature);
    await client.start();
    return client;
  }
}

async function showStartupError(error: unknown): Promise<void> {
  if (await vscode.window.showErrorMessage(escapeMarkup(getErrorMessage(error)), "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "mirls.path");
  }
}
