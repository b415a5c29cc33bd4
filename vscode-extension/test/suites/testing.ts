import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import type { Session } from "../support/session.ts";
import { waitUntil, waitForText } from "../support/workbench.ts";

export function registerTestingTests(session: Session): void {
  it("shows a test's failure on its CHECK line, and updates the checks", async () => {
    const { workbench } = session;
    await workbench.goToPosition("failing.mir", 1);
    const failureWidget = workbench.findVisible(".test-error-content-widget");
    await workbench.clickLens(/run/i, failureWidget, /SH2ADD/);
    const [messageBounds, checkLineBounds] = await Promise.all([
      failureWidget.boundingBox(),
      workbench.getEditorLines().getByText("SH2ADD").boundingBox(),
    ]);
    assert.ok(
      messageBounds &&
        checkLineBounds &&
        Math.abs(messageBounds.y - checkLineBounds.y) < checkLineBounds.height / 2,
      "expected the failure message on the SH2ADD line",
    );
    await workbench.runCommand("MIR: Update CHECK Lines");
    await waitForText(workbench.getEditorLines(), /CHECK-NEXT: \[\[SH3ADD/);
    await workbench.runCommand("MIR: Update CHECK Lines");
    await waitForText(workbench.notifications, /The CHECK lines are up to date/);
    await workbench.runCommand("MIR: Run Test");
    await workbench.findVisible(".glyph-margin-widgets .codicon-testing-passed-icon").waitFor();
  });

  it("shows a function's output beside its checks, and updates a .ll test from the panel", async () => {
    const { workbench } = session;
    await workbench.goToPosition("scale.ll", 1);
    await workbench.runCommand("MIR: Run Test");
    await workbench.findVisible(".test-error-content-widget").waitFor();
    await workbench.runCommand("Test: Peek Output");
    await waitForText(workbench.diffLines, /scale:\s+mulw/);
    await waitForText(workbench.diffLines, /sh3add a0, a0, a1\s+ret/);
    await workbench.runCommand("Testing: Focus on Test Explorer View");
    await workbench.getSidebarRow("scale.ll").click({ button: "right" });
    await workbench.selectMenuItem("Update CHECK Lines");
    await waitForText(workbench.getEditorLines().first(), /ZBA-NEXT: +sh3add/);
  });

  it("reports a pass and the reason for a skip, and invalidates a result after an edit", async () => {
    const { workbench, server } = session;
    await workbench.goToPosition("add.mir", 1);
    await workbench.clickLens(/Run test/, workbench.notifications, /add\.mir passed/);
    await workbench.goToPosition("add.mir", 12);
    await workbench.pressKeys("Control+Enter");
    await workbench.waitForOutdatedResult("add.mir");
    server.writeFile("Inputs/skipped.mir", `# REQUIRES: system-windows\n${server.readFile("add.mir")}`);
    await workbench.goToPosition("Inputs/skipped.mir", 1);
    await workbench.clickLens(
      /Run test/,
      workbench.notifications,
      /skipped\.mir was skipped: .*system-windows/,
    );
  });

  it("runs every test from the Testing panel, and follows a renamed directory", async () => {
    const { workbench, server } = session;
    server.writeFile("old-directory/nested.mir", server.readFile("add.mir"));
    await workbench.runCommand("Testing: Focus on Test Explorer View");
    await waitForText(workbench.sidebar, /old-directory/, () => workbench.runCommand("Test: Refresh Tests"));
    fs.renameSync(
      path.join(server.workspaceDirectory, "old-directory"),
      path.join(server.workspaceDirectory, "new-directory"),
    );
    await waitForText(workbench.sidebar, /^(?![^]*old-directory)[^]*new-directory/);
    await workbench.runCommand("Test: Run All Tests");
    await waitForText(workbench.findVisible(".test-explorer .result-summary"), /6\/10/);
    await workbench.findVisible(".test-explorer [aria-label^='failing.mir (Failed)']").waitFor();
  });

  it("simplifies a file", async () => {
    const { workbench } = session;
    await workbench.goToPosition("loop.mir", 38);
    await waitForText(workbench.getEditorLines(), /exposesReturnsTwice/);
    await workbench.runCommand("MIR: Simplify File");
    await waitUntil(async () =>
      assert.doesNotMatch(await workbench.getEditorLines().innerText(), /exposesReturnsTwice/),
    );
    await workbench.runCommand("Notifications: Clear All Notifications");
    await workbench.runCommand("MIR: Simplify File");
    await waitForText(workbench.notifications, /There is nothing to simplify/);
  });

  it("generates a test for a pass", async () => {
    const { workbench } = session;
    await workbench.goToPosition("square.ll", 3);
    await workbench.runCommand("MIR: Make a Test from This Function");
    await workbench.pickItem("regallocfast");
    await waitForText(workbench.getEditorLines(), /# RUN: llc .*regallocfast/);
    await workbench.pressKeys("Control+S");
    await waitUntil(() => assert.match(session.server.readFile("regallocfast-square.mir"), /# RUN: llc/));
  });
}
