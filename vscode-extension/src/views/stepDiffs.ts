// The diffs of pipeline steps. Each stays with its function and pass, and follows edits.

import * as vscode from "vscode";
import type { FunctionResponse } from "../protocol";
import { getFileName } from "../sources";
import { findTab, getAllTabs, getTabUri, getViewColumn, viewScheme } from "../tabs";
import type { LineLinker } from "./lineLinker";
import type { ListNode } from "./listView";
import { Query, type QueryState, type Target } from "./query";
import { createViewUri, toCommentLines, type ViewDocuments } from "./viewDocuments";
import type { FunctionTarget, ViewModel } from "./viewModel";

type StepTarget = Target<"pipelineStep"> & { function: string };
const sides = ["before", "after"] as const;

/** Returns the command that opens `step`, at its `instruction` if that is given. */
export function createStepCommand(
  { uri, stage, selector }: FunctionTarget,
  response: FunctionResponse,
  step: string,
  instruction?: number,
): ListNode["command"] {
  const target: StepTarget = { uri, function: response.function, isIR: response.isIR, stage, selector, step };
  return { command: "mirls.openStep", arguments: [target, instruction ?? null] };
}

function getStepUri(target: StepTarget, side: (typeof sides)[number]): vscode.Uri {
  return createViewUri(`pipeline/${side}/${encodeURIComponent(target.step).replace("%23", " #")}`, target);
}

export class StepDiffs implements vscode.Disposable {
  private readonly queriesByUri = new Map<string, Query<"pipelineStep">>();
  private readonly disposables: vscode.Disposable;

  constructor(
    private readonly model: ViewModel,
    private readonly documents: ViewDocuments,
    private readonly linker: LineLinker,
  ) {
    this.disposables = vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(({ opened, closed }) => {
        for (const tab of closed) this.releaseQuery(tab);
        for (const tab of opened) this.restoreQuery(tab);
      }),
      vscode.commands.registerCommand("mirls.openStep", (target: StepTarget, instruction: number | null) =>
        this.open(target, instruction),
      ),
    );
    for (const tab of getAllTabs()) this.restoreQuery(tab);
  }

  dispose(): void {
    this.disposables.dispose();
    for (const query of this.queriesByUri.values()) query.dispose();
  }

  private async open(target: StepTarget, instruction: number | null): Promise<void> {
    const query = this.getQuery(target);
    await query.refresh();
    const afterUri = getStepUri(target, "after");
    const lines = this.documents.getContent(afterUri)?.lines ?? [];
    const sourceLines = this.linker.getSourceLines(target.uri);
    const line = lines.findIndex((candidate) =>
      instruction === null
        ? candidate.sourceLines.some((sourceLine) => sourceLines.includes(sourceLine))
        : candidate.instruction === instruction,
    );
    const options: vscode.TextDocumentShowOptions = {
      preview: true,
      preserveFocus: true,
      viewColumn: getViewColumn(target.uri),
      selection: line < 0 ? undefined : new vscode.Range(line, 0, line, 0),
    };
    const title = `${target.step} · ${target.function}() · ${getFileName(target.uri)}`;
    if (query.state.content && !query.state.content.response.before)
      await vscode.commands.executeCommand("vscode.open", afterUri, options, title);
    else
      await vscode.commands.executeCommand(
        "vscode.diff",
        getStepUri(target, "before"),
        afterUri,
        title,
        options,
      );
    if (instruction !== null && line >= 0) this.linker.selectViewLine(afterUri, line);
  }

  private getQuery(target: StepTarget): Query<"pipelineStep"> {
    const afterUri = getStepUri(target, "after").toString();
    const query =
      this.queriesByUri.get(afterUri) ??
      new Query(this.model, "pipelineStep", {
        getTarget: () => target,
        isVisible: () => findTab(afterUri)?.isActive ?? false,
        hasContent: (response) => response.after !== undefined,
        render: (state) => this.render(target, state),
      });
    this.queriesByUri.set(afterUri, query);
    return query;
  }

  private render(target: StepTarget, { content, problem, isOutdated }: QueryState<"pipelineStep">): void {
    const { before, after } = content?.response ?? {};
    const isUnchanged =
      before?.lines.length === after?.lines.length &&
      before?.lines.every((line, index) => line.text === after?.lines[index]?.text);
    const header = toCommentLines(
      problem,
      isUnchanged ? "This pass does not change the function." : undefined,
    );
    for (const side of sides) {
      const text = content?.response[side];
      this.documents.setContent(getStepUri(target, side), {
        lines: [...header, ...(text?.lines ?? [])],
        language: text?.language,
        origin: text && !isOutdated ? { ...target, step: text.id } : undefined,
        problem,
      });
    }
  }

  private restoreQuery(tab: vscode.Tab): void {
    const target = parseStepTarget(tab);
    if (target) this.getQuery(target).update();
  }

  private releaseQuery(tab: vscode.Tab): void {
    const target = parseStepTarget(tab);
    if (!target || findTab(getStepUri(target, "after"))) return;
    this.getQuery(target).dispose();
    this.queriesByUri.delete(getStepUri(target, "after").toString());
    for (const side of sides) this.documents.deleteContent(getStepUri(target, side));
  }
}

function parseStepTarget(tab: vscode.Tab): StepTarget | undefined {
  const uri = getTabUri(tab);
  return uri?.scheme === viewScheme && uri.path.startsWith("/pipeline/")
    ? (JSON.parse(uri.query) as StepTarget)
    : undefined;
}
