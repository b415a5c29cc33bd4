// The commands that rewrite a test.

import * as vscode from "vscode";
import type { Server } from "./server";
import { toRange, type SourceLocation } from "./sources";
import { escapeMarkup } from "./text";

export function runWithProgress<T>(title: string, task: () => Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, task);
}

const rewriteMessages = {
  updateChecks: { progressTitle: "Updating CHECK lines", unchanged: "The CHECK lines are up to date." },
  simplify: { progressTitle: "Simplifying", unchanged: "There is nothing to simplify." },
};

export async function applyRewrite(
  server: Server,
  method: keyof typeof rewriteMessages,
  { document }: SourceLocation,
): Promise<void> {
  const version = document.version;
  const { edits, notes } = await runWithProgress(rewriteMessages[method].progressTitle, () =>
    server.sendRequest(method, document.uri, {}),
  );
  if (document.version !== version)
    throw new Error(
      "The document changed during the request, so the edits were not applied. Run the command again.",
    );

  const workspaceEdit = new vscode.WorkspaceEdit();
  for (const edit of edits) workspaceEdit.replace(document.uri, toRange(edit.range), edit.newText);
  // applyEdit reports failure for an empty edit.
  if (edits.length > 0 && !(await vscode.workspace.applyEdit(workspaceEdit))) {
    throw new Error(`VS Code rejected the edits to ${vscode.workspace.asRelativePath(document.uri)}.`);
  }

  const message =
    notes.length === 0 && edits.length === 0 ? rewriteMessages[method].unchanged : notes.join("; ");
  if (message) void vscode.window.showInformationMessage(escapeMarkup(message));
}
