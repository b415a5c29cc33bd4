const defaultScale = 1;
const minReadableScale = 0.7;
const maxScale = 4;
const marginPx = 12;
/** A shorter movement of the pointer is a click. */
const minDragDistancePx = 4;

function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

/** Displays an SVG element with zooming and panning. */
export class Viewport {
  private svg?: SVGSVGElement;
  private scale = defaultScale;
  /** The position of the graph's top left corner in the container. */
  private offset = { x: 0, y: 0 };
  private lastPointer?: { x: number; y: number };

  constructor(private readonly container: HTMLElement) {
    container.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = container.getBoundingClientRect();
      if (event.ctrlKey || event.metaKey)
        this.zoom(Math.exp(-event.deltaY / 500), event.x - left, event.y - top);
      else this.pan(-event.deltaX, -event.deltaY);
    });
    container.addEventListener("pointerdown", ({ x, y }) => (this.lastPointer = { x, y }));
    container.addEventListener("pointermove", (event) => this.dragTo(event));
    window.addEventListener("resize", () => this.pan(0, 0));
  }

  /** Keeps the scale and the position, unless `resetZoom` is set or the viewport was empty. */
  show(svg: SVGSVGElement | undefined, resetZoom: boolean): void {
    const wasEmpty = !this.svg;
    this.svg = svg;
    this.container.replaceChildren(svg ?? "");
    if (resetZoom || wasEmpty) this.alignTop(Math.max(this.computeFitScale(), minReadableScale));
    else this.pan(0, 0);
  }

  fit(): void {
    this.alignTop(this.computeFitScale());
  }

  /** Scales by `factor` around the point (`x`, `y`) of the container. */
  zoom(factor: number, x = this.container.clientWidth / 2, y = this.container.clientHeight / 2): void {
    const scale = clamp(this.scale * factor, this.computeFitScale() / 2, maxScale);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.offset.x - x) * growth, (this.offset.y - y) * growth);
  }

  /** Pans as little as is needed to show `element`, or its top left part if it does not fit. */
  reveal(element: Element): void {
    const [inner, outer] = [element.getBoundingClientRect(), this.container.getBoundingClientRect()];
    const computeShift = (start: "left" | "top", end: "right" | "bottom") =>
      Math.max(Math.min(0, outer[end] - marginPx - inner[end]), outer[start] + marginPx - inner[start]);
    this.pan(computeShift("left", "right"), computeShift("top", "bottom"));
  }

  private dragTo({ x, y, buttons, pointerId }: PointerEvent): void {
    if (buttons !== 1 || !this.lastPointer) return;
    const [deltaX, deltaY] = [x - this.lastPointer.x, y - this.lastPointer.y];
    if (!this.container.hasPointerCapture(pointerId) && Math.hypot(deltaX, deltaY) < minDragDistancePx)
      return;
    // The capture also sends the click that ends the drag to the container, and not to a block.
    this.container.setPointerCapture(pointerId);
    this.lastPointer = { x, y };
    this.pan(deltaX, deltaY);
  }

  private getSize(scale: number): { width: number; height: number } {
    const { width = 0, height = 0 } = this.svg?.viewBox.baseVal ?? {};
    return { width: width * scale, height: height * scale };
  }

  private computeFitScale(): number {
    const { width, height } = this.getSize(1);
    const { clientWidth, clientHeight } = this.container;
    return clamp(
      Math.min((clientWidth - 2 * marginPx) / width, (clientHeight - 2 * marginPx) / height),
      0.01,
      defaultScale,
    );
  }

  private alignTop(scale: number): void {
    this.scale = scale;
    this.offset = { x: (this.container.clientWidth - this.getSize(scale).width) / 2, y: marginPx };
    this.pan(0, 0);
  }

  /** Keeps part of the graph in view. */
  private pan(deltaX: number, deltaY: number): void {
    const { width, height } = this.getSize(this.scale);
    const minVisiblePx = 4 * marginPx;
    const x = clamp(this.offset.x + deltaX, minVisiblePx - width, this.container.clientWidth - minVisiblePx);
    const y = clamp(
      this.offset.y + deltaY,
      minVisiblePx - height,
      this.container.clientHeight - minVisiblePx,
    );
    this.offset = { x, y };
    if (this.svg)
      Object.assign(this.svg.style, {
        left: `${x}px`,
        top: `${y}px`,
        width: `${width}px`,
        height: `${height}px`,
      });
  }
}
