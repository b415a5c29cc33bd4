// Assigns a language to the files that a contribution in package.json cannot claim.

import * as vscode from "vscode";

const dumpBannerPattern = /\*\*\* IR Dump (?:After|Before|At Start)|# Machine code for function /;
const maxInspectedLineCount = 500;

/** `.ll` is left to any other extension that claims it, and a log has no suffix of its own. */
function detectLanguage(document: vscode.TextDocument): string | undefined {
  if (document.uri.scheme !== "file" && !document.isUntitled) return undefined;
  if (document.languageId === "plaintext" && document.uri.path.endsWith(".ll")) return "llvm-mir-ir";
  const isLog =
    ["plaintext", "log"].includes(document.languageId) &&
    dumpBannerPattern.test(document.getText(new vscode.Range(0, 0, maxInspectedLineCount, 0)));
  return isLog ? "llvm-mir-log" : undefined;
}

export function registerLanguageDetection(): vscode.Disposable {
  // A document is assigned once, so that the user can choose another language.
  const assignedDocuments = new WeakSet<vscode.TextDocument>();
  const assignLanguage = (document: vscode.TextDocument) => {
    const languageId = assignedDocuments.has(document) ? undefined : detectLanguage(document);
    if (!languageId) return;
    assignedDocuments.add(document);
    void vscode.languages.setTextDocumentLanguage(document, languageId);
  };
  vscode.workspace.textDocuments.forEach(assignLanguage);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(assignLanguage),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.some((change) => dumpBannerPattern.test(change.text))) assignLanguage(document);
    }),
  );
}
