// The keyboard. It works one panel, or the phone, at a time; the digits drop cards wherever it is.
import { $ } from "./dom.js";
import { Panel } from "./sim-panel.js";

const BUTTONS = { ArrowLeft: "prev", ArrowUp: "prev", ArrowRight: "next", ArrowDown: "next", Enter: "ok", Escape: "back", Backspace: "back", " ": "peek" };

export class Keys {
  constructor(box, panels) {
    Object.assign(this, { box, panels, panel: box });
    for (const type of ["keydown", "keyup"]) addEventListener(type, (event) => this.anywhere(event) || this.onPanel(event));
    addEventListener("focusin", ({ target }) => {
      const panel = panels().find(({ node }) => node === target);
      if (panel) this.outline(panel);
    });
    addEventListener("blur", () => this.panel.letGo());
    // A control that has been used hands the keys back, or the next Enter or Space would be its own.
    addEventListener("click", ({ target }) => target.closest("#switches, .plate") && setTimeout(() => this.back()), true);
    this.outline(box);
  }

  watch(frame) {
    frame.addEventListener("load", () => {
      const inside = frame.contentWindow;
      inside.addEventListener("keydown", (event) => this.anywhere(event));
      if (frame.id !== "screen") inside.addEventListener("pointerdown", () => (this.frame = frame), true);
      // A page that takes the focus by itself, as the phone does after an answer, has to give it back.
      inside.addEventListener("focus", () => (this.tabbing ? (this.frame = frame) : this.frame === frame || setTimeout(() => this.settle())));
      inside.addEventListener("keyup", () => (this.tabbing = false));
      if (this.frame === frame) this.settle();
    });
    return frame;
  }

  outline(panel) {
    if (panel !== this.panel) this.panel.letGo();
    this.frame = null;
    this.panel.node.classList.remove("keys");
    (this.panel = panel).node.classList.add("keys");
  }

  follow(asked) {
    this.give((this.asked = asked));
  }

  back() {
    if ($("setup").open) return;
    document.activeElement.blur();
    this.give(this.asked ?? this.box);
  }

  give(to) {
    if (to instanceof Panel) this.outline(to);
    else this.frame = to;
    if (!document.activeElement.closest("header, #others, #story") || !document.activeElement.matches(":focus-visible")) this.settle();
  }

  settle() {
    if ($("setup").open) return;
    if (this.frame?.isConnected) return (this.frame.contentDocument.querySelector("#ask:not(:empty)") ?? this.frame).focus({ preventScroll: true });
    (this.panels().includes(this.panel) ? this.panel : this.box).node.focus({ preventScroll: true });
  }

  anywhere(event) {
    if ($("setup").open || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox])")) return true;
    this.tabbing = event.type === "keydown" && event.key === "Tab";
    if (event.type !== "keydown" || event.repeat) return false;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    if (digit) $("hand").querySelector(`[data-key="${digit}"]`)?.click();
    if (event.code === "KeyP") {
      const all = [...this.panels(), ...$("phone").children], now = all.indexOf(document.activeElement.matches("#phone iframe") ? document.activeElement : this.panel);
      document.activeElement.blur();
      this.give(all[(now + 1) % all.length]);
    }
    return false;
  }

  onPanel(event) {
    const name = BUTTONS[event.key];
    const its = { ok: "button", peek: "button, input", prev: "#story", next: "#story" }[name];
    if (event.type === "keyup") return name && this.panel.release(name);
    if (!name || (its && event.target.closest(its))) return;
    event.preventDefault();
    if (!event.repeat) this.panel.press(name);
  }
}
