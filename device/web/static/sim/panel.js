// One screen with its five buttons.
import { el, icon } from "../shared/dom.js";
import WORDS from "../shared/words.js";

const BUTTONS = [
  { name: "back", picture: "rotate-left", label: WORDS["back-button"], key: "Esc" },
  { name: "prev", picture: "caret-left", label: WORDS["prev-button"], key: "←" },
  { name: "next", picture: "caret-right", label: WORDS["next-button"], key: "→" },
  { name: "ok", picture: "check", label: WORDS["ok-button"], key: "Enter" },
  { name: "peek", picture: "eye", label: WORDS["peek-button"], key: WORDS["space-key"] },
];
const CLICK = 350; // a shorter press on peek leaves it held, since a mouse has only one finger
const [WIDTH, HEIGHT] = [128, 64];
const LIT = [205, 240, 255, 255];

export class Panel {
  /** @type {Set<string>} as the table has been told */
  down = new Set();
  /** @type {Map<string, number>} what a finger or a key is on, and since when */
  pressed = new Map();
  /** @type {Protocol.SimPanel | undefined} */
  state;
  dark = false;
  lastSent = Infinity;

  /**
   * @param {number} number
   * @param {string} label
   * @param {(press: Protocol.SimButton) => number} send returns the number that it gave the press
   */
  constructor(number, label, send) {
    this.number = number;
    this.send = send;
    this.canvas = el("canvas", { width: WIDTH, height: HEIGHT, "aria-hidden": "true" });
    this.buttons = new Map(BUTTONS.map((button) => [button.name, this.buttonNode(button)]));
    const buttons = el("div.buttons", {}, [...this.buttons.values()]);
    this.node = el("div.panel", { "data-panel": number, role: "group", "aria-label": label }, this.canvas, buttons);
  }

  /** @param {(typeof BUTTONS)[number]} button */
  buttonNode({ name, picture, label, key }) {
    const inside = [icon(picture), el("span", {}, label), el("kbd", { "aria-hidden": "true" }, key)];
    const node = el("button", { "data-button": name, tabindex: -1 }, inside);
    node.onpointerdown = (event) => {
      node.setPointerCapture(event.pointerId);
      this.node.focus({ preventScroll: true });
      this.press(name);
    };
    node.onpointerup = () => this.release(name);
    node.onpointercancel = () => this.release(name);
    node.onmousedown = (event) => event.preventDefault();
    node.oncontextmenu = (event) => event.preventDefault();
    node.onclick = (event) => {
      const byScreenReader = !event.detail && !event.pointerType;
      if (!byScreenReader) return;
      this.press(name);
      this.release(name);
    };
    return node;
  }

  /** @param {string} name */
  press(name) {
    this.pressed.set(name, this.down.has(name) ? -Infinity : performance.now());
    this.set(name, true);
  }

  /** @param {string} name */
  release(name) {
    const since = this.pressed.get(name);
    if (since === undefined) return;
    // In the dark, a short press on peek has a meaning of its own.
    const staysHeld = name === "peek" && !this.dark && performance.now() - since <= CLICK;
    if (!staysHeld) this.set(name, false);
    this.pressed.delete(name);
  }

  letGo() {
    this.pressed.clear();
    for (const name of [...this.down]) this.set(name, false);
  }

  /**
   * @param {string} name
   * @param {boolean} down
   */
  set(name, down) {
    if (this.down.has(name) === down) return;
    if (down) this.down.add(name);
    else this.down.delete(name);
    this.buttons.get(name)?.classList.toggle("down", down);
    this.lastSent = this.send({ type: "button", panel: this.number, button: name, down });
  }

  /**
   * @param {Protocol.SimPanel | null} state
   * @param {Protocol.SimState} table
   * @param {boolean} isOwn
   */
  show(state, { asked, dark, done }, isOwn) {
    this.node.hidden = !state;
    if (!state) return;
    const before = this.state;
    this.state = state;
    this.dark = dark;
    const peekShowsNothing = !state.peeking && done >= this.lastSent && !this.pressed.has("peek");
    if (peekShowsNothing || (before?.secret && !state.secret)) this.set("peek", false);
    this.node.classList.toggle("large", isOwn);
    this.node.classList.toggle("asks", asked.panel === this.number);
    if (isOwn) this.node.tabIndex = 0;
    else this.node.removeAttribute("tabindex");
    if (state.frame !== before?.frame) this.paint(state.frame);
  }

  /** @param {string | null} frame Each byte is a column of eight pixels, with the top one in bit 0. */
  paint(frame) {
    const picture = new ImageData(WIDTH, HEIGHT);
    const bytes = frame ? atob(frame) : "";
    for (let at = 0; at < bytes.length; at++) {
      const [x, top] = [at % WIDTH, Math.floor(at / WIDTH) * 8];
      for (let bit = 0; bit < 8; bit++) {
        if ((bytes.charCodeAt(at) >> bit) & 1) picture.data.set(LIT, 4 * ((top + bit) * WIDTH + x));
      }
    }
    this.canvas.getContext("2d")?.putImageData(picture, 0, 0);
  }
}
