import * as vscode from "vscode";
import { getSourceKind } from "../sources";
import { viewScheme } from "../tabs";
import type { ViewDocuments } from "./viewDocuments";
import type { ViewModel } from "./viewModel";

/** Highlights the lines that correspond to the cursor, in the source and in every view document. */
export class LineLinker implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;
  private readonly decorationType = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.wordHighlightStrongForeground"),
    // The background alone is hard to see on the colours of a diff.
    borderColor: new vscode.ThemeColor("focusBorder"),
    borderStyle: "solid",
    borderWidth: "0 0 0 3px",
  });
  /** The selected line of a view document; undefined while the cursor is in the source. */
  private viewCursor?: { uri: vscode.Uri; line: number };
  /** An editor scrolls only when its lines change, so that it does not undo the user's scrolling. */
  private readonly revealedLines = new WeakMap<vscode.TextEditor, string>();
  private readonly disposables: vscode.Disposable;

  constructor(
    private readonly model: ViewModel,
    private readonly documents: ViewDocuments,
  ) {
    this.disposables = vscode.Disposable.from(
      this.changeEmitter,
      this.decorationType,
      model.onDidChange(() => this.update()),
      documents.onDidChangeContent(() => this.update()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.followCursor(editor, false)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
        this.followCursor(textEditor, kind === Keyboard || kind === Mouse);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === viewScheme) this.update();
      }),
    );
  }

  /** Returns the lines of the file `uri` that the cursor is on, or that its view line comes from. */
  getSourceLines(uri: string): number[] {
    if (this.viewCursor) {
      const content = this.documents.getContent(this.viewCursor.uri);
      if (content?.origin?.uri === uri) return content.lines[this.viewCursor.line]?.sourceLines ?? [];
    }
    const target = this.model.getTarget();
    return target?.position && target.uri === uri ? [target.position.line] : [];
  }

  selectViewLine(uri: vscode.Uri, line: number): void {
    this.viewCursor = { uri, line };
    this.update();
  }

  dispose(): void {
    this.disposables.dispose();
  }

  /** Opening or updating a view also moves its cursor, which must not replace the user's line. */
  private followCursor(editor: vscode.TextEditor | undefined, isByUser: boolean): void {
    if (!editor || editor !== vscode.window.activeTextEditor) return;
    const { uri } = editor.document;
    if (getSourceKind(editor.document)) this.viewCursor = undefined;
    else if (uri.scheme === viewScheme && isByUser)
      this.viewCursor = { uri, line: editor.selection.active.line };
    this.update();
  }

  private findViewLines(uri: vscode.Uri): number[] {
    const { origin, lines = [] } = this.documents.getContent(uri) ?? {};
    if (!origin) return [];
    if (uri.toString() === this.viewCursor?.uri.toString())
      return lines[this.viewCursor.line]?.instruction === undefined ? [] : [this.viewCursor.line];
    const sourceLines = this.getSourceLines(origin.uri);
    return lines.flatMap((line, index) =>
      line.sourceLines.some((sourceLine) => sourceLines.includes(sourceLine)) ? [index] : [],
    );
  }

  private update(): void {
    const linesByUri = new Map<string, number[]>();
    for (const { document } of vscode.window.visibleTextEditors) {
      const origin = this.documents.getContent(document.uri)?.origin;
      const viewLines = this.findViewLines(document.uri);
      if (!origin || viewLines.length === 0) continue;
      linesByUri.set(document.uri.toString(), viewLines).set(origin.uri, this.getSourceLines(origin.uri));
    }
    for (const editor of vscode.window.visibleTextEditors)
      this.highlightLines(editor, linesByUri.get(editor.document.uri.toString()) ?? []);
    this.changeEmitter.fire();
  }

  private highlightLines(editor: vscode.TextEditor, lines: number[]): void {
    const key = lines.length > 0 ? [editor.document.version, ...lines].join() : "";
    if (key === (this.revealedLines.get(editor) ?? "")) return;
    this.revealedLines.set(editor, key);
    const ranges = lines.map((line) => new vscode.Range(line, 0, line, 0));
    editor.setDecorations(this.decorationType, ranges);
    if (ranges[0] && editor !== vscode.window.activeTextEditor)
      editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}
