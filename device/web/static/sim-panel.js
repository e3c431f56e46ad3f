// One screen with its five buttons.
import { el, icon } from "./dom.js";
import WORDS from "./words.js";

const BUTTONS = { back: ["rotate-left", "Esc"], prev: ["caret-left", "←"], next: ["caret-right", "→"], ok: ["check", "Enter"], peek: ["eye", WORDS["space-key"]] };
const CLICK = 350; // a shorter press on peek leaves it held, since a mouse has only one finger

export class Panel {
  constructor(number, label, send) {
    Object.assign(this, { number, send, down: new Set(), pressed: new Map(), state: {} });
    this.canvas = el("canvas", { width: 128, height: 64, "aria-hidden": "true" });
    this.buttons = Object.fromEntries(Object.keys(BUTTONS).map((name) => [name, this.button(name)]));
    this.node = el("div.panel", { "data-panel": number, role: "group", "aria-label": label }, this.canvas, el("div.buttons", {}, Object.values(this.buttons)));
  }

  button(name) {
    const up = () => this.release(name);
    return el("button", {
      "data-button": name,
      tabindex: -1,
      onpointerdown: (event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        this.node.focus({ preventScroll: true });
        this.press(name);
      },
      onmousedown: (event) => event.preventDefault(),
      onpointerup: up,
      onpointercancel: up,
      oncontextmenu: (event) => event.preventDefault(),
      onclick: (event) => event.detail || event.pointerType || [this.press(name), up()], // a screen reader's
    }, icon(BUTTONS[name][0]), el("span", {}, WORDS[`${name}-button`]), el("kbd", { "aria-hidden": "true" }, BUTTONS[name][1]));
  }

  press(name) {
    this.pressed.set(name, this.down.has(name) ? -Infinity : performance.now());
    this.set(name, true);
  }

  // In the dark, a short press on peek has a meaning of its own.
  release(name) {
    if (!this.pressed.has(name)) return;
    if (name !== "peek" || this.dark || performance.now() - this.pressed.get(name) > CLICK) this.set(name, false);
    this.pressed.delete(name);
  }

  letGo() {
    this.pressed.clear();
    for (const name of [...this.down]) this.set(name, false);
  }

  set(name, down) {
    if (this.down.has(name) === down) return;
    this.down[down ? "add" : "delete"](name);
    this.buttons[name].classList.toggle("down", down);
    this.sent = this.send({ type: "button", panel: this.number, button: name, down });
  }

  show(state, { asked, dark, done }, own) {
    const before = this.state;
    this.node.hidden = !state;
    if (!state) return;
    Object.assign(this, { state, dark });
    const idle = !state.peeking && done >= this.sent && !this.pressed.has("peek");
    if (idle || (before.secret && !state.secret)) this.set("peek", false);
    this.node.classList.toggle("large", own);
    this.node.classList.toggle("asks", asked.panel === this.number);
    own ? (this.node.tabIndex = 0) : this.node.removeAttribute("tabindex");
    if (state.frame !== before.frame) this.paint(state.frame);
  }

  paint(frame) {
    const pen = this.canvas.getContext("2d");
    const picture = pen.createImageData(128, 64);
    const bytes = frame ? atob(frame) : "";
    for (let at = 0; at < bytes.length; at++) {
      for (let bit = 0; bit < 8; bit++) {
        if ((bytes.charCodeAt(at) >> bit) & 1) picture.data.set([205, 240, 255, 255], 4 * (((at >> 7) * 8 + bit) * 128 + (at & 127)));
      }
    }
    pen.putImageData(picture, 0, 0);
  }
}
