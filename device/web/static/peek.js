// Holding shows until release. A short tap, or a screen reader's click, shows until the next.
const LIMIT = 30000, HOLD = 350;

export class Peek {
  constructor(changed) {
    this.changed = changed;
    this.at = null; // what is being looked at
    const release = (event) => event.pointerId === this.pointer && this.release();
    addEventListener("pointerup", release);
    addEventListener("pointercancel", release);
    addEventListener("pointerdown", () => this.at && this.wait());
    addEventListener("pagehide", () => this.set(null));
    document.addEventListener("visibilitychange", () => this.set(null));
  }

  set(at) {
    if (at) this.wait();
    if (at === this.at) return;
    this.at = at;
    this.changed();
  }

  wait() {
    clearTimeout(this.hiding);
    this.hiding = setTimeout(() => this.set(null), LIMIT);
  }

  press(at) {
    this.since = this.at === at ? -Infinity : performance.now();
    this.set(at);
  }

  release() {
    this.pointer = null;
    if (performance.now() - this.since > HOLD) this.set(null);
  }

  bind(button, what) {
    button.onpointerdown = (event) => {
      if (button.disabled) return;
      this.pointer = event.pointerId;
      this.press(what());
    };
    button.onclick = (event) => !event.detail && !event.pointerType && this.set(this.at === what() ? null : what());
    button.oncontextmenu = (event) => event.preventDefault();
    return button;
  }
}
