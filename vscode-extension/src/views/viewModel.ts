import * as vscode from "vscode";
import type { FunctionParams, ViewOptions } from "../protocol";
import type { Server } from "../server";
import { findOpenDocument, getSourceKind, getVisibleEditors, type SourceLocation } from "../sources";
import { findTab } from "../tabs";

export type FunctionTarget = FunctionParams & { uri: string };

interface ModelState {
  cursor?: { uri: string; position: { line: number; character: number } };
  optionsByUri: Record<string, ViewOptions | undefined>;
}

const stateKey = "viewModel";

/** The file, function, version, stage and selector that all views show. It survives a reload. */
export class ViewModel implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  /** Also fires when a view may have become visible. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly state: ModelState;
  private readonly analysisCounts = new Map<string, number>();
  private readonly disposables: vscode.Disposable;

  constructor(
    readonly server: Server,
    readonly workspaceState: vscode.Memento,
  ) {
    this.state = workspaceState.get<ModelState>(stateKey, { optionsByUri: {} });
    const followEditors = () => this.followEditors();
    this.disposables = vscode.Disposable.from(
      this.changeEmitter,
      vscode.window.onDidChangeActiveTextEditor(followEditors),
      vscode.window.onDidChangeVisibleTextEditors(followEditors),
      vscode.window.tabGroups.onDidChangeTabs(followEditors),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (getSourceKind(textEditor.document)) followEditors();
      }),
      vscode.workspace.onDidOpenTextDocument(followEditors), // Also fires when a language is chosen.
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (getSourceKind(document)) this.changeEmitter.fire();
      }),
      server.onDidAnalyzeDocument((uri) => {
        this.analysisCounts.set(uri.toString(), this.getAnalysisCount(uri.toString()) + 1);
        this.changeEmitter.fire();
      }),
    );
    this.followEditors();
  }

  /** Returns the source cursor, with the stage and selector that were chosen for its file. */
  getTarget(): FunctionTarget | undefined {
    const { cursor, optionsByUri } = this.state;
    return cursor && { ...cursor, ...optionsByUri[cursor.uri] };
  }

  getVersion(uri: string): number | undefined {
    return findOpenDocument(uri)?.version;
  }

  /** Also grows when the text is the same, but the RUN line, a setting or the llc is not. */
  getAnalysisCount(uri: string): number {
    return this.analysisCounts.get(uri) ?? 0;
  }

  /** Also moves the cursor, because a code lens may be in another function than the cursor. */
  moveTo({ document, position }: SourceLocation): void {
    for (const editor of getVisibleEditors(document.uri)) {
      if (!editor.selection.active.isEqual(position))
        editor.selection = new vscode.Selection(position, position);
    }
    this.setCursor({ document, position });
    this.changeEmitter.fire();
  }

  setOptions(uri: string, options: ViewOptions): void {
    this.state.optionsByUri[uri] = { ...this.state.optionsByUri[uri], ...options };
    void this.workspaceState.update(stateKey, this.state);
    this.changeEmitter.fire();
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private setCursor({ document, position: { line, character } }: SourceLocation): void {
    const uri = document.uri.toString();
    const isNewFile = uri !== this.state.cursor?.uri;
    this.state.cursor = { uri, position: { line, character } };
    if (isNewFile) void this.workspaceState.update(stateKey, this.state);
  }

  private followEditors(): void {
    const uri = this.state.cursor?.uri;
    const editor = [
      vscode.window.activeTextEditor,
      ...(uri && findTab(uri) ? getVisibleEditors(uri) : vscode.window.visibleTextEditors),
    ].find((candidate) => getSourceKind(candidate?.document));
    if (editor) this.setCursor({ document: editor.document, position: editor.selection.active });
    this.changeEmitter.fire();
  }
}
