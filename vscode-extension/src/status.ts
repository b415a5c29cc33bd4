// The status item: the target, the RUN line and the LLVM used to analyze the active file.

import * as vscode from "vscode";
import { createChoiceItem } from "./choices";
import { DebouncedTask } from "./debouncedTask";
import type { Status } from "./protocol";
import type { Server } from "./server";
import { findSourceEditor, type SourceLocation } from "./sources";
import { getErrorMessage, escapeMarkup } from "./text";

function formatSummary({ isLog, triple, run, llvm }: Status): string {
  if (isLog) return "llc log";
  return [triple ?? "no target", ...(run === null ? [] : [`RUN ${run}`]), llvm].join(" · ");
}

function formatTooltip({ problem, triple, cpu, features, llvm }: Status): string {
  const lines = [
    problem,
    triple && `Target: ${triple}`,
    cpu && `CPU: ${cpu}`,
    features && `Features: ${features}`,
  ];
  return [...lines.filter(Boolean), `Backend: ${llvm}`, "Click to choose the RUN line or the LLVM."].join(
    "\n",
  );
}

export function createStatusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  item.name = "MIR Target";
  const showItem = (text: string, tooltip: string, command: string, isWarning = false) => {
    const backgroundColor = isWarning ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    Object.assign(item, { text, tooltip, command, backgroundColor }).show();
  };
  const updateTask = new DebouncedTask(async (token) => {
    const document = findSourceEditor()?.document;
    if (!document) {
      item.hide();
      return;
    }
    try {
      const status = await server.sendRequest("status", document.uri, {}, token);
      if (token.isCancellationRequested) return;
      if (status.llcError) {
        const tooltip = `The setting mirls.llc is invalid: ${status.llcError}\nClick to choose another LLVM.`;
        showItem("$(warning) mirls.llc cannot run", tooltip, "mirls.chooseLlvm", true);
        return;
      }
      showItem(
        `$(${status.problem ? "warning" : "chip"}) ${escapeMarkup(formatSummary(status))}`,
        formatTooltip(status),
        "mirls.chooseRun",
      );
    } catch (error) {
      if (!token.isCancellationRequested)
        showItem("$(error) mirls", getErrorMessage(error), "mirls.showLog", true);
    }
  });
  updateTask.schedule();
  return vscode.Disposable.from(
    item,
    updateTask,
    vscode.window.onDidChangeActiveTextEditor(() => updateTask.schedule()),
    server.onDidAnalyzeDocument(() => updateTask.schedule()),
  );
}

export async function chooseRun(server: Server, { document: { uri } }: SourceLocation): Promise<void> {
  const status = await server.sendRequest("status", uri, {});
  const createRunItem = (run: number | null, label: string, description: string, detail: string) => ({
    ...createChoiceItem(label, run === status.run, description),
    detail: escapeMarkup(detail),
    apply: () => server.sendRequest("selectRun", uri, { run }),
  });
  const selectedItem = await vscode.window.showQuickPick(
    [
      createRunItem(null, "All RUN lines", "", "Diagnostics use every RUN line; expansions use the first."),
      ...status.runs.map(({ number, flags, prefixes, text }) =>
        createRunItem(
          number,
          `RUN ${number}`,
          [prefixes.join(", "), flags].filter(Boolean).join(" · "),
          text,
        ),
      ),
      {
        ...createChoiceItem("Choose LLVM…", false, status.llvm),
        apply: () => vscode.commands.executeCommand("mirls.chooseLlvm"),
      },
    ],
    { placeHolder: "The RUN line to analyze this file with", matchOnDescription: true, matchOnDetail: true },
  );
  await selectedItem?.apply();
}
