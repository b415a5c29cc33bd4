// Finds editor tabs. A document outlives its tab, and an editor exists only while its tab is visible.

import * as vscode from "vscode";

export const viewScheme = "mirls";

/** Returns the URI of a text tab, or of the right side of a diff. */
export function getTabUri({ input }: vscode.Tab): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputTextDiff) return input.modified;
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}

export function getAllTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** Prefers a visible tab. */
export function findTab(uri: vscode.Uri | string): vscode.Tab | undefined {
  const tabs = getAllTabs().filter((tab) => getTabUri(tab)?.toString() === uri.toString());
  return tabs.find((tab) => tab.isActive) ?? tabs[0];
}

/** Returns the column in which a view does not cover `sourceUri`. */
export function getViewColumn(sourceUri: vscode.Uri | string): vscode.ViewColumn {
  const sourceColumn = findTab(sourceUri)?.group.viewColumn ?? vscode.ViewColumn.One;
  const viewTab = getAllTabs().find(
    (tab) => getTabUri(tab)?.scheme === viewScheme && tab.group.viewColumn !== sourceColumn,
  );
  const nextGroup = vscode.window.tabGroups.all.find((group) => group.viewColumn > sourceColumn);
  return (viewTab?.group ?? nextGroup)?.viewColumn ?? vscode.ViewColumn.Beside;
}

/** Selects `range` in the editor that already has the file, if there is one. */
export async function revealSource(uri: string, range: vscode.Range, preserveFocus = false): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
    viewColumn: findTab(uri)?.group.viewColumn ?? vscode.ViewColumn.One,
    selection: range,
    preserveFocus,
  });
}
