import * as vscode from "vscode";
import type { CrossReferenceRow } from "../protocol";
import { toRange, type SourceLocation } from "../sources";
import { escapeMarkup } from "../text";
import { createTreeItem } from "./listView";
import { Query, type Target } from "./query";
import type { ViewModel } from "./viewModel";

/** The API of VS Code's built-in References view. */
interface ReferencesViewApi {
  setInput(input: {
    contextValue: string;
    title: string;
    location: vscode.Location;
    resolve(): { provider: vscode.TreeDataProvider<CrossReferenceRow>; message: string; navigation: object };
    with(location: vscode.Location): unknown;
  }): void;
}

/** Fills the References view with the rows of `mirls xref`, and updates them after edits. */
export class CrossReferenceView implements vscode.TreeDataProvider<CrossReferenceRow> {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changeEmitter.event;
  private readonly query: Query<"xref">;

  private constructor(
    model: ViewModel,
    private readonly target: Target<"xref">,
    private rows: CrossReferenceRow[],
  ) {
    this.query = new Query(model, "xref", {
      getTarget: () => target,
      isVisible: () => true,
      hasContent: () => true,
      render: ({ content }) => {
        if (!content || JSON.stringify(content.response.rows) === JSON.stringify(this.rows)) return;
        this.rows = content.response.rows;
        this.changeEmitter.fire();
      },
    });
  }

  static async show(model: ViewModel, { document: { uri }, position }: SourceLocation): Promise<void> {
    const response = await model.server.sendRequest("xref", uri, { position }).catch(async () => {
      const name = await vscode.window.showInputBox({
        prompt: "The symbol to list references to",
        placeHolder: "%2, $x10, @callee, G_ADD",
      });
      return name ? model.server.sendRequest("xref", uri, { name }) : undefined;
    });
    if (!response) return;
    const { name, rows } = response;
    if (!rows[0]) throw new Error(`The file has no reference to ${name}.`);
    const api = await vscode.extensions.getExtension<ReferencesViewApi>("vscode.references-view")?.activate();
    if (!api) throw new Error("The built-in extension Reference Search View is disabled.");
    const input: Parameters<ReferencesViewApi["setInput"]>[0] = {
      contextValue: "mirls.xref",
      title: "Cross Reference",
      location: new vscode.Location(uri, toRange(rows[0].range)),
      resolve() {
        const target = { uri: uri.toString(), name, function: response.function };
        const provider = new CrossReferenceView(model, target, rows);
        return {
          provider,
          message: escapeMarkup(`Lines that match ${name}`),
          navigation: provider.createNavigation(),
        };
      },
      with: () => input,
    };
    api.setInput(input);
  }

  getChildren(parent?: CrossReferenceRow): CrossReferenceRow[] {
    return parent ? [] : this.rows;
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem({ range, text, function: functionName }: CrossReferenceRow): vscode.TreeItem {
    return createTreeItem({
      label: `${range.start.line + 1}  ${text}`,
      description: functionName && `in ${functionName}()`,
      command: { command: "mirls.revealSource", arguments: [this.target.uri, range] },
    });
  }

  /** The References view calls this when it shows another input. */
  dispose(): void {
    this.query.dispose();
    this.changeEmitter.dispose();
  }

  /** Implements the view's keys for the next and the previous row. */
  private createNavigation(): object {
    const getNeighbor = (offset: number) => (row: CrossReferenceRow) =>
      this.rows.at((this.rows.indexOf(row) + offset) % this.rows.length);
    return {
      nearest: () => this.rows[0],
      next: getNeighbor(1),
      previous: getNeighbor(-1),
      location: (row: CrossReferenceRow) =>
        new vscode.Location(vscode.Uri.parse(this.target.uri), toRange(row.range)),
    };
  }
}
