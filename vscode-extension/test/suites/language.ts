import assert from "node:assert/strict";
import { it } from "node:test";
import type { Session } from "../support/session.ts";
import { waitUntil, waitForText } from "../support/workbench.ts";

export function registerLanguageTests(session: Session): void {
  it("underlines an error, and fixes it", async () => {
    const { workbench } = session;
    await workbench.goToPosition("typo.mir", 8, 20);
    await workbench.findVisible(".squiggly-error").waitFor();
    await workbench.waitForHover(/did you mean '\$x10'/);
    await workbench.waitForCodeActions(/\$x10/);
    await workbench.pressKeys("Enter");
    await waitForText(workbench.getEditorLines(), /COPY \$x10/);
    await workbench.findVisible(".squiggly-error").waitFor({ state: "detached" });
  });

  it("shows an instruction's expansion on hover", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 18, 22);
    await workbench.waitForHover(/SH3ADD %2, %0/);
    const tokens = await workbench.findVisible(".monaco-hover .monaco-tokenized-source span").all();
    const tokenClasses = await Promise.all(tokens.map((token) => token.getAttribute("class")));
    assert.ok(new Set(tokenClasses).size > 2, "expected more than 2 token classes in the hover");
  });

  it("shows each selector's output for IR on hover", async () => {
    await session.workbench.goToPosition("square.ll", 3, 15);
    await session.workbench.waitForHover(/MADDWrrr/);
  });

  it("shows the assembly of all three selectors without scrolling", async () => {
    const { workbench, server } = session;
    const body = "define i32 @f(i32 %x) {\n  %q = sdiv i32 %x, 7\n  ret i32 %q\n}\n";
    server.writeFile("Inputs/divide.ll", `target triple = "aarch64"\n${body}`);
    await workbench.goToPosition("Inputs/divide.ll", 3, 9);
    await workbench.waitForHover(/^Assembly\s+GlobalISel +\| FastISel +\| SelectionDAG\n[^]*sdiv w0/);
    const hover = workbench.findVisible(".monaco-hover");
    const [hoverBounds, tableBounds] = await Promise.all([
      hover.boundingBox(),
      hover.locator(".monaco-tokenized-source").first().boundingBox(),
    ]);
    assert.ok(
      hoverBounds && tableBounds && tableBounds.y + tableBounds.height <= hoverBounds.y + hoverBounds.height,
    );
  });

  it("keeps the chosen RUN line when another is inserted above it", async () => {
    const { workbench } = session;
    await workbench.goToPosition("scale.ll", 1);
    await workbench.status.click();
    await workbench.pickItem("RUN 2");
    await waitForText(workbench.status, /RUN 2/);
    await workbench.goToPosition("scale.ll", 1);
    await workbench.pressKeys("Home");
    await workbench.page.keyboard.insertText("; RUN: llc -mtriple=aarch64 < %s\n");
    await waitForText(workbench.status, /riscv64 · RUN 3/);
    await workbench.status.click();
    await waitForText(workbench.quickPick, /RUN 3\s*current · MEDIUM · riscv64 \+zba -code-model=medium/);
    await workbench.pickItem("All RUN lines");
  });

  it("lists references", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 13, 6);
    await waitForText(workbench.findVisible(".peekview-title"), /References \(3\)/, () =>
      workbench.pressKeys("Shift+F12"),
    );
  });

  it("renames a register", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 15, 6);
    await workbench.pressKeys("F2");
    await workbench.findVisible(".rename-input").fill("sum");
    await workbench.pressKeys("Enter");
    await waitForText(workbench.getEditorLines(), /G_SHL %sum/);
    await waitForText(workbench.getEditorLines(), /%sum:gprb\(s64\) = G_ADD/);
  });

  it("comments with ; in a body and # outside", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 20);
    await workbench.pressKeys("Control+/");
    await waitForText(workbench.getEditorLines(), / {4}; PseudoRET/);
    await workbench.goToPosition("add.mir", 5);
    await workbench.pressKeys("Control+/");
    await waitForText(workbench.getEditorLines(), /# legalized/);
  });

  it("includes a register's sigil in word selection", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 13, 27);
    await workbench.pressKeys("Control+D");
    await waitForText(workbench.findVisible("[id='status.editor.selection']"), /\(4 selected\)/);
  });

  it("shows the target and the LLVM version, and selects a RUN line", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 18, 22);
    await waitForText(workbench.status, /riscv64 · LLVM \d+/);
    await workbench.status.click();
    await workbench.pickItem("RUN 2");
    await waitForText(workbench.status, /riscv64 · RUN 2 · LLVM/);
    await workbench.goToPosition("add.mir", 17, 22);
    await workbench.waitForHover(/SLLI/);
    await workbench.status.click();
    await workbench.pickItem("All RUN lines");
  });

  it("restarts the server, and logs the bundled executable's path", async () => {
    const { workbench } = session;
    await workbench.goToPosition("add.mir", 18, 22);
    await workbench.runCommand("MIR: Restart Server");
    await workbench.waitForHover(/SH3ADD/);
    await workbench.runCommand("MIR: Show Log");
    await waitUntil(async () =>
      assert.equal(
        await workbench
          .findVisible(".panel .view-line")
          .getByText(/server\/mirls/)
          .count(),
        2,
      ),
    );
  });
}
