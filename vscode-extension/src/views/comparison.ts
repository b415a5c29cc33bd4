import * as vscode from "vscode";
import { pickLlc } from "../llvmSelection";
import type { CompareParams, FunctionChange } from "../protocol";
import { resolveLlcSetting } from "../settings";
import { getFileName } from "../sources";
import { getAllTabs, getTabUri, getViewColumn, viewScheme } from "../tabs";
import { ListView, type ListNode } from "./listView";
import { getStatusMessage, Query, type Target } from "./query";
import { createViewUri, toCommentLines, type ViewDocuments } from "./viewDocuments";
import type { ViewModel } from "./viewModel";

type ChangeKey = Pick<FunctionChange, "function" | "run">;

const stateKey = "comparisonTarget";

function getChangeUri({ function: name, run }: ChangeKey, side: "before" | "after"): vscode.Uri {
  return createViewUri(`compare/${side}`, { function: name, run });
}

function getChangeTabs(): vscode.Tab[] {
  return getAllTabs().filter(
    (tab) => getTabUri(tab)?.scheme === viewScheme && getTabUri(tab)?.path === "/compare/after",
  );
}

async function promptForSides(previousFlags = ""): Promise<CompareParams | undefined> {
  const flagsItem = { label: "Other llc flags…", description: "the LLVM in use, without and with them" };
  const choice = await pickLlc("The compiler to compare the LLVM in use with", flagsItem);
  if (choice === undefined) return undefined;
  if (typeof choice === "string") return { before: resolveLlcSetting(choice) };
  const afterFlags = await vscode.window.showInputBox({
    prompt: "The flags to add to each RUN line",
    placeHolder: "-mattr=+zba -O3",
    value: previousFlags,
  });
  return afterFlags ? { afterFlags } : undefined;
}

/** The functions of one file that two compilers or sets of flags compile differently. */
export class ComparisonView implements vscode.Disposable {
  private readonly list = new ListView("mirls.comparison", () => this.query.update());
  private readonly query: Query<"compare">;
  private readonly disposables: vscode.Disposable;
  private target?: Target<"compare">;

  constructor(
    private readonly model: ViewModel,
    private readonly documents: ViewDocuments,
  ) {
    // The stored target may name an llc in the workspace.
    if (vscode.workspace.isTrusted) this.target = model.workspaceState.get(stateKey);
    if (this.target) void this.list.enable();
    this.query = new Query(model, "compare", {
      getTarget: () => this.target,
      isVisible: () => this.list.isVisible || getChangeTabs().some((tab) => tab.isActive),
      hasContent: () => true,
      render: () => this.render(),
      viewId: this.list.viewId,
    });
    this.disposables = vscode.Disposable.from(
      this.query,
      this.list,
      vscode.commands.registerCommand("mirls.openChange", (key: ChangeKey) => this.openChange(key)),
    );
    this.query.update();
  }

  async show(uri: vscode.Uri): Promise<void> {
    const sides = await promptForSides(this.target?.afterFlags);
    if (!sides) return;
    await vscode.window.tabGroups.close(getChangeTabs(), true);
    this.target = { uri: uri.toString(), ...sides };
    void this.model.workspaceState.update(stateKey, this.target);
    this.query.clear();
    await this.list.reveal();
    await this.query.refresh();
    const firstChange = this.query.state.content?.response.changes[0];
    if (firstChange) await this.openChange(firstChange);
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private async openChange(key: ChangeKey): Promise<void> {
    if (!this.target) return;
    this.renderChange(key);
    const title = [
      key.function && `${key.function}()`,
      key.run && `RUN ${key.run}`,
      getFileName(this.target.uri),
    ];
    await vscode.commands.executeCommand(
      "vscode.diff",
      getChangeUri(key, "before"),
      getChangeUri(key, "after"),
      title.filter(Boolean).join(" · "),
      {
        preview: true,
        preserveFocus: true,
        viewColumn: getViewColumn(this.target.uri),
      },
    );
  }

  private renderChange(key: ChangeKey): void {
    const { content, problem } = this.query.state;
    const change = content?.response.changes.find(
      (entry) => entry.function === key.function && entry.run === key.run,
    );
    for (const side of ["before", "after"] as const) {
      const header = toCommentLines(
        content?.response[side],
        problem,
        content && !change ? "The function does not differ." : undefined,
      );
      const lines =
        change?.[side]
          .trimEnd()
          .split("\n")
          .map((text) => ({ text, sourceLines: [] })) ?? [];
      this.documents.setContent(getChangeUri(key, side), {
        lines: [...header, ...lines],
        language: change?.language,
        problem,
      });
    }
  }

  private render(): void {
    for (const tab of getChangeTabs())
      this.renderChange(JSON.parse(getTabUri(tab)?.query ?? "") as ChangeKey);
    const { content, problem } = this.query.state;
    if (!content) {
      this.list.setContent([], getStatusMessage(this.query.state));
      return;
    }
    const { before, after, changes, functionCount, notes } = content.response;
    const hasSeveralRuns = new Set(changes.map((change) => change.run)).size > 1;
    const createNode = ({ function: name, run, pass, summary, failed }: FunctionChange): ListNode => ({
      label: [name ? `${name}()` : "llc", hasSeveralRuns && `RUN ${run}`].filter(Boolean).join(", "),
      description: [summary, pass && `first differs after ${pass}`].filter(Boolean).join(" · "),
      icon: new vscode.ThemeIcon(failed ? "error" : "diff"),
      command: { command: "mirls.openChange", arguments: [{ function: name, run }] },
    });
    const summary = `Changed functions: ${changes.filter((change) => !change.failed).length} of ${functionCount}, from ${before} to ${after}`;
    this.list.setContent(
      changes.map(createNode),
      getFileName(content.target.uri),
      problem,
      summary,
      ...notes,
    );
  }
}
