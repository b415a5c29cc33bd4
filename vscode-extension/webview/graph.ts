// Draws the control-flow graph inside its webview.

import { instance } from "@viz-js/viz";
import type { WebviewMessage, HostMessage } from "../src/views/graphMessages";
import { Viewport } from "./viewport";

declare function acquireVsCodeApi(): { postMessage(message: WebviewMessage): void };

/** Layout of a larger graph can take minutes, and cannot be cancelled. */
const maxAutoRenderBlockCount = 300;

function getElement(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The webview has no element with the ID ${id}.`);
  return element;
}

const host = acquireVsCodeApi();
const graphviz = instance();
const [problemLabel, statusLabel, drawAnywayButton, canvas] = [
  getElement("problem"),
  getElement("status"),
  getElement("draw-anyway"),
  getElement("canvas"),
];
const viewport = new Viewport(canvas);
let renderedGraph = { title: "", dot: "" };
let selectedBlockId: string | undefined;

function getBlockElements(): SVGGElement[] {
  return [...canvas.querySelectorAll<SVGGElement>(".node")];
}

function showSelection(): void {
  for (const block of getBlockElements()) {
    if (block.classList.toggle("selected", block.id === selectedBlockId)) viewport.reveal(block);
  }
}

async function renderGraph(title: string, dot: string): Promise<void> {
  const viz = await graphviz;
  if (dot === renderedGraph.dot) return;
  viewport.show(
    dot ? viz.renderSVGElement(dot, { edgeAttributes: { fontname: "Courier" } }) : undefined,
    title !== renderedGraph.title,
  );
  renderedGraph = { title, dot };
  // Title elements would show Graphviz's node IDs as tooltips.
  for (const element of canvas.querySelectorAll("title")) element.remove();
  for (const block of getBlockElements()) {
    const revealBlock = () => host.postMessage({ kind: "reveal", blockId: block.id });
    block.tabIndex = 0;
    block.onclick = revealBlock;
    block.onkeyup = () => viewport.reveal(block); // Tab has moved the focus here.
    block.onkeydown = (event) => {
      if (event.key === "Enter") revealBlock();
    };
  }
  showSelection();
}

function tryRenderGraph(title: string, dot: string): void {
  renderGraph(title, dot).catch(
    (error: unknown) => (statusLabel.textContent = `Graphviz failed: ${String(error)}`),
  );
}

window.addEventListener("message", ({ data: message }: MessageEvent<HostMessage>) => {
  if (message.kind === "select") {
    if (message.blockId === selectedBlockId) return;
    selectedBlockId = message.blockId;
    showSelection();
    return;
  }
  const { title, dot, blockCount, problem, isOutdated } = message;
  const needsConfirmation = blockCount > maxAutoRenderBlockCount && dot !== renderedGraph.dot;
  problemLabel.textContent = problem ?? "";
  problemLabel.hidden = !problem;
  canvas.classList.toggle("outdated", isOutdated);
  statusLabel.textContent = needsConfirmation
    ? `${title} has ${blockCount} blocks, which may take long to draw.`
    : title;
  drawAnywayButton.hidden = !needsConfirmation;
  drawAnywayButton.onclick = () => {
    drawAnywayButton.hidden = true;
    statusLabel.textContent = title;
    tryRenderGraph(title, dot);
  };
  tryRenderGraph(title, needsConfirmation ? "" : dot);
});

getElement("zoom-out").onclick = () => viewport.zoom(0.8);
getElement("zoom-in").onclick = () => viewport.zoom(1.25);
getElement("fit").onclick = () => viewport.fit();
host.postMessage({ kind: "ready" });
