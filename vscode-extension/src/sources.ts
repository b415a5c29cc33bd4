// Document selectors for the server, and cursor locations in those documents.

import * as vscode from "vscode";
import { Position, type Range } from "vscode-languageclient/node";
import { viewScheme } from "./tabs";

function createSelector(...filters: ({ language: string } | { pattern: string })[]) {
  return ["file", "untitled"].flatMap((scheme) => filters.map((filter) => ({ scheme, ...filter })));
}

const mirSelector = createSelector({ language: "llvm-mir" });
const logSelector = createSelector({ language: "llvm-mir-log" });
/** IR files also match by file name, so that another extension can own their language ID. */
const irSelector = createSelector({ language: "llvm-mir-ir" }, { language: "llvm" }, { pattern: "**/*.ll" });
export const sourceSelector = [...mirSelector, ...irSelector, ...logSelector];

export type SourceKind = "mir" | "ir" | "log";

export function getSourceKind(document: vscode.TextDocument | undefined): SourceKind | undefined {
  const matches = (selector: vscode.DocumentSelector) =>
    document && vscode.languages.match(selector, document) > 0;
  return matches(irSelector) ? "ir" : matches(mirSelector) ? "mir" : matches(logSelector) ? "log" : undefined;
}

export interface SourceLocation {
  document: vscode.TextDocument;
  position: vscode.Position;
}

export function getVisibleEditors(uri: vscode.Uri | string): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(
    (editor) => editor.document.uri.toString() === uri.toString(),
  );
}

export function findOpenDocument(uri: vscode.Uri | string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

export function getFileName(uri: vscode.Uri | string): string {
  return vscode.Uri.parse(uri.toString()).path.replace(/.*\//, "");
}

/** Returns the active editor or, if that is a view, the source editor beside it. */
export function findSourceEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const isInView = !activeTextEditor || activeTextEditor.document.uri.scheme === viewScheme;
  return (isInView ? visibleTextEditors : [activeTextEditor]).find((editor) =>
    getSourceKind(editor.document),
  );
}

export type CommandTarget =
  vscode.Uri | string | vscode.TestItem | { test: vscode.TestItem; message: vscode.TestMessage };

/**
 * Resolves command arguments. A code lens passes a URI and a position, a menu a URI, the Testing
 * panel a test, and the palette nothing. The title bar passes its editor group as `position`.
 */
export async function resolveCommandLocation(
  target?: CommandTarget,
  position?: unknown,
): Promise<SourceLocation> {
  const openLocation = async (uri: vscode.Uri, start: Position = { line: 0, character: 0 }) => ({
    document: await vscode.workspace.openTextDocument(uri),
    position: toPosition(start),
  });
  if (typeof target === "string") target = vscode.Uri.parse(target);
  if (target && !(target instanceof vscode.Uri)) {
    const [{ uri }, start] =
      "test" in target ? [target.test, target.message.location?.range.start] : [target];
    if (!uri) throw new Error("The test has no file.");
    return openLocation(uri, start);
  }
  if (target && Position.is(position)) return openLocation(target, position);

  const activeEditor = findSourceEditor();
  const editor =
    !target || target.toString() === activeEditor?.document.uri.toString()
      ? activeEditor
      : getVisibleEditors(target)[0];
  if (!editor) throw new Error("Open a .mir or .ll file first.");
  return { document: editor.document, position: editor.selection.active };
}

export function toPosition({ line, character }: Position): vscode.Position {
  return new vscode.Position(line, character);
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(toPosition(start), toPosition(end));
}
