// Zoom and pan for the tree. The canvas simply scrolls, which keyboards and touch screens already know how to do.

const SMALLEST_READABLE = 0.78;
const TALLEST_STAGE = 470; // with the toolbar, this still fits a small laptop's screen
const NARROW = 620;
const LARGEST_FIT = 1.2;
const SELECTED_NODE = ".dtw-canvas [aria-pressed=true]";

class Viewport {
  constructor(root) {
    this.root = root;
    this.chosen = null; // a scale, "fit", or null to fit as long as the text stays readable
    this.scale = 1;
    this.stage = 0;
    this.sizes = new ResizeObserver(() => this.onResize());
    this.sizes.observe(root);
    root.addEventListener("pointerdown", (event) => this.startPan(event));
    root.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
  }

  get canvas() {
    return this.root.querySelector(".dtw-canvas");
  }

  // Measuring forces a layout, so it is done only when the canvas changes size.
  onResize() {
    this.root.classList.toggle("dtw-stacked", this.root.offsetWidth < NARROW);
    this.room = this.canvas?.offsetWidth ? [this.canvas.offsetWidth - 6, this.canvas.offsetHeight - 6] : null;
    this.update();
  }

  update() {
    const canvas = this.canvas;
    if (!canvas) return;
    if (canvas !== this.watched) this.sizes.observe((this.watched = canvas));
    const svg = canvas.firstElementChild;
    const { width, height } = svg.viewBox.baseVal;
    // The stage only ever grows, so that what is below it doesn't jump up and down.
    this.stage = Math.max(this.stage, Math.min(height * SMALLEST_READABLE + 36, TALLEST_STAGE));
    const stage = canvas.closest(".dtw-stage");
    stage.style.minHeight = stage.matches(".dtw-low") ? "" : `${this.stage}px`;
    if (!this.room) return;
    const fit = Math.min(this.room[0] / width, this.room[1] / height, LARGEST_FIT);
    this.scale = this.chosen === "fit" ? fit : (this.chosen ?? Math.max(fit, SMALLEST_READABLE));
    Object.assign(svg.style, { width: `${width * this.scale}px`, height: `${height * this.scale}px` });

    const selected = this.root.querySelector(SELECTED_NODE);
    const sight = `${selected?.dataset.value} ${width} ${height}`;
    if (selected && sight !== this.sight && this.scale > fit) this.reveal(selected);
    this.sight = sight;
  }

  reveal(node) {
    const frame = this.canvas.getBoundingClientRect();
    const box = node.getBoundingClientRect();
    if (box.left < frame.left || box.right > frame.right) {
      this.canvas.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
    }
    // Leave room below for the node's children.
    if (box.top < frame.top || box.bottom + box.height > frame.bottom) this.canvas.scrollTop += box.top - frame.top - 40;
  }

  zoom(how) {
    if (how === "fit") {
      this.chosen = "fit";
      this.update();
    } else {
      this.zoomBy(how === "in" ? 1.25 : 0.8, this.canvas.clientWidth / 2, this.canvas.clientHeight / 2);
    }
  }

  zoomBy(factor, x, y) {
    const { canvas, scale } = this;
    const [left, top] = [canvas.scrollLeft + x, canvas.scrollTop + y];
    this.chosen = Math.min(Math.max(scale * factor, 0.05), 4);
    this.update();
    canvas.scrollTo((left * this.scale) / scale - x, (top * this.scale) / scale - y);
  }

  onWheel(event) {
    if (!event.ctrlKey || !event.target.closest(".dtw-canvas")) return;
    event.preventDefault();
    const frame = this.canvas.getBoundingClientRect();
    this.zoomBy(Math.exp(-event.deltaY / 300), event.clientX - frame.left, event.clientY - frame.top);
  }

  startPan(down) {
    const canvas = this.canvas;
    this.wasPanned = false;
    if (down.pointerType !== "mouse" || down.button !== 0 || !down.target.closest(".dtw-canvas svg")) return;
    const [left, top] = [canvas.scrollLeft + down.clientX, canvas.scrollTop + down.clientY];
    whileHeld((move) => {
      this.wasPanned ||= Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) > 6;
      if (this.wasPanned) canvas.scrollTo(left - move.clientX, top - move.clientY);
    });
  }
}

function whileHeld(onMove) {
  const held = new AbortController();
  const options = { signal: held.signal };
  window.addEventListener("pointermove", onMove, options);
  for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, () => held.abort(), options);
}
