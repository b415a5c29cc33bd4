// The commands that generate a new test.

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import type { GeneratedTest } from "./protocol";
import { runWithProgress } from "./rewrites";
import type { Server } from "./server";
import { findOpenDocument, getFileName, type SourceLocation } from "./sources";
import { findTab } from "./tabs";
import { escapeMarkup } from "./text";

/** Returns the URI of an unsaved file beside `sourceUri` that no file or document has. */
function findUnusedUri(sourceUri: vscode.Uri, fileName: string): vscode.Uri {
  const { name, ext } = path.parse(fileName);
  for (let suffix = 1; ; suffix++) {
    const filePath = path.join(
      path.dirname(sourceUri.path),
      suffix === 1 ? fileName : `${name}-${suffix}${ext}`,
    );
    const uri = vscode.Uri.from({ scheme: "untitled", path: filePath });
    if (!findOpenDocument(uri) && !fs.existsSync(filePath)) return uri;
  }
}

async function openGeneratedTest(
  sourceUri: vscode.Uri,
  { text, fileName, notes }: GeneratedTest,
): Promise<void> {
  const editor = await vscode.window.showTextDocument(findUnusedUri(sourceUri, fileName), {
    viewColumn: findTab(sourceUri)?.group.viewColumn,
  });
  const start = new vscode.Position(0, 0);
  await editor.edit((builder) => builder.insert(start, text));
  editor.selection = new vscode.Selection(start, start);
  if (notes.length > 0) void vscode.window.showInformationMessage(escapeMarkup(notes.join("; ")));
}

export async function makeTest(
  server: Server,
  { document: { uri }, position }: SourceLocation,
): Promise<void> {
  const passes = await runWithProgress("Running the passes", () =>
    server.sendRequest("passes", uri, { position, outcomes: true }),
  );
  const pass = await vscode.window.showQuickPick(
    passes.map(({ name, outcome }) => ({ label: name, description: outcome === "unchanged" ? "" : outcome })),
    { placeHolder: "The pass to test" },
  );
  if (!pass) return;
  const test = await runWithProgress("Making a test", () =>
    server.sendRequest("makeTest", uri, { position, pass: pass.label }),
  );
  await openGeneratedTest(uri, test);
}

export async function reduceFailure(
  server: Server,
  { document: { uri }, position }: SourceLocation,
): Promise<void> {
  const title = escapeMarkup(`Reducing ${getFileName(uri)}`);
  const test = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      const workDoneToken = randomUUID();
      const subscription = await server.onProgress(workDoneToken, (message) => progress.report({ message }));
      try {
        const result = await server.sendRequest("reduce", uri, { position, workDoneToken }, token);
        return token.isCancellationRequested ? undefined : result;
      } catch (error) {
        if (token.isCancellationRequested) return undefined;
        throw error;
      } finally {
        subscription.dispose();
      }
    },
  );
  if (test) await openGeneratedTest(uri, test);
}
