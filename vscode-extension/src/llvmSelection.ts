// Selects the LLVM that the server uses: the embedded one or an external llc.

import * as vscode from "vscode";
import { createChoiceItem } from "./choices";
import { findLlcBuilds } from "./executables";
import { getConfiguredExecutable, getTrustedWorkspaceRoot, resolveLlcSetting } from "./settings";
import { escapeMarkup } from "./text";

const declinedLlcStateKey = "declinedWorkspaceLlc";

/** Returns values for `mirls.llc`. A path under the first workspace folder is relative to it. */
async function findWorkspaceLlcPaths(): Promise<string[]> {
  const workspaceRoot = getTrustedWorkspaceRoot();
  if (workspaceRoot === undefined) return [];
  const workspaceFolders = vscode.workspace.workspaceFolders ?? [];
  const llcPaths = await Promise.all(
    workspaceFolders.map((workspaceFolder) => findLlcBuilds(workspaceFolder.uri.fsPath)),
  );
  return llcPaths
    .flat()
    .map((llc) => (llc.startsWith(`${workspaceRoot}/`) ? llc.slice(workspaceRoot.length + 1) : llc));
}

async function updateLlcSetting(llc: string): Promise<void> {
  const { Global, Workspace } = vscode.ConfigurationTarget;
  await vscode.workspace
    .getConfiguration("mirls")
    .update("llc", llc, getTrustedWorkspaceRoot() ? Workspace : Global);
}

/** Offers the workspace's newest llc, which is not executed unless the user accepts. */
export async function offerWorkspaceLlc(workspaceState: vscode.Memento): Promise<void> {
  const choseEmbedded = vscode.workspace.getConfiguration("mirls").inspect("llc")?.workspaceValue === "";
  if (choseEmbedded || getConfiguredExecutable("llc") || workspaceState.get(declinedLlcStateKey)) return;
  const [newestLlcPath] = await findWorkspaceLlcPaths();
  if (!newestLlcPath) return;
  const selectedAction = await vscode.window.showInformationMessage(
    `This workspace contains an LLVM build. Use ${escapeMarkup(newestLlcPath)} for diagnostics, expansions and tests?`,
    "Use It",
    "Never Here",
  );
  if (selectedAction === "Use It") await updateLlcSetting(newestLlcPath);
  if (selectedAction === "Never Here") await workspaceState.update(declinedLlcStateKey, true);
}

/** Returns a value for `mirls.llc`, or `extraItem` if the user picks that. */
export async function pickLlc(
  placeHolder: string,
  extraItem?: vscode.QuickPickItem,
): Promise<string | vscode.QuickPickItem | undefined> {
  const currentLlc = getConfiguredExecutable("llc") ?? "";
  const settings = ["", ...(await findWorkspaceLlcPaths())];
  if (!settings.some((llc) => resolveLlcSetting(llc) === currentLlc)) settings.push(currentLlc);
  const selectedItem = await vscode.window.showQuickPick<vscode.QuickPickItem & { llc?: string }>(
    [
      ...(extraItem ? [extraItem] : []),
      ...settings.map((llc) => ({
        ...createChoiceItem(llc || "Embedded LLVM", resolveLlcSetting(llc) === currentLlc),
        llc,
      })),
      createChoiceItem("Another llc…", false),
    ],
    { placeHolder },
  );
  if (!selectedItem || selectedItem === extraItem) return selectedItem;
  return selectedItem.llc ?? (await vscode.window.showOpenDialog({ title: "Choose an llc" }))?.[0]?.fsPath;
}

export async function chooseLlvm(): Promise<void> {
  const llc = await pickLlc("The LLVM to use for diagnostics, expansions and test results");
  if (typeof llc === "string") await updateLlcSetting(llc);
}
