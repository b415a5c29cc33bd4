import assert from "node:assert/strict";
import { it } from "node:test";
import type { Session } from "../support/session.ts";
import { getText, waitForText, waitUntil } from "../support/workbench.ts";

const instructionsTest = `# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s | FileCheck %s
---
name: f
body: |
  bb.0:
    %2:gpr64sp = COPY $x0
    %20:gpr64sp = COPY $x1
    %3:gpr64sp = COPY $x2
`;

export function registerEditingTests(session: Session): void {
  const getSuggestions = () => session.workbench.findVisible(".suggest-widget");

  /** Opens `instructionsTest`, with the cursor on a new line after `line`. */
  async function openAfterLine(line: number): Promise<void> {
    session.server.writeFile("Inputs/typing.mir", instructionsTest);
    await session.workbench.goToPosition("Inputs/typing.mir", line);
    await session.workbench.pressKeys("Control+Enter");
  }

  it("fills an opcode's placeholders with Tab, under signature help", async () => {
    const { workbench } = session;
    await openAfterLine(8);
    await workbench.typeText("SUBSXri");
    await waitForText(getSuggestions(), /^SUBSXri/);
    await workbench.pressKeys("Enter");
    await waitForText(workbench.findVisible(".parameter-hints-widget"), /SUBSXri use1:gpr64sp/);
    await workbench.pressKeys("Tab");
    await workbench.typeText("%");
    await waitForText(getSuggestions(), /%20/);
    assert.doesNotMatch(await getText(getSuggestions()), /%s/);
    await workbench.typeText("2");
    await waitUntil(async () => assert.match(await getText(getSuggestions().locator(".focused")), /^%2\b/));
    await workbench.pressKeys("Tab", "5", "Tab", "0");
    await waitForText(workbench.getEditorLines(), /SUBSXri %2\S*, 5, 0, implicit-def/);
  });

  it("breaks the line on Enter after a complete register, and outdents a block label", async () => {
    const { workbench } = session;
    await openAfterLine(8);
    await workbench.typeText("$x0 = COPY %");
    await waitForText(getSuggestions(), /%3/);
    await workbench.typeText("3");
    await getSuggestions().waitFor({ state: "hidden" });
    await workbench.typeText("\nbb.1:");
    await waitForText(workbench.cursorStatus, /Ln 10, Col 8\b/);
  });

  it("opens completion in keys, CHECK lines and RUN lines", async () => {
    const { workbench } = session;
    for (const [line, text, expected] of [
      [3, "lega", /legalized/],
      [8, "; CHECK-N", /CHECK-NEXT:/],
      [1, "# RUN: llc -verify-m", /-verify-machineinstrs/],
    ] as const) {
      await openAfterLine(line);
      await workbench.typeText(text);
      await waitForText(getSuggestions(), expected);
      await workbench.reset();
    }
  });

  it("shows and hides liveness in a function", async () => {
    const { workbench } = session;
    await workbench.goToPosition("loop.mir", 17);
    await workbench.runCommand("MIR: Toggle Liveness in This Function");
    await waitForText(workbench.getEditorLines(), /%done\(s1\)\s\/\* last use/);
    await workbench.clickLens(/Hide liveness/, workbench.getEditorLines(), /^(?![^]*last use)/);
  });
}
