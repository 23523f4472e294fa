// Shows the HTML that Python wrote, and tells Python what the user does with it.

// A drag or a playing stream could send faster than Python answers, so only its latest message waits.
class Line {
  constructor(model, root) {
    this.model = model;
    this.root = root;
    this.awaited = null;
    this.waiting = null;
  }

  send(action, value, buffers) {
    this.flush();
    this.awaited = Math.random().toString(36);
    this.root.setAttribute("aria-busy", "true");
    this.impatience ??= setTimeout(() => this.root.classList.add("dtw-waiting"), 2500);
    this.model.send({ action, value: value ?? null, token: this.awaited }, undefined, buffers);
  }

  sendLatest(action, value) {
    if (this.awaited) this.waiting = [action, value];
    else this.send(action, value);
  }

  flush() {
    const waiting = this.waiting;
    this.waiting = null;
    if (waiting) this.send(...waiting);
  }

  answered(token) {
    if (token !== this.awaited) return;
    clearTimeout(this.impatience);
    this.awaited = this.impatience = null;
    this.root.setAttribute("aria-busy", "false");
    this.root.classList.remove("dtw-waiting");
    this.flush();
  }
}

function keyOf(element) {
  const { key, action, value, zoom } = element.dataset ?? {};
  return key ?? zoom ?? (action && `${action} ${value}`);
}

function paint(root, html, isDragging) {
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  const key = focused && keyOf(focused);
  const wasOnNode = focused?.matches(".dtw-canvas g");
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(root, template.content, isDragging);
  if (!key) return;
  const controls = [...root.querySelectorAll("[data-key], [data-action], [data-zoom]")];
  const successor = wasOnNode ? root.querySelector(SELECTED_NODE) : controls.find((control) => keyOf(control) === key);
  successor?.focus({ preventScroll: true });
}

function listenToPointer(root, line, viewport) {
  root.addEventListener("click", (event) => {
    const control = event.target.closest("button, g[data-action]");
    if (!control || control.ariaDisabled === "true" || (viewport.wasPanned && control.matches("g"))) return;
    const { action, value, zoom, copy } = control.dataset;
    if (zoom) viewport.zoom(zoom);
    else if (copy !== undefined) copyText(root.querySelector("pre"), control);
    else line.send(action === "select" && event.detail === 2 ? "fold" : action, value);
  });
  root.addEventListener("pointerdown", (down) => {
    const chart = down.target.closest("[data-drag]");
    if (!chart || down.button !== 0) return;
    const drag = ({ clientX, clientY }) => {
      const [left, right] = chart.dataset.drag.split(" ").map(Number);
      const { x } = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM().inverse());
      const [low, high] = [Number(chart.ariaValueMin), Number(chart.ariaValueMax)];
      line.sendLatest("drag", low + ((x - left) / (right - left)) * (high - low));
    };
    drag(down);
    whileHeld(drag);
  });
}

function copyText(source, button) {
  getSelection().selectAllChildren(source); // still there for Ctrl+C where the page may not use the clipboard
  navigator.clipboard?.writeText(source.textContent).then(() => (button.textContent = "Copied"));
}

// A field that is one of several for the same action says which, in its data-value.
function entryOf(field) {
  const entered = field.type === "checkbox" ? field.checked : field.value;
  return field.dataset.value === undefined ? entered : [field.dataset.value, entered];
}

function listenToFields(root, line) {
  root.addEventListener("input", ({ target }) => {
    if (target.type === "range") line.sendLatest(target.dataset.action, entryOf(target));
  });
  root.addEventListener("change", async ({ target }) => {
    const { action, most } = target.dataset;
    if (!action || target.type === "range") return;
    if (target.type === "file") {
      const [file] = target.files;
      if (file?.size > Number(most)) line.send("too_large", file.size);
      else if (file) line.send(action, file.name, [await file.arrayBuffer()]);
      target.value = "";
      return;
    }
    line.send(action, entryOf(target));
  });
}

const NUDGES = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -1e9, End: 1e9 };

function onKey(event, root, line) {
  const { target, key } = event;
  if (!root.contains(target)) return;
  const command = event.ctrlKey || event.metaKey;
  const history = command && target.type !== "text" && { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  // JupyterLab would take plain keys for its own shortcuts. Saving and running cells stay with it.
  const isOurs = Boolean(history) || !(command || event.altKey || key === "Escape" || (key === "Enter" && event.shiftKey));
  target.toggleAttribute("data-lm-suppress-shortcuts", isOurs);
  if (!isOurs) return;
  if (history && root.querySelector(`[data-action=${history}]`)) line.send(history);
  else if (target.matches("[data-drag]") && key in NUDGES) line.send("nudge", NUDGES[key]);
  else if (target.type === "text" && key === "Enter") {
    // JupyterLab cancels the Enter that would commit the field, but leaving the field commits it too.
    target.blur();
    target.focus();
  } else if (target.matches("g") && key.startsWith("Arrow")) line.send("move", key);
  else if (target.matches("g") && (key === "Enter" || key === " ")) {
    line.send(target.dataset.action === "select" ? "fold" : target.dataset.action, target.dataset.value);
  } else return;
  event.preventDefault();
  event.stopPropagation();
}

export default {
  render({ model, el }) {
    const root = Object.assign(document.createElement("div"), { className: "dtw mathjax_ignore", role: "group" });
    el.append(root);
    const line = new Line(model, root);
    const viewport = new Viewport(root);
    let timer;

    function show() {
      const { html, title, token } = model.get("_page");
      root.ariaLabel = title;
      line.answered(token);
      paint(root, html, Boolean(line.awaited));
      viewport.update();
      // The page asks for the next step only once it has shown the last, so steps never pile up.
      clearTimeout(timer);
      const pause = root.querySelector("[data-tick]")?.dataset.tick;
      if (pause && !line.awaited) timer = setTimeout(() => line.send("tick"), Number(pause));
    }

    const keys = (event) => onKey(event, root, line);
    window.addEventListener("keydown", keys, true);
    listenToPointer(root, line, viewport);
    listenToFields(root, line);
    model.on("change:_page", show);
    root.setAttribute("aria-busy", "false");
    show();
    return () => {
      window.removeEventListener("keydown", keys, true);
      model.off("change:_page", show);
      viewport.sizes.disconnect();
      clearTimeout(timer);
    };
  },
};
