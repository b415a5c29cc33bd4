import * as vscode from "vscode";
import type { CodeLanguage, OutputLine } from "../protocol";
import { findOpenDocument } from "../sources";
import { viewScheme } from "../tabs";
import type { FunctionTarget } from "./viewModel";

export interface ViewContent {
  lines: OutputLine[];
  language?: CodeLanguage;
  /** The function and, in a diff, the pipeline step that `lines` show. Unset if they are outdated. */
  origin?: FunctionTarget & { step?: string };
  /** Marks the tab with a warning. */
  problem?: string;
}

const languageIds = { ll: "llvm-mir-ir", mir: "llvm-mir-body", asm: "llvm-mir-asm" };

/** Breaks long messages at spaces, because a view usually has half of the window. */
export function toCommentLines(...texts: (string | undefined)[]): OutputLine[] {
  return texts
    .flatMap((text) => text?.replace(/(?=.{73})(.{20,72}) /g, "$1\n").split("\n") ?? [])
    .map((line) => ({ text: `; ${line}`, sourceLines: [] }));
}

/** `params` is stored in the URI, so that a restored tab can be filled again. */
export function createViewUri(path: string, params?: object): vscode.Uri {
  return vscode.Uri.from({ scheme: viewScheme, path: `/${path}`, query: params && JSON.stringify(params) });
}

function refuseWrite(): never {
  throw vscode.FileSystemError.NoPermissions();
}

/** The views' read-only documents. VS Code restores the tabs of a file system, but not of a content provider. */
export class ViewDocuments
  implements vscode.FileSystemProvider, vscode.FileDecorationProvider, vscode.Disposable
{
  private readonly files = new Map<string, { content: ViewContent; bytes: Buffer; mtime: number }>();
  private lastMtime = Date.now();
  private readonly fileEmitter = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.fileEmitter.event;
  private readonly contentEmitter = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChangeContent = this.contentEmitter.event;
  readonly onDidChangeFileDecorations = this.onDidChangeContent;
  readonly watch = () => vscode.Disposable.from();
  readonly readDirectory = () => [];
  readonly createDirectory = refuseWrite;
  readonly writeFile = refuseWrite;
  readonly delete = refuseWrite;
  readonly rename = refuseWrite;

  private readonly disposables = vscode.Disposable.from(
    this.fileEmitter,
    this.contentEmitter,
    vscode.workspace.registerFileSystemProvider(viewScheme, this, {
      isCaseSensitive: true,
      isReadonly: true,
    }),
    vscode.window.registerFileDecorationProvider(this),
    vscode.workspace.onDidOpenTextDocument((document) => this.applyLanguage(document)),
  );

  getContent(uri: vscode.Uri): ViewContent | undefined {
    return this.files.get(uri.toString())?.content;
  }

  setContent(uri: vscode.Uri, content: ViewContent): void {
    const bytes = Buffer.from(content.lines.map((line) => `${line.text}\n`).join(""));
    const oldFile = this.files.get(uri.toString());
    const mtime = oldFile?.bytes.equals(bytes) ? oldFile.mtime : ++this.lastMtime;
    this.files.set(uri.toString(), { content, bytes, mtime });
    if (mtime !== oldFile?.mtime) this.fileEmitter.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    const document = findOpenDocument(uri);
    if (document) this.applyLanguage(document);
    this.contentEmitter.fire(uri);
  }

  deleteContent(uri: vscode.Uri): void {
    this.files.delete(uri.toString());
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    const problem = this.getContent(uri)?.problem;
    return problem
      ? new vscode.FileDecoration("!", problem, new vscode.ThemeColor("list.warningForeground"))
      : undefined;
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const mtime = this.files.get(uri.toString())?.mtime ?? 0;
    return { type: vscode.FileType.File, ctime: 0, mtime, size: this.readFile(uri).length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.files.get(uri.toString())?.bytes ?? Buffer.from("; Loading…\n");
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private applyLanguage(document: vscode.TextDocument): void {
    const content = this.getContent(document.uri);
    const languageId = languageIds[content?.language ?? "mir"];
    if (content && document.languageId !== languageId)
      void vscode.languages.setTextDocumentLanguage(document, languageId);
  }
}
