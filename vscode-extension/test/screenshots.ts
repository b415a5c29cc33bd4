// Regenerates the screenshots in docs/images/, on clang's output and on the examples.
// MIRLS_THEME and MIRLS_IMAGES select another theme and output directory, for a review.
// With MIRLS_CHECKOUT, the `llvm` directory of LLVM's source, Why also shows patterns and files.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CodeServer, repositoryDirectory } from "./support/codeServer.ts";
import { waitForText, Workbench } from "./support/workbench.ts";

const outputDirectory = process.env.MIRLS_IMAGES ?? path.join(repositoryDirectory, "docs/images");
const viewport = { width: 1400, height: 660 };
const titleBarHeight = 35;

const server = new CodeServer({ "workbench.colorTheme": process.env.MIRLS_THEME ?? "Dark Modern" });

async function captureScreenshot(workbench: Workbench, name: string, width = viewport.width): Promise<void> {
  await workbench.page.mouse.move(0, 0);
  await sleep(2000); // Inlay hints and code lenses render last.
  await workbench.page.screenshot({
    path: path.join(outputDirectory, `${name}.png`),
    clip: {
      x: 0,
      y: titleBarHeight,
      width,
      height: (workbench.page.viewportSize()?.height ?? 0) - titleBarHeight,
    },
  });
  await workbench.reset();
}

/** Moves the cursor to the first occurrence of `text` in `file`. */
async function goToText(workbench: Workbench, file: string, text: string): Promise<void> {
  const lines = server.readFile(file).split(text)[0]?.split("\n") ?? [];
  await workbench.goToPosition(file, lines.length, (lines.at(-1)?.length ?? 0) + 1);
}

async function widenSidebar(workbench: Workbench, width: number): Promise<void> {
  const bounds = await workbench.sidebar.boundingBox();
  if (!bounds) throw new Error("The side bar is hidden.");
  const { mouse } = workbench.page;
  await mouse.move(bounds.x + bounds.width, viewport.height / 2);
  await mouse.down();
  await mouse.move(bounds.x + width, viewport.height / 2, { steps: 2 });
  await mouse.up();
  await mouse.move(0, 0);
}

async function captureAllScreenshots(workbench: Workbench): Promise<void> {
  await workbench.page.setViewportSize(viewport);
  await widenSidebar(workbench, 360);
  await workbench.reset();

  await goToText(workbench, "work.ll", "udiv");
  await workbench.waitForHover(/SelectionDAG/);
  await captureScreenshot(workbench, "hover", 1000);

  await goToText(workbench, "mistakes.mir", "%17");
  await workbench.runCommand("View: Toggle Problems");
  await waitForText(workbench.findVisible(".panel"), /CHECK-NXET/);
  await goToText(workbench, "mistakes.mir", "%17");
  await workbench.waitForCodeActions(/Change the class/);
  await captureScreenshot(workbench, "errors", 1000);

  await goToText(workbench, "work.ll", "udiv");
  await workbench.runCommand("MIR: Show Expansion");
  await workbench.waitForHighlight(1, /umulh/);
  await captureScreenshot(workbench, "expansion");

  await goToText(workbench, "work.mir", "BL @sink");
  await workbench.runCommand("MIR: Show Control-Flow Graph");
  await workbench.webview.locator(".node.selected").waitFor();
  await captureScreenshot(workbench, "control-flow");

  await goToText(workbench, "work.mir", "MOVi64imm");
  await workbench.runCommand("MIR: Show Pipeline");
  await workbench.openPipelineStep("work.mir", "aarch64-expand-pseudo");
  await workbench.waitForHighlight(1, /MOVK/);
  await workbench.getSidebarRow("aarch64-expand-pseudo").waitFor();
  await captureScreenshot(workbench, "pipeline");

  await workbench.page.setViewportSize({ ...viewport, height: 820 });
  await goToText(workbench, "riscv.mir", "G_ADD %4");
  await workbench.runCommand("MIR: Why Is This Here?");
  await workbench.getPane("Why").getByText("instruction-select").click();
  await workbench.waitForHighlight(1, /SH3ADD/);
  await workbench.getPane("Why").locator(".selected .monaco-tl-twistie").click();
  await captureScreenshot(workbench, "why");
  await workbench.page.setViewportSize(viewport);

  await goToText(workbench, "scale.ll", "shl");
  await workbench.runCommand("MIR: Compare with Another LLVM or Other Flags");
  await workbench.pickItem("Other llc flags…");
  await workbench.submitInput(/flags to add/, "-mattr=-zba");
  await waitForText(workbench.diffLines, /slli/);
  await captureScreenshot(workbench, "compare");

  await goToText(workbench, "cannot-select.ll", "call");
  await workbench.runCommand("MIR: Reduce the Failure to a Test");
  await waitForText(workbench.getEditorLines(), /CHECK/);
  await workbench.findVisible(".tab").getByText("cannot-select.ll").click();
  await workbench.runCommand("View: Move Editor into Next Group");
  await captureScreenshot(workbench, "reduce");
}

async function main(): Promise<void> {
  server.copyFromRepository("examples", ".");
  server.copyFromRepository("tests/faults/work.c", "work.c");
  const script = `clang-22 -O2 -g --target=aarch64-linux-gnu -S -emit-llvm work.c &&
    llc-22 -stop-after=finalize-isel -simplify-mir work.ll -o work.mir`;
  execFileSync("sh", ["-c", script], { cwd: server.workspaceDirectory });
  if (process.env.MIRLS_CHECKOUT)
    fs.symlinkSync(process.env.MIRLS_CHECKOUT, path.join(server.workspaceDirectory, "llvm"));
  try {
    const workbench = await Workbench.open(await server.start({ trusted: true }), server.workspaceDirectory);
    await captureAllScreenshots(workbench).finally(() => workbench.close());
  } finally {
    await server.stop();
  }
}

void main();
