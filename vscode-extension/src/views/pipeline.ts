import * as vscode from "vscode";
import type { PipelineStep } from "../protocol";
import { getFileName } from "../sources";
import type { LineLinker } from "./lineLinker";
import { ListView, type ListNode } from "./listView";
import { getStatusMessage, Query } from "./query";
import { createStepCommand } from "./stepDiffs";
import type { ViewModel } from "./viewModel";

/** The passes that change the function under the cursor, each of which opens as a diff. */
export class PipelineView implements vscode.Disposable {
  private readonly list = new ListView("mirls.pipeline", () => this.query.update());
  private readonly query: Query<"pipeline">;
  private readonly disposables: vscode.Disposable;

  constructor(
    model: ViewModel,
    private readonly linker: LineLinker,
  ) {
    this.query = new Query(model, "pipeline", {
      getTarget() {
        const target = model.getTarget();
        return target && { ...target, text: false };
      },
      isVisible: () => this.list.isVisible,
      hasContent: (response) => response.steps.length > 0,
      render: () => this.render(),
      viewId: this.list.viewId,
    });
    this.disposables = vscode.Disposable.from(
      this.query,
      this.list,
      linker.onDidChange(() => this.render()),
    );
  }

  async show(): Promise<void> {
    await this.list.reveal();
    await this.query.refresh();
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private render(): void {
    const { content, problem, isOutdated } = this.query.state;
    if (!content) {
      this.list.setContent([], getStatusMessage(this.query.state));
      return;
    }
    const { response, target } = content;
    const cursorLines = isOutdated ? [] : this.linker.getSourceLines(target.uri);
    const createNode = (step: PipelineStep, index: number): ListNode => {
      const command = createStepCommand(target, response, step.id);
      if (index === 0) {
        const description = `${step.pass} · ${getFileName(target.uri)}`;
        return {
          id: step.id,
          label: `${response.function}()`,
          description,
          icon: new vscode.ThemeIcon("file-code"),
          command,
        };
      }
      const changedLine = cursorLines.find((line) => step.changedLines.includes(line));
      return {
        id: step.id,
        label: step.id,
        description: `+${step.added} −${step.removed}${changedLine === undefined ? "" : ` · line ${changedLine + 1}`}`,
        tooltip: step.name,
        icon:
          changedLine === undefined
            ? new vscode.ThemeIcon("circle-small", new vscode.ThemeColor("disabledForeground"))
            : new vscode.ThemeIcon("circle-large-filled", new vscode.ThemeColor("charts.blue")),
        command,
      };
    };
    const options = [target.selector, target.stage && `to ${target.stage}`].filter(Boolean).join(", ");
    this.list.setContent(response.steps.map(createNode), options, problem, response.unlinked);
  }
}
