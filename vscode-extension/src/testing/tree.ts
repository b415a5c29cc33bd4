import fs from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { DebouncedTask } from "../debouncedTask";
import { getAllTabs, getTabUri } from "../tabs";

const testFileGlob = "**/*.{mir,ll}";

/** lit does not run the files below a directory named Inputs. */
function isTestFile(uri: vscode.Uri): boolean {
  return (
    /\.(mir|ll)$/.test(uri.path) && !`/${vscode.workspace.asRelativePath(uri, false)}`.includes("/Inputs/")
  );
}

/** True for a directory inside the workspace, except the root of a single-root workspace. */
function needsDirectoryItem(directory: vscode.Uri): boolean {
  const workspaceFolder = vscode.workspace.getWorkspaceFolder(directory);
  if (!workspaceFolder || directory.path === "/") return false;
  return workspaceFolder.uri.path !== directory.path || vscode.workspace.workspaceFolders?.length !== 1;
}

/** The Testing panel's items: each .mir and .ll file, nested under its parent directories. */
export class TestTree implements vscode.Disposable {
  private readonly items = new Map<string, vscode.TestItem>();
  private readonly discoveryTask = new DebouncedTask(() => this.discoverTests());
  private watchers?: vscode.Disposable;

  constructor(private readonly controller: vscode.TestController) {}

  async discoverTests(): Promise<void> {
    this.watchers ??= this.watchWorkspace();
    const fileUris = (await vscode.workspace.findFiles(testFileGlob)).filter(isTestFile);
    const existingIds = new Set(
      [...fileUris, ...getAllTabs().flatMap((tab) => getTabUri(tab) ?? [])].map(String),
    );
    for (const file of collectTestFiles(this.controller.items))
      if (!existingIds.has(file.id)) this.removeItem(file);
    for (const uri of fileUris) this.addFile(uri);
  }

  addFile(uri: vscode.Uri): vscode.TestItem {
    const item = this.addItem(uri);
    item.range ??= new vscode.Range(0, 0, 0, 0);
    return item;
  }

  removeItem(item: vscode.TestItem | undefined): void {
    if (!item) return;
    const parent = item.parent;
    this.forgetItem(item);
    (parent?.children ?? this.controller.items).delete(item.id);
    if (parent?.children.size === 0) this.removeItem(parent);
  }

  invalidateResult(uri: vscode.Uri): void {
    const item = this.items.get(uri.toString());
    if (item) this.controller.invalidateTestResults(item);
  }

  onDocumentClosed(uri: vscode.Uri): void {
    if (!vscode.workspace.getWorkspaceFolder(uri)) this.removeItem(this.items.get(uri.toString()));
  }

  dispose(): void {
    this.watchers?.dispose();
    this.discoveryTask.dispose();
  }

  /** Renaming a directory is reported for the directory alone, so every path is watched. */
  private watchWorkspace(): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher("**/*");
    watcher.onDidChange((uri) => this.invalidateResult(uri));
    watcher.onDidDelete((uri) => this.removeItem(this.items.get(uri.toString())));
    watcher.onDidCreate(async (uri) => {
      if (isTestFile(uri)) this.addFile(uri);
      else if ((await fs.promises.stat(uri.fsPath).catch(() => undefined))?.isDirectory())
        this.discoveryTask.schedule();
    });
    return vscode.Disposable.from(
      watcher,
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        // The number of folders decides whether they have items of their own.
        this.items.clear();
        this.controller.items.replace([]);
        this.discoveryTask.schedule();
      }),
    );
  }

  private forgetItem(item: vscode.TestItem): void {
    this.items.delete(item.id);
    item.children.forEach((child) => this.forgetItem(child));
  }

  private addItem(uri: vscode.Uri): vscode.TestItem {
    const existingItem = this.items.get(uri.toString());
    if (existingItem) return existingItem;
    const item = this.controller.createTestItem(uri.toString(), path.posix.basename(uri.path), uri);
    const parent = vscode.Uri.joinPath(uri, "..");
    (needsDirectoryItem(parent) ? this.addItem(parent).children : this.controller.items).add(item);
    this.items.set(item.id, item);
    return item;
  }
}

export function collectTestFiles(
  items: readonly vscode.TestItem[] | vscode.TestItemCollection,
  excludedItems: readonly vscode.TestItem[] = [],
): vscode.TestItem[] {
  const files: vscode.TestItem[] = [];
  items.forEach((item) => {
    if (!excludedItems.includes(item))
      files.push(...(item.children.size ? collectTestFiles(item.children, excludedItems) : [item]));
  });
  return files;
}
