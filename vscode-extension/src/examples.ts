import fs from "node:fs";
import path from "node:path";
import * as vscode from "vscode";

/**
 * Opens a copy of the bundled example `name`, with the cursor on the first occurrence of
 * `cursorText`. The walkthrough's links call this.
 */
export async function openExample(
  context: vscode.ExtensionContext,
  name: string,
  cursorText = "",
): Promise<void> {
  const relativePath = path.join("examples", path.basename(name));
  const copyPath = path.join(context.globalStorageUri.fsPath, relativePath);
  await fs.promises.cp(context.asAbsolutePath(relativePath), copyPath, { force: false });
  const document = await vscode.workspace.openTextDocument(copyPath);
  const cursor = document.positionAt(Math.max(document.getText().indexOf(cursorText), 0));
  // The walkthrough stays visible in its own column.
  const isWalkthroughActive = vscode.window.tabGroups.activeTabGroup.activeTab?.input === undefined;
  await vscode.window.showTextDocument(document, {
    viewColumn: isWalkthroughActive ? vscode.ViewColumn.Beside : undefined,
    selection: new vscode.Range(cursor, cursor),
  });
}
