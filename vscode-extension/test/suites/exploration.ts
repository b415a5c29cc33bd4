// Why, logs, reduce, compare and the walkthrough.

import assert from "node:assert/strict";
import { it } from "node:test";
import type { Session } from "../support/session.ts";
import { getText, waitForText } from "../support/workbench.ts";

export function registerExplorationTests(session: Session): void {
  it("explains a source line, and opens each step's diff, C++ frame and pattern", async () => {
    const { workbench, server } = session;
    server.writeFile(
      "llvm/lib/CodeGen/SelectionDAG/InstrEmitter.cpp",
      "\n\nvoid InstrEmitter::EmitMachineNode() {\n}\n",
    );
    const body = "define i64 @f(i64 %a) {\n  %b = add i64 %a, 3\n  ret i64 %b\n}\n";
    server.writeFile("llvm/Inputs/immediate.ll", `target triple = "riscv64"\n${body}`);
    await workbench.goToPosition("llvm/Inputs/immediate.ll", 3);
    await workbench.runCommand("MIR: Why Is This Here?");
    const pane = workbench.getPane("Why");
    await waitForText(pane, /addi a0, a0, 3\s*line 3[^]*riscv-isel/);
    await pane.getByText("riscv-isel").click();
    await workbench.waitForHighlight(1, /= ADDI /);
    await waitForText(pane, /Patterns\.td:5[^]*InstrEmitter\.cpp:3/, () =>
      pane.locator(".monaco-list-row.selected .monaco-tl-twistie.collapsed").click(),
    );
    await pane.getByText("InstrEmitter::EmitMachineNode", { exact: true }).click();
    await waitForText(workbench.getEditorLines(1), /void InstrEmitter::EmitMachineNode/);
    await pane.getByText("(add GPR:$a, imm:$b)").click();
    await waitForText(workbench.getEditorGroup(1).locator(".tab.active"), /Patterns\.td/);

    await workbench.getEditorLines().getByText("triple").click();
    await workbench.pressKeys("Control+Enter");
    await waitForText(pane, /addi a0, a0, 3\s*line 4/);
  });

  it("explains a line of the expansion and of a diff", async () => {
    const { workbench } = session;
    const pane = workbench.getPane("Why");
    await workbench.goToPosition("add.mir", 15);
    await workbench.runCommand("MIR: Show Expansion");
    await workbench.getEditorLines(1).getByText("SH3ADD").click();
    await workbench.runFromContextMenu("Why Is This Here?");
    await waitForText(pane, /%5:gpr = SH3ADD %2, %0\s*line 18[^]*instruction-select/);
    assert.doesNotMatch(await getText(pane), /virtregrewriter/);

    await workbench.runCommand("MIR: Show Pipeline");
    await workbench.openPipelineStep("add.mir", "virtregrewriter");
    await workbench
      .findVisible(".monaco-diff-editor .modified .lines-content > .view-lines")
      .getByText(/^\s*ADD\s*$/)
      .click();
    await workbench.clickTitleButton("Why Is This Here?", 1);
    await waitForText(pane, /\$x\d+ = ADD .*\s*line 15[^]*instruction-select[^]*virtregrewriter/);

    await workbench.hideViews();
    await workbench.pressKeys("Control+Enter");
    await workbench.runCommand("Why: Focus on Why View");
    await waitForText(pane, /Outdated: the file was edited/);
  });

  it("opens a log with colours, an outline, navigation, its pipeline and its graph", async () => {
    const { workbench, server } = session;
    const lines = server.readFile("square.log").split("\n");
    const useIndex = lines.findIndex((line) => line.includes("$w0 = COPY %1"));
    await workbench.goToPosition("square.log", useIndex + 1, (lines[useIndex]?.indexOf("%1") ?? 0) + 2);
    await waitForText(workbench.findVisible("[id='status.editor.mode']"), /llc Log/);
    await waitForText(workbench.findVisible(".breadcrumbs-control"), /square\.log[^]*square[^]*bb\.0/);
    const getTokenClass = (text: string) =>
      workbench.getEditorLines().getByText(text).last().getAttribute("class");
    assert.notEqual(await getTokenClass("MADDWrrr"), await getTokenClass("$wzr"));
    await workbench.pressKeys("F12");
    await waitForText(workbench.cursorStatus, new RegExp(`Ln ${useIndex},`));
    await workbench.clickTitleButton("Show Control-Flow Graph");
    await waitForText(workbench.webview.locator("#canvas"), /MADDWrrr/);
    await workbench.clickTitleButton("Show Pipeline");
    await workbench.openPipelineStep("square.log", "virtregrewriter");
    await waitForText(workbench.diffLines, /\$w0 = MADDWrrr/);
  });

  it("reduces a failure from its quick fix, and from the expansion", async () => {
    const { workbench, server } = session;
    const runLine = "; RUN: llc -o /dev/null %s\n";
    server.writeFile("Inputs/crash.ll", runLine + server.readFile("Inputs/cannot-select.ll"));
    await workbench.goToPosition("Inputs/crash.ll", 14, 20);
    await workbench.findVisible(".squiggly-error").waitFor();
    await workbench.waitForCodeActions(/Reduce the failure/);
    await workbench.pressKeys("Enter");
    await waitForText(workbench.findVisible(".tab.active"), /crash-reduced\.ll/);
    await waitForText(workbench.getEditorLines(), /RUN: not .*llc[^]*CHECK: .*Cannot select/);

    await workbench.reset();
    await workbench.goToPosition("Inputs/cannot-select.ll", 13);
    await workbench.runCommand("MIR: Show Expansion");
    await workbench.findVisible(".codelens-decoration a").getByText("Reduce this failure").click();
    await waitForText(workbench.getEditorGroup(0).locator(".tab.active"), /cannot-select-reduced\.ll/);
  });

  it("compares two sets of flags as diffs, which follow edits", async () => {
    const { workbench } = session;
    await workbench.goToPosition("scale.ll", 7, 26);
    await workbench.runCommand("MIR: Compare with Another LLVM or Other Flags");
    await workbench.pickItem("Other llc flags…");
    await workbench.submitInput(/flags to add/, "-mattr=-zba");
    await waitForText(
      workbench.getPane("Comparison"),
      /scale\(\), RUN 1\s*instructions 2 → 3.*after riscv-isel/,
    );
    await waitForText(workbench.diffLines, /slli\s+a0, a0, 3/);
    await waitForText(workbench.diffLines, /sh3add/);
    await workbench.hideViews();
    await workbench.pressKeys("End", "Backspace", "2");
    await waitForText(workbench.diffLines, /slli\s+a0, a0, 2/);
  });

  it("opens a bundled example from the walkthrough", async () => {
    const { workbench } = session;
    await workbench.runCommand("Welcome: Open Walkthrough...");
    await workbench.pickItem("Get Started with LLVM Machine IR");
    await workbench.page.getByText("Follow a function through the pipeline").first().click();
    await workbench.findVisible(".getting-started-step").getByText("Show the Expansion").click();
    await waitForText(workbench.findVisible(".view-lines"), /riscv\.mir[^]*SH3ADD %2/);
  });
}
