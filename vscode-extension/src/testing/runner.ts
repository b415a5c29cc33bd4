import os from "node:os";
import * as vscode from "vscode";
import type { TestResult } from "../protocol";
import type { Server } from "../server";
import { getFileName, getSourceKind, toRange } from "../sources";
import { escapeForTerminal, escapeMarkup, getErrorMessage } from "../text";
import { collectTestFiles, TestTree } from "./tree";

function createFailureMessages(
  uri: vscode.Uri,
  { verdict, reason, failures }: TestResult,
): vscode.TestMessage[] {
  if (failures.length === 0) {
    const defaultReason = verdict === "xpass" ? "The test passes, but is marked XFAIL." : "The test fails.";
    return [new vscode.TestMessage(reason ?? defaultReason)];
  }
  return failures.map(({ range, message, checks, functionOutput, context, canReduce }) => {
    const testMessage =
      checks && functionOutput
        ? vscode.TestMessage.diff(escapeForTerminal(message), checks, functionOutput)
        : new vscode.TestMessage(escapeForTerminal([message, context].filter(Boolean).join("\n")));
    testMessage.contextValue = canReduce ? "canReduce" : undefined;
    testMessage.location = new vscode.Location(uri, toRange(range));
    return testMessage;
  });
}

const resultSettings = ["path", "llc", "mtriple", "mcpu", "mattr", "timeoutScale"];

const verdictSentences: Partial<Record<TestResult["verdict"], string>> = {
  pass: "passed",
  xfail: "failed as expected",
  unsupported: "was skipped",
};

/** Runs .mir and .ll tests from the Testing panel. */
export class TestRunner implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("mirls", "MIR");
  private readonly tree = new TestTree(this.controller);
  private readonly profile: vscode.TestRunProfile;
  private readonly disposables: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.controller.resolveHandler = this.controller.refreshHandler = () => this.tree.discoverTests();
    this.profile = this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, async (request) => {
      await this.run(request);
    });
    const addIfTest = (document: vscode.TextDocument) => {
      if ((getSourceKind(document) ?? "log") !== "log") this.tree.addFile(document.uri);
    };
    vscode.workspace.textDocuments.forEach(addIfTest);
    this.disposables = vscode.Disposable.from(
      this.controller,
      this.tree,
      vscode.workspace.onDidOpenTextDocument(addIfTest),
      vscode.workspace.onDidCloseTextDocument((document) => this.tree.onDocumentClosed(document.uri)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.tree.invalidateResult(document.uri);
      }),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (resultSettings.some((key) => event.affectsConfiguration(`mirls.${key}`)))
          this.controller.invalidateTestResults();
      }),
    );
  }

  /** VS Code shows a failure in the editor, but neither a pass nor the reason for a skip. */
  async runFile(uri: vscode.Uri): Promise<void> {
    const [result] = await this.run(new vscode.TestRunRequest([this.tree.addFile(uri)], [], this.profile));
    const sentence = result && verdictSentences[result.verdict];
    if (!sentence) return;
    const message = `${getFileName(uri)} ${sentence}${result.reason ? `: ${result.reason}` : "."}`;
    void vscode.window.showInformationMessage(escapeMarkup(message));
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private async run(request: vscode.TestRunRequest): Promise<TestResult[]> {
    if (!request.include) await this.tree.discoverTests();
    const run = this.controller.createTestRun(request);
    const files = collectTestFiles(request.include ?? this.controller.items, request.exclude);
    for (const file of files) run.enqueued(file);
    const queue = files.values();
    const results: TestResult[] = [];
    const runWorker = async () => {
      for (const file of queue) {
        if (!file.uri || run.token.isCancellationRequested) continue;
        const result = await this.runTestItem(run, file, file.uri);
        if (result) results.push({ ...result, output: "" });
      }
    };
    // Limit concurrency, so that the server can still answer hover requests.
    await Promise.all(Array.from({ length: Math.min(os.availableParallelism(), 6) }, runWorker));
    run.end();
    return results;
  }

  private async runTestItem(
    run: vscode.TestRun,
    item: vscode.TestItem,
    uri: vscode.Uri,
  ): Promise<TestResult | undefined> {
    run.started(item);
    const startTime = performance.now();
    try {
      const result = await this.server.sendRequest("runTest", uri, {}, run.token);
      const durationMs = performance.now() - startTime;
      const hasFailed = ["fail", "xpass", "timeout"].includes(result.verdict);
      const heading = `${result.verdict.toUpperCase()}: ${vscode.workspace.asRelativePath(uri)}`;
      const report = [heading, result.reason, hasFailed && result.output].filter(Boolean).join("\n");
      run.appendOutput(escapeForTerminal(`${report}\n`), undefined, item);
      if (hasFailed) run.failed(item, createFailureMessages(uri, result), durationMs);
      else if (result.verdict === "unsupported") run.skipped(item);
      else run.passed(item, durationMs);
      return result;
    } catch (error) {
      if (!run.token.isCancellationRequested)
        run.errored(item, new vscode.TestMessage(getErrorMessage(error)));
      return undefined;
    }
  }
}
