import * as vscode from "vscode";
import { DebouncedTask } from "../debouncedTask";
import type { FunctionResponse, Method, Params, Result } from "../protocol";
import { getFileName, toPosition, toRange } from "../sources";
import { findTab } from "../tabs";
import { getErrorMessage } from "../text";
import type { FunctionTarget, ViewModel } from "./viewModel";

export type Target<M extends Method> = Params<M> & { uri: string };

export interface QueryState<M extends Method> {
  /** The last response that had something to show, and the target that it is for. */
  content?: { response: Result<M>; target: Target<M> };
  /** An error or, if `isOutdated`, a sentence that starts with "Outdated" or "Detached". */
  problem?: string;
  isOutdated?: boolean;
  /** Set while there is neither content nor a problem for the target's file. */
  isLoading?: boolean;
  /** The latest response, if it has only an error. */
  failedResponse?: Result<M>;
}

export interface QueryOptions<M extends Method> {
  getTarget(): Target<M> | undefined;
  isVisible(): boolean;
  hasContent(response: Result<M>): boolean;
  render(state: QueryState<M>): void;
  /** Returns the reason why the target can no longer be requested, if there is one. */
  getExpiryReason?(): string | undefined;
  /** Whether the response depends on the line, and not only on its function. */
  dependsOnLine?: boolean;
  /** The tree view that shows the progress; by default the status bar does. */
  viewId?: string;
}

/** Keeps one view's response up to date with the model, while the view is visible. */
export class Query<M extends Method> implements vscode.Disposable {
  state: QueryState<M> = {};
  private readonly fetchTask = new DebouncedTask((token) => this.fetch(token));
  private readonly subscription: vscode.Disposable;
  /** Identify the request that is scheduled or running, and the last one that completed. */
  private pendingKey?: string;
  private completedKey?: string;
  private shownUri?: string;
  private completedAnalysisCount = 0;
  private functionRange?: { uri: string; range: vscode.Range };

  constructor(
    private readonly model: ViewModel,
    private readonly method: M,
    private readonly options: QueryOptions<M>,
  ) {
    this.subscription = model.onDidChange(() => this.update());
  }

  /** Schedules a request if the view is visible and its content is not current. */
  update(): void {
    const target = this.options.getTarget();
    if (!target || !this.options.isVisible()) return;
    this.clearIfOtherFile(target);
    const key = this.getKey(target);
    const expiryReason = findTab(target.uri)
      ? this.options.getExpiryReason?.()
      : `Detached: ${getFileName(target.uri)} is closed.`;
    if (expiryReason) {
      this.fetchTask.dispose();
      this.pendingKey = this.completedKey = undefined;
      if (expiryReason !== this.state.problem)
        this.setState({ content: this.state.content, problem: expiryReason, isOutdated: true });
    } else if (
      // Another analysis of the same version does not cancel a request; it is repeated afterwards.
      this.pendingKey
        ? key !== this.pendingKey
        : key !== this.completedKey || this.model.getAnalysisCount(target.uri) !== this.completedAnalysisCount
    ) {
      this.pendingKey = key;
      this.fetchTask.schedule();
    }
  }

  /** Sends the request at once, whether or not the view is visible. */
  refresh(): Promise<void> {
    return this.fetchTask.runNow();
  }

  /** Discards the content, which a failure of the next request would otherwise keep. */
  clear(): void {
    this.completedKey = undefined;
    this.setState({ isLoading: true });
  }

  dispose(): void {
    this.subscription.dispose();
    this.fetchTask.dispose();
  }

  private clearIfOtherFile({ uri }: Target<M>): void {
    if (uri === this.shownUri) return;
    this.shownUri = uri;
    this.clear();
  }

  private isInLastFunction({ uri, position }: FunctionTarget): boolean {
    return (
      !!position && uri === this.functionRange?.uri && this.functionRange.range.contains(toPosition(position))
    );
  }

  private getKey(target: FunctionTarget): string {
    const position =
      !this.options.dependsOnLine && this.isInLastFunction(target)
        ? this.functionRange?.range.start.line
        : target.position?.line;
    return JSON.stringify([{ ...target, position }, this.model.getVersion(target.uri)]);
  }

  private setState(state: QueryState<M>): void {
    this.state = state;
    this.options.render(state);
  }

  private async fetch(token: vscode.CancellationToken): Promise<void> {
    const target = this.options.getTarget();
    if (!target) return;
    this.clearIfOtherFile(target);
    const { uri, ...params } = target;
    const [version, analysisCount] = [this.model.getVersion(uri), this.model.getAnalysisCount(uri)];
    this.pendingKey = this.getKey(target);
    const { viewId } = this.options;
    let response: Result<M> | undefined;
    let error: string | undefined;
    try {
      response = await vscode.window.withProgress(
        { location: viewId ? { viewId } : vscode.ProgressLocation.Window },
        () => this.model.server.sendRequest(this.method, vscode.Uri.parse(uri), params, token),
      );
    } catch (requestError) {
      error = getErrorMessage(requestError);
    }
    if (token.isCancellationRequested) return;

    const fields = (response ?? {}) as Partial<FunctionResponse>;
    error ??= fields.error;
    const lastContent = this.isAboutSameFunction(target, fields.function) ? this.state.content : undefined;
    if (fields.range) this.functionRange = { uri, range: toRange(fields.range) };
    this.pendingKey = undefined;
    this.completedKey = version === this.model.getVersion(uri) ? this.getKey(target) : undefined;
    this.completedAnalysisCount = analysisCount;
    if (response && (!error || this.options.hasContent(response)))
      this.setState({ content: { response, target }, problem: error });
    else if (lastContent)
      this.setState({
        content: lastContent,
        problem: `Outdated: ${error ?? ""}`,
        isOutdated: true,
        failedResponse: response,
      });
    else this.setState({ problem: error, failedResponse: response });
    this.update();
  }

  /** `functionName` is undefined after a failed request, and empty if an edit broke the name. */
  private isAboutSameFunction(target: FunctionTarget, functionName: string | undefined): boolean {
    const { content } = this.state;
    if (content?.target.uri !== target.uri) return false;
    if (functionName) return functionName === (content.response as Partial<FunctionResponse>).function;
    return !target.position || this.isInLastFunction(target);
  }
}

export function getStatusMessage({
  problem,
  isLoading,
}: {
  problem?: string;
  isLoading?: boolean;
}): string | undefined {
  return isLoading ? "Loading…" : problem;
}
