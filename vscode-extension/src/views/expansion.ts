import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { getFileName } from "../sources";
import { findTab, getViewColumn, viewScheme } from "../tabs";
import { getStatusMessage, Query, type QueryState } from "./query";
import { createViewUri, toCommentLines, type ViewDocuments } from "./viewDocuments";
import type { ViewModel } from "./viewModel";
import { getOptionName } from "./viewOptions";

const expansionUri = createViewUri("Expansion");

function isExpansionVisible(): boolean {
  return findTab(expansionUri)?.isActive ?? false;
}

function createOptionItem(id: string, name: string, command: string, priority: number): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Right, priority);
  return Object.assign(item, { name, command, tooltip: `Choose the views' ${id}` });
}

/** Shows the expansion of the function at the cursor, next to its source. */
export class ExpansionView implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly codeLensEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.codeLensEmitter.event;
  private readonly query: Query<"expansion">;
  /** The lenses scroll with the text, so the status bar repeats them. */
  private readonly stageItem = createOptionItem("stage", "MIR Stage", "mirls.chooseStage", 102);
  private readonly selectorItem = createOptionItem("selector", "MIR Selector", "mirls.chooseSelector", 101);
  private readonly disposables: vscode.Disposable;
  private lensCommands: vscode.Command[] = [];

  constructor(
    private readonly model: ViewModel,
    private readonly documents: ViewDocuments,
  ) {
    this.query = new Query(model, "expansion", {
      getTarget: () => model.getTarget(),
      isVisible: isExpansionVisible,
      hasContent: (response) => response.lines.length > 0,
      render: (state) => this.render(state),
    });
    this.disposables = vscode.Disposable.from(
      this.query,
      this.stageItem,
      this.selectorItem,
      this.codeLensEmitter,
      vscode.languages.registerCodeLensProvider({ scheme: viewScheme, pattern: expansionUri.path }, this),
      model.onDidChange(() => this.updateControls()),
    );
    this.query.update();
  }

  async show(sourceUri: vscode.Uri): Promise<void> {
    await this.query.refresh();
    const viewColumn = findTab(expansionUri)?.group.viewColumn ?? getViewColumn(sourceUri);
    await vscode.window.showTextDocument(expansionUri, { viewColumn, preserveFocus: true, preview: false });
  }

  provideCodeLenses(): vscode.CodeLens[] {
    return this.lensCommands.map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private render({ content, problem, isOutdated }: QueryState<"expansion">): void {
    const { response, target } = content ?? {};
    const title = content && `${content.response.title} · ${getFileName(content.target.uri)}`;
    this.documents.setContent(expansionUri, {
      lines: [
        ...toCommentLines(title, getStatusMessage(this.query.state), response?.unlinked),
        ...(response?.lines ?? []),
      ],
      language: response?.language,
      origin:
        target && !isOutdated ? { ...target, function: response?.function, isIR: response?.isIR } : undefined,
      problem,
    });
    this.updateControls();
  }

  private updateControls(): void {
    const target = this.model.getTarget();
    const { content, failedResponse } = this.query.state;
    const response = failedResponse ?? content?.response;
    const hasSelectors = !!(target?.selector ?? response?.selectors.length);
    const stageTitle = `Stage: ${getOptionName(target, "stage")}`;
    const selectorTitle = `Selector: ${getOptionName(target, "selector")}`;
    Object.assign(this.stageItem, { text: stageTitle })[isExpansionVisible() ? "show" : "hide"]();
    Object.assign(this.selectorItem, { text: selectorTitle })[
      isExpansionVisible() && hasSelectors ? "show" : "hide"
    ]();

    const lensCommands: vscode.Command[] = [
      { title: `${stageTitle} $(chevron-down)`, command: "mirls.chooseStage" },
    ];
    if (hasSelectors)
      lensCommands.push({ title: `${selectorTitle} $(chevron-down)`, command: "mirls.chooseSelector" });
    if (target && response?.canReduce) {
      const location = [target.uri, response.range.start];
      lensCommands.push({ title: "Reduce this failure", command: "mirls.reduce", arguments: location });
    }
    // Redrawing a code lens between mouse-down and mouse-up drops the click.
    if (isDeepStrictEqual(lensCommands, this.lensCommands)) return;
    this.lensCommands = lensCommands;
    this.codeLensEmitter.fire();
  }
}
