import * as vscode from "vscode";

const debounceDelayMs = 100;

/** Debounces `task`. Scheduling or running it cancels the previous run. */
export class DebouncedTask implements vscode.Disposable {
  private timer?: NodeJS.Timeout;
  private cancellation?: vscode.CancellationTokenSource;

  constructor(private readonly task: (token: vscode.CancellationToken) => Promise<void>) {}

  schedule(): void {
    this.dispose();
    this.timer = setTimeout(() => void this.runNow(), debounceDelayMs);
  }

  runNow(): Promise<void> {
    this.dispose();
    this.cancellation = new vscode.CancellationTokenSource();
    return this.task(this.cancellation.token);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.cancellation?.cancel();
  }
}
