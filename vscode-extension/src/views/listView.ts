import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { escapeMarkup } from "../text";

export interface ListNode {
  label: string;
  description?: string;
  tooltip?: string;
  icon?: vscode.ThemeIcon;
  /** Identifies the node, so that its selection survives an update. */
  id?: string;
  children?: ListNode[];
  isExpanded?: boolean;
  command?: { command: string; arguments: unknown[] };
}

/** Shows plain nodes in a tree view. All text is escaped. */
export class ListView implements vscode.TreeDataProvider<ListNode>, vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changeEmitter.event;
  private readonly treeView: vscode.TreeView<ListNode>;
  private nodes: ListNode[] = [];

  constructor(
    readonly viewId: string,
    onDidChangeVisibility: () => void,
  ) {
    this.treeView = vscode.window.createTreeView(viewId, { treeDataProvider: this });
    this.treeView.onDidChangeVisibility(onDidChangeVisibility);
  }

  get isVisible(): boolean {
    return this.treeView.visible;
  }

  /** A view in the panel has no tab until this is called. */
  async enable(): Promise<void> {
    await vscode.commands.executeCommand("setContext", `${this.viewId}.isUsed`, true);
  }

  async reveal(): Promise<void> {
    await this.enable();
    await vscode.commands.executeCommand(`${this.viewId}.focus`, { preserveFocus: true });
    // The panel that opened may cover the cursor's line.
    const editor = vscode.window.activeTextEditor;
    editor?.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  setContent(nodes: ListNode[], ...messages: (string | undefined)[]): void {
    this.treeView.message = escapeMarkup(messages.filter(Boolean).join(" — ")) || undefined;
    // Redrawing an item between mouse-down and mouse-up drops the click.
    if (isDeepStrictEqual(nodes, this.nodes)) return;
    this.nodes = nodes;
    this.changeEmitter.fire();
  }

  getChildren(parent?: ListNode): ListNode[] {
    return parent ? (parent.children ?? []) : this.nodes;
  }

  getTreeItem(node: ListNode): vscode.TreeItem {
    return createTreeItem(node);
  }

  dispose(): void {
    this.treeView.dispose();
    this.changeEmitter.dispose();
  }
}

export function createTreeItem({
  label,
  description,
  tooltip,
  icon,
  id,
  children,
  isExpanded,
  command,
}: ListNode): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return Object.assign(new vscode.TreeItem(escapeMarkup(label)), {
    id,
    description: description && escapeMarkup(description),
    tooltip: tooltip ?? [label, description].filter(Boolean).join("\n"),
    iconPath: icon,
    collapsibleState: !children?.length ? None : isExpanded ? Expanded : Collapsed,
    command: command && { title: "Open", ...command },
  });
}
