import assert from "node:assert/strict";
import { it } from "node:test";
import type { Session } from "../support/session.ts";
import { waitForText, waitUntil } from "../support/workbench.ts";

export function registerGraphTests(session: Session): void {
  it("draws the control flow, linked in both directions", async () => {
    const { workbench } = session;
    await workbench.goToPosition("loop.mir", 17);
    await workbench.runCommand("MIR: Show Control-Flow Graph");
    await waitForText(workbench.webview.locator("#status"), /^sum\(\) · loop\.mir$/);
    await workbench.webview.locator(".node.selected", { hasText: /^\s*bb\.1/ }).waitFor();
    assert.equal(await workbench.webview.locator(".node").count(), 4);
    assert.equal(await workbench.webview.locator(".edge").count(), 4);
    const selectedNode = workbench.webview.locator(".node.selected");
    const [nodeBounds, outlineBounds] = await Promise.all([
      selectedNode.boundingBox(),
      selectedNode.locator("polygon").boundingBox(),
    ]);
    assert.equal(nodeBounds?.width, outlineBounds?.width, "the node's text overflows its outline");
    await workbench.webview.locator(".node", { hasText: /^\s*bb\.3/ }).click();
    await waitForText(workbench.cursorStatus, /Ln 28,/);
    await workbench.goToPosition("loop.mir", 38);
    await waitForText(workbench.webview.locator("#status"), /^nothing/);
  });

  it("does not interpret markup from a file", async () => {
    const { workbench } = session;
    await workbench.goToPosition("markup.mir", 7, 18);
    await workbench.runCommand("MIR: Show Control-Flow Graph");
    await waitForText(workbench.webview.locator("#status"), /^<img src=x>\[a\]\(command:b\)\(\)/);
    await workbench.webview.locator(".node").waitFor();
    assert.equal(await workbench.webview.locator("img, b, a").count(), 0);
    await workbench.waitForHover(/&"<b>bold<\/b>"/);
  });

  it("pans without moving the cursor, and zooms around the pointer within bounds", async () => {
    const { workbench } = session;
    const { mouse, keyboard } = workbench.page;
    await workbench.goToPosition("loop.mir", 17);
    await workbench.runCommand("MIR: Show Control-Flow Graph");
    const getBounds = async () => {
      const bounds = await workbench.webview.locator(".node", { hasText: /^\s*bb\.0/ }).boundingBox();
      assert.ok(bounds);
      return { width: bounds.width, x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 };
    };
    await workbench.webview.locator(".node.selected").waitFor();
    const start = await getBounds();
    await mouse.move(start.x, start.y);
    await mouse.down();
    await mouse.move(start.x + 30, start.y + 60, { steps: 4 });
    await mouse.up();
    await waitUntil(async () => assert.ok(Math.abs((await getBounds()).y - start.y - 60) < 2));

    await keyboard.down("Control");
    await mouse.wheel(0, 5000);
    await keyboard.up("Control");
    await waitUntil(async () => assert.ok((await getBounds()).width < start.width * 0.9));
    const end = await getBounds();
    assert.ok(end.width > start.width / 4, `the block is only ${end.width} pixels wide`);
    assert.ok(
      Math.hypot(end.x - start.x - 30, end.y - start.y - 60) < 3,
      "the block moved from under the pointer",
    );
    assert.match((await workbench.webview.locator(".node.selected").textContent()) ?? "", /^\s*bb\.1/);
  });

  it("keeps the last graph, with the error, while the function has no body", async () => {
    const { workbench } = session;
    await workbench.goToPosition("loop.mir", 5, 5);
    await workbench.runCommand("MIR: Show Control-Flow Graph");
    await waitForText(workbench.webview.locator("#status"), /^sum/);
    await workbench.pressKeys("Delete");
    await waitForText(workbench.webview.locator("#problem"), /^Outdated: line \d+: /);
    assert.equal(await workbench.webview.locator(".outdated .node").count(), 4);
    await workbench.typeText(":");
    await workbench.webview.locator("#problem").waitFor({ state: "hidden" });
  });
}
