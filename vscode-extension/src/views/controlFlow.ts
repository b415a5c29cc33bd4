import * as vscode from "vscode";
import { getFileName, toPosition } from "../sources";
import { getViewColumn, revealSource } from "../tabs";
import type { WebviewMessage, HostMessage } from "./graphMessages";
import { getStatusMessage, Query } from "./query";
import type { ViewModel } from "./viewModel";

const viewType = "mirls.controlFlow";

/** Contains no text from the user's file, which is sent in messages and never parsed as HTML. */
function buildWebviewHtml(webview: vscode.Webview, distUri: vscode.Uri): string {
  const getAssetUri = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(distUri, name)).toString();
  const contentSecurityPolicy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource} 'wasm-unsafe-eval'`;
  return `<!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy}">
        <link rel="stylesheet" href="${getAssetUri("graph.css")}">
      </head>
      <body>
        <header>
          <span id="status" role="status"></span>
          <button id="draw-anyway" hidden>Draw it</button>
          <button id="zoom-out" title="Zoom out">−</button>
          <button id="zoom-in" title="Zoom in">+</button>
          <button id="fit" title="Show the whole graph">Fit</button>
        </header>
        <div id="problem" role="alert" hidden></div>
        <main id="canvas"></main>
        <script src="${getAssetUri("graph.js")}"></script>
      </body>
    </html>`;
}

/** The control-flow graph of the function under the cursor. */
export class ControlFlowView implements vscode.WebviewPanelSerializer, vscode.Disposable {
  private readonly query: Query<"controlFlow">;
  private readonly disposables: vscode.Disposable;
  private panel?: vscode.WebviewPanel;

  constructor(
    private readonly model: ViewModel,
    private readonly distUri: vscode.Uri,
  ) {
    this.query = new Query(model, "controlFlow", {
      getTarget: () => model.getTarget(),
      isVisible: () => this.panel?.visible ?? false,
      hasContent: (response) => response.blocks.length > 0,
      render: () => this.render(),
    });
    this.disposables = vscode.Disposable.from(
      this.query,
      model.onDidChange(() => this.selectBlockAtCursor()),
      vscode.window.registerWebviewPanelSerializer(viewType, this),
    );
  }

  show(sourceUri: vscode.Uri): void {
    if (this.panel) {
      this.panel.reveal(undefined, true);
      return;
    }
    const showOptions = { viewColumn: getViewColumn(sourceUri), preserveFocus: true };
    this.attachPanel(vscode.window.createWebviewPanel(viewType, "Control Flow", showOptions));
  }

  deserializeWebviewPanel(panel: vscode.WebviewPanel): Promise<void> {
    this.panel?.dispose();
    this.attachPanel(panel);
    return Promise.resolve();
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private attachPanel(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.distUri] };
    panel.webview.onDidReceiveMessage((message: WebviewMessage) => {
      // The webview reloads whenever its tab becomes visible.
      if (message.kind === "ready") void this.query.refresh();
      else void this.revealBlock(message.blockId);
    });
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.html = buildWebviewHtml(panel.webview, this.distUri);
  }

  private render(): void {
    const { content, problem, isOutdated = false } = this.query.state;
    const { dot = "", blocks = [] } = content?.response ?? {};
    const title = content
      ? `${content.response.function}() · ${getFileName(content.target.uri)}`
      : problem
        ? ""
        : (getStatusMessage(this.query.state) ?? "");
    this.postToWebview({ kind: "draw", title, dot, blockCount: blocks.length, problem, isOutdated });
    this.selectBlockAtCursor();
  }

  private selectBlockAtCursor(): void {
    const { content, isOutdated } = this.query.state;
    const target = this.model.getTarget();
    const line = !isOutdated && target?.uri === content?.target.uri ? (target?.position?.line ?? -1) : -1;
    const blockId = content?.response.blocks.findLast((block) => block.range.start.line <= line)?.id;
    this.postToWebview({ kind: "select", blockId });
  }

  private postToWebview(message: HostMessage): void {
    void this.panel?.webview.postMessage(message);
  }

  private async revealBlock(blockId: string): Promise<void> {
    const { content } = this.query.state;
    const block = content?.response.blocks.find((candidate) => candidate.id === blockId);
    if (!content || !block) return;
    const start = toPosition(block.range.start);
    await revealSource(content.target.uri, new vscode.Range(start, start));
  }
}
