// One screen with its five buttons.
import { el, icon } from "./dom.js";

const ICONS = { back: "rotate-left", prev: "caret-left", next: "caret-right", ok: "check", peek: "eye" };
const CLICK = 350; // a shorter press on peek leaves it held, since a mouse has only one finger

export class Panel {
  constructor(number, send, touched) {
    this.number = number;
    this.send = send;
    this.down = new Set();
    this.state = {};
    this.canvas = el("canvas", { width: 128, height: 64, role: "img", "aria-label": number ? `Pod ${number}'s screen` : "The box's screen" });
    this.buttons = Object.fromEntries(Object.keys(ICONS).map((name) => [name, this.button(name)]));
    this.node = el("div.panel", { "data-panel": number, onpointerdown: () => touched(this) }, this.canvas, el("div.buttons", {}, Object.values(this.buttons)));
  }

  button(name) {
    let since = 0;
    const up = () => {
      const latch = name === "peek" && !this.spoken && performance.now() - since < CLICK;
      if (!latch) this.set(name, false);
    };
    return el("button", {
      "data-button": name,
      "aria-label": `${this.number ? `Pod ${this.number}` : "Box"} ${name}`,
      onpointerdown: (event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        since = this.down.has(name) ? -Infinity : performance.now();
        this.set(name, true);
      },
      onpointerup: up,
      onpointercancel: up,
      oncontextmenu: (event) => event.preventDefault(),
      onclick: (event) => {
        if (event.detail || event.pointerType) return; // only the keyboard's clicks are left
        this.set(name, !this.down.has(name));
        if (name !== "peek") this.set(name, false);
      },
    }, icon(ICONS[name]), el("span", {}, name));
  }

  set(name, down) {
    if (this.down.has(name) === down) return;
    this.down[down ? "add" : "delete"](name);
    this.buttons[name].classList.toggle("down", down);
    this.send({ type: "button", panel: this.number, button: name, down });
  }

  update(state, spoken) {
    const before = this.state;
    this.state = state;
    this.spoken = spoken;
    if ((before.peeking && !state.peeking) || (before.secret && !state.secret)) this.set("peek", false);
    this.node.classList.toggle("asks", state.asks);
    this.node.dataset.secret = state.secret;
    this.node.dataset.peeking = state.peeking;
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
