import * as vscode from "vscode";
import type { Location, Position } from "vscode-languageclient";
import type { WhyEntry, WhyStep } from "../protocol";
import { getFileName, toRange } from "../sources";
import { getViewColumn } from "../tabs";
import { ListView, type ListNode } from "./listView";
import { getStatusMessage, Query, type QueryState, type Target } from "./query";
import { createStepCommand } from "./stepDiffs";
import type { ViewDocuments } from "./viewDocuments";
import type { ViewModel } from "./viewModel";

type WhyContent = NonNullable<QueryState<"why">["content"]>;

const stateKey = "whyTarget";
/** With more entries than this, each starts collapsed. */
const maxExpandedEntryCount = 4;

/** Returns the fields of a node that opens `location` beside the source, if that is known. */
function createFileLink(location: Location | undefined, { target }: WhyContent): Partial<ListNode> {
  return location
    ? {
        description: `${getFileName(location.uri)}:${location.range.start.line + 1}`,
        command: { command: "mirls.openBeside", arguments: [location, target.uri] },
      }
    : {};
}

function createStepNode(step: WhyStep, content: WhyContent): ListNode {
  const patternNodes = (step.patterns ?? []).map((pattern, _, patterns) => ({
    label: patterns.length > 1 ? `Candidate: ${pattern.text}` : pattern.text,
    tooltip: `${patterns.length > 1 ? "Candidate pattern" : "Pattern"} at ${pattern.file}:${pattern.line}\n${pattern.text}`,
    icon: new vscode.ThemeIcon("symbol-structure"),
    ...createFileLink(pattern.location, content),
  }));
  const frameNodes = (step.stack ?? []).map((frame, index) => ({
    label: frame.function.replace(/^llvm::/, ""),
    description: frame.file ? `${frame.file}:${frame.line ?? 0}` : undefined,
    tooltip:
      `${index === 0 ? (step.action ?? "changed") : "called"} by ${frame.function}` +
      (frame.location ? "" : "\nIts source was not found. Add an LLVM checkout to the workspace."),
    icon: new vscode.ThemeIcon(index === 0 ? "debug-stackframe" : "debug-stackframe-dot"),
    ...createFileLink(frame.location, content),
  }));
  return {
    label: step.pass,
    description: [step.text, frameNodes[0] && `${step.action ?? "changed"} by ${frameNodes[0].label}`]
      .filter(Boolean)
      .join(" · "),
    icon: new vscode.ThemeIcon(step.action === "created" ? "diff-added" : "diff-modified"),
    children: [...patternNodes, ...frameNodes],
    command: createStepCommand(content.target, content.response, step.step, step.instruction),
  };
}

function createEntryNode(
  { result, line, part, inferred, source, spill, history }: WhyEntry,
  content: WhyContent,
): ListNode {
  const origin =
    line === null ? (part ?? "added by a pass") : `line ${line + 1}${inferred ? ", inferred" : ""}`;
  const children: ListNode[] = [];
  if (line !== null) {
    const start = { line, character: 0 };
    const command = { command: "mirls.revealSource", arguments: [content.target.uri, { start, end: start }] };
    children.push({ label: `from ${origin}`, icon: new vscode.ThemeIcon("go-to-file"), command });
  }
  if (source) {
    const { command } = createFileLink(source.location, content);
    children.push({ label: source.text, icon: new vscode.ThemeIcon("file-code"), command });
  }
  if (spill) children.push({ label: spill.text, icon: new vscode.ThemeIcon("database") });
  children.push(...history.map((step) => createStepNode(step, content)));
  return {
    label: result,
    description: origin,
    children,
    isExpanded: content.response.entries.length <= maxExpandedEntryCount,
  };
}

/** Returns where the line of `position` is after `change`, unless that splits, joins or deletes it. */
function trackPosition(
  position: Position,
  { range, text }: vscode.TextDocumentContentChangeEvent,
): Position | undefined {
  const addedLineCount = text.split("\n").length - 1;
  if (range.end.isBeforeOrEqual(new vscode.Position(position.line, 0)))
    return { ...position, line: position.line + addedLineCount - (range.end.line - range.start.line) };
  return range.start.line > position.line || (range.isSingleLine && addedLineCount === 0)
    ? position
    : undefined;
}

/** The history of the instructions of one line, which the user selects with a command. */
export class WhyView implements vscode.Disposable {
  private readonly list = new ListView("mirls.why", () => this.query.update());
  private readonly query: Query<"why">;
  private readonly disposables: vscode.Disposable;
  private target?: Target<"why">;
  /** Set by an edit after which `target` may identify another instruction. */
  private isTargetLost = false;

  constructor(
    private readonly model: ViewModel,
    private readonly documents: ViewDocuments,
  ) {
    this.target = model.workspaceState.get(stateKey);
    if (this.target) void this.list.enable();
    this.query = new Query(model, "why", {
      getTarget: () => this.target,
      isVisible: () => this.list.isVisible,
      hasContent: (response) => response.entries.length > 0,
      render: (state) => this.render(state),
      getExpiryReason: () =>
        this.isTargetLost ? "Outdated: the file was edited. Ask again on the instruction." : undefined,
      dependsOnLine: true,
      viewId: this.list.viewId,
    });
    this.disposables = vscode.Disposable.from(
      this.query,
      this.list,
      vscode.workspace.onDidChangeTextDocument((event) => this.trackEdit(event)),
      vscode.commands.registerCommand("mirls.openBeside", ({ uri, range }: Location, sourceUri: string) =>
        vscode.window.showTextDocument(vscode.Uri.parse(uri), {
          viewColumn: getViewColumn(sourceUri),
          selection: toRange(range),
          preserveFocus: true,
        }),
      ),
    );
  }

  /** Explains the source line at the model's cursor. */
  showSourceLine(): Promise<void> {
    const target = this.model.getTarget();
    return this.show(target && { ...target, links: true });
  }

  /** Explains the line at the cursor of `editor`, which shows the expansion or one side of a diff. */
  showViewLine({ document, selection }: vscode.TextEditor): Promise<void> {
    const { origin, lines, problem } = this.documents.getContent(document.uri) ?? {};
    const instruction = lines?.[selection.active.line]?.instruction;
    if (!origin) throw new Error(problem ?? "This view has no history of its instructions.");
    if (instruction === undefined) throw new Error("Move the cursor to an instruction first.");
    return this.show({ ...origin, instruction, links: true });
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private async show(target: Target<"why"> | undefined): Promise<void> {
    this.target = target;
    this.isTargetLost = false;
    void this.model.workspaceState.update(stateKey, target);
    this.query.clear();
    await this.list.reveal();
    await this.query.refresh();
  }

  private trackEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.toString() !== this.target?.uri) return;
    for (const change of contentChanges) {
      const position: Position | undefined =
        this.target.position && trackPosition(this.target.position, change);
      if (position && this.target.instruction === undefined) this.target = { ...this.target, position };
      else this.isTargetLost = true;
    }
    this.query.update();
  }

  private render({ content, problem }: QueryState<"why">): void {
    if (!content) {
      this.list.setContent([], getStatusMessage(this.query.state));
      return;
    }
    const { response, target } = content;
    const nodes = response.entries.map((entry) => createEntryNode(entry, content));
    const emptyMessage = nodes.length === 0 ? "No instruction of the output comes from here." : undefined;
    this.list.setContent(
      nodes,
      `${response.function}() · ${getFileName(target.uri)}`,
      problem,
      response.removal ?? emptyMessage,
      target.instruction === undefined ? response.unlinked : undefined,
      response.note,
      response.tableGenError,
    );
  }
}
