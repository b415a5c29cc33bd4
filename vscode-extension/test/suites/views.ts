import assert from "node:assert/strict";
import { it } from "node:test";
import type { Session } from "../support/session.ts";
import { getText, waitForText, waitUntil } from "../support/workbench.ts";

export function registerViewTests(session: Session): void {
  it("links the expansion to its source, in both directions", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 15);
    await workbench.runCommand("MIR: Show Expansion");
    await waitUntil(async () =>
      assert.deepEqual(await workbench.getHighlightedLines(1), ["%2:gpr = ADD %0, %1"]),
    );
    await workbench.getEditorLines(1).getByText("SH3ADD").click();
    await waitUntil(async () =>
      assert.match((await workbench.getHighlightedLines(0)).sort().join("\n"), /G_SHL.*\n%5.*G_ADD/),
    );
  });

  it("updates the expansion after an edit, and keeps its stage", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 16, 35);
    await workbench.runCommand("MIR: Show Expansion");
    await waitForText(workbench.getEditorLines(1), /SH3ADD/);
    await workbench.pressKeys("Delete", "2");
    await waitForText(workbench.getEditorLines(1), /SH2ADD/);
    await workbench.pickFromLens(/^Stage:/, "asm");
    await waitForText(workbench.getEditorLines(1), /sh2add\s+a0/);

    await workbench.reset();
    await workbench.goToPosition("add.mir", 16);
    await workbench.runCommand("MIR: Show Expansion");
    await waitForText(workbench.getEditorLines(1), /sh3add\s+a0/);
    await workbench.findVisible(".statusbar").getByText("Stage: asm").click();
    await workbench.pickItem("run");
    await waitForText(workbench.getEditorLines(1), /SH3ADD/);
  });

  it("applies a selector to its file only, and says why a MIR body is not linked", async () => {
    const { workbench } = session;
    await workbench.goToPosition("module.mir", 22);
    await workbench.runCommand("MIR: Show Expansion");
    await workbench.pickFromLens(/^Selector:/, "selectiondag");
    await waitForText(workbench.getEditorLines(1), /SelectionDAG[^]*start from the IR at line 3/);
    await workbench.hideViews();
    await workbench.goToPosition("module.mir", 5);
    await workbench.waitForHighlight(1, /SH1ADD/);
    await workbench.goToPosition("add.mir", 15);
    await waitForText(workbench.getEditorLines(1), /add\.mir[^]*SH3ADD/);
    await workbench.goToPosition("module.mir", 5);
    await waitForText(workbench.getEditorLines(1), /SelectionDAG/);
    await workbench.getEditorLines(1).getByText("SH1ADD").click();
    await workbench.clickTitleButton("Choose the Expansion's Selector", 1);
    await workbench.pickItem("default");
    await waitForText(workbench.getEditorLines(1), /^; triple\(\), after instruction-select/m);
  });

  it("follows a .ll file, and says that it is detached when the source is closed", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 15);
    await workbench.runCommand("MIR: Show Pipeline");
    await workbench.runCommand("MIR: Show Expansion");
    await waitForText(workbench.getEditorLines(1), /SH3ADD/);
    await workbench.goToPosition("square.ll", 3);
    await waitForText(workbench.getEditorLines(1), /square\.ll[^]*mul\s+w0/);
    await waitForText(workbench.getPane("Pipeline"), /square\(\)/);
    await workbench.runCommand("View: Close All Editors in Group");
    await waitForText(workbench.getEditorLines(), /Detached: \S+ is closed/);
    await waitForText(workbench.getPane("Pipeline"), /Detached: \S+ is closed/);
  });

  it("marks the passes that change the cursor's line, and highlights it in their diffs", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 18);
    await workbench.runCommand("MIR: Show Pipeline");
    await waitForText(workbench.getSidebarRow("instruction-select"), /line 18/);
    await workbench.openPipelineStep("add.mir", "instruction-select");
    await workbench.waitForHighlight(1, /SH3ADD %2, %0/);
    await waitForText(
      workbench.getEditorGroup(1).locator(".tab"),
      /instruction-select · add_shift\(\) · add\.mir/,
    );
    await workbench.getEditorLines().getByText("PseudoRET").click();
    await waitUntil(async () =>
      assert.doesNotMatch(await getText(workbench.getSidebarRow("instruction-select")), /line/),
    );
  });

  it("updates a diff while the pipeline is hidden, and keeps it with the error", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 16, 35);
    await workbench.runCommand("MIR: Show Pipeline");
    await workbench.openPipelineStep("add.mir", "instruction-select");
    await waitForText(workbench.diffLines, /SH3ADD/);
    await workbench.hideViews();
    await workbench.goToPosition("add.mir", 16, 35);
    await workbench.pressKeys("Delete", "2");
    await waitForText(workbench.diffLines, /SH2ADD/);
    await workbench.goToPosition("add.mir", 17, 21);
    await workbench.typeText("X");
    await waitForText(workbench.diffLines, /Outdated: line 17: .*GX_SHL/);
    await waitForText(workbench.diffLines, /SH2ADD/);
    await workbench.pressKeys("Backspace");
    await waitUntil(async () => assert.doesNotMatch(await getText(workbench.diffLines), /Outdated/));
  });

  it("updates an expansion whose tab was hidden during an edit", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 16, 35);
    await workbench.runCommand("MIR: Show Expansion");
    await waitForText(workbench.getEditorLines(1), /SH3ADD/);
    await workbench.runCommand("MIR: Show Control-Flow Graph");
    await waitForText(workbench.webview.locator("#status"), /add_shift/);
    await workbench.pressKeys("Delete", "1");
    await waitForText(workbench.webview.locator("#canvas"), /i64\s1/);
    await workbench.findVisible(".tab").getByText("Expansion").click();
    await waitForText(workbench.getEditorLines(1), /SH1ADD/);
  });

  it("lists cross-references in the References view, which follow edits", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 15, 6);
    await workbench.runCommand("MIR: Show Cross-Reference Listing");
    await waitForText(workbench.sidebar, /17 +%4:gprb\(s64\) = G_SHL %2, %3\s*in add_shift\(\)/);
    await workbench.goToPosition("add.mir", 12);
    await workbench.pressKeys("Control+Enter", "Control+Enter");
    await workbench.getSidebarRow(/^\s*19 /).click();
    await waitForText(workbench.cursorStatus, /Ln 19,/);
    assert.equal(await workbench.findVisible(".tab").count(), 1);
  });

  it("restores the views after a reload", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 16, 35);
    await workbench.runCommand("MIR: Show Expansion");
    await workbench.pickFromLens(/^Stage:/, "selected");
    await workbench.hideViews();
    await workbench.runCommand("MIR: Show Control-Flow Graph");
    await workbench.runCommand("MIR: Show Pipeline");
    await workbench.openPipelineStep("add.mir", "instruction-select");
    await waitForText(workbench.diffLines, /SH3ADD/);

    await workbench.reloadWindow();
    await waitForText(workbench.diffLines, /SH3ADD/);
    await waitForText(workbench.getPane("Pipeline"), /to selected[^]*instruction-select/);
    await workbench.findVisible(".tab").getByText("Control Flow").click();
    await waitForText(workbench.webview.locator("#status"), /add_shift/);
    await workbench.findVisible(".tab").getByText("Expansion").click();
    await waitForText(workbench.getEditorLines(1), /SH3ADD/);
    await workbench.findVisible(".statusbar").getByText("Stage: selected").click();
    await workbench.pickItem("run");
  });
}
