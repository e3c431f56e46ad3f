// The open question, or an action picked in front of it, from its first step to its receipt.
import { $, el, fill, icon, same } from "./dom.js";
import { pageOf, Walk } from "./walk.js";
import WORDS from "./words.js";

const DOUBLE_TAP = 450, SLIP = 10;
const GO_ON = "box/GoOn"; // it stays in view, under a lesson that is read from the top

export class Asker {
  constructor(link, { changed, answered }) {
    Object.assign(this, { link, changed, answered });
    this.walks = new Map(); // by turn
    this.main = this.action = null;
    this.watchFingers();
    new IntersectionObserver((entries) => {
      this.inView = entries.at(-1).isIntersecting;
      this.point();
    }, { rootMargin: "-90px 0px -130px 0px" }).observe($("ask"));
    $("to-ask").onclick = () => this.bringUp();
  }

  get current() {
    return this.action ?? this.main;
  }

  get sending() {
    return this.link.outbox.some((message) => message.type === "answer");
  }

  // Returns whether there is a new question that the table waits for.
  update(main, offers) {
    const due = Boolean(main && !main.optional && main.turn !== this.main?.turn);
    this.main = main;
    const reading = (offer) => offer.aside && !offer.secret && offer.key === this.action?.key; // it outlasts the step
    this.action = offers.find((offer) => (offer.turn === this.action?.turn || reading(offer)) && !(due && offer.aside)) ?? null;
    for (const turn of this.walks.keys()) if (!offers.some((offer) => offer.turn === turn)) this.walks.delete(turn);
    this.arriving ||= due;
    return due;
  }

  open(offer) {
    this.shield();
    if (offer.bare && !offer.then) return this.finish(offer, []);
    this.walks.delete(offer.turn);
    this.action = offer;
    this.arriving = true;
    this.stepped();
  }

  close() {
    this.action = null;
    this.stepped();
  }

  stepped() {
    this.shield();
    this.moveFocus = true;
    this.changed();
  }

  finish(offer, values) {
    if (this.sending) return;
    if (!offer.aside) this.link.send({ type: "answer", turn: offer.turn, values });
    this.answered(offer);
    this.close();
  }

  walkOf(prompt) {
    if (!same(this.walks.get(prompt.turn)?.root, prompt)) {
      const changed = (stepped) => (stepped ? this.stepped() : this.changed());
      this.walks.set(prompt.turn, new Walk(prompt, (values) => this.finish(prompt, values), changed));
    }
    return this.walks.get(prompt.turn);
  }

  // `prompt` is the current offer in full, or nothing while it must stay covered.
  show(prompt, secrets, covered) {
    const offer = this.current, walk = prompt ? this.walkOf(prompt) : null, step = walk?.steps.at(-1);
    const waiting = this.sending && (this.link.live ? WORDS.sending : WORDS.unsent);
    const state = waiting || [offer, walk && [walk.serial, walk.steps.length, step.before, step.number, [...step.ticked]]];
    const focused = document.activeElement?.closest("#ask button")?.dataset;
    const changed = fill($("ask"), state, () => {
      if (waiting || !offer) return waiting && el("p", { role: "status" }, waiting);
      return [
        walk ? [offer.who && el("p.whose", {}, offer.who), walk.nodes()] : [el("h2", { tabindex: -1 }, offer.text), el("p", {}, covered)],
        walk && offer.secret && secrets.length > 0 && step.prompt.kind !== "read" && el("details", {}, el("summary", {}, WORDS["my-secrets"]), secrets.map(pageOf)),
        this.action && el("button", { "data-do": "cancel", onclick: () => this.close() }, icon("xmark"), WORDS.cancel),
      ];
    });
    Object.assign($("ask").dataset, offer && !waiting ? { turn: offer.turn, ask: offer.key } : { turn: "", ask: "" });
    if (changed && this.moveFocus) ($("ask").querySelector("h2[tabindex]") ?? $("ask")).focus({ preventScroll: true });
    else if (changed && focused) [...$("ask").querySelectorAll("button")].find((button) => same({ ...button.dataset }, { ...focused }))?.focus();
    if (!waiting && offer?.key !== GO_ON && (this.arriving || (changed && this.moveFocus && offer))) this.bringUp();
    this.moveFocus = false;
    this.point();
  }

  bringUp() {
    this.arriving = false;
    const { top, height } = $("ask").getBoundingClientRect(), room = innerHeight - 100;
    if (top < 0 || top + Math.min(height, 220) > room) scrollBy(0, top - Math.max(60, room - height));
  }

  point() {
    $("to-ask").hidden = !(this.main && !this.main.optional && !this.action && !this.sending && this.inView === false);
  }

  // Whatever comes up under a finger is covered for a moment, so that the second half of a double tap falls on nothing.
  shield() {
    const { x, y, at } = this.finger ?? {};
    if (!(performance.now() - at < DOUBLE_TAP)) return;
    const cover = el("div.shield");
    Object.assign(cover.style, { left: `${x}px`, top: `${y}px` });
    document.body.append(cover);
    setTimeout(() => cover.remove(), DOUBLE_TAP);
    this.finger = null;
  }

  // Browsers make no click from a second finger, so while peek is held we make it ourselves, if that finger stayed put.
  watchFingers() {
    const lifted = ({ clientX: x, clientY: y }) => (this.finger = { x, y, at: performance.now() });
    addEventListener("pointerup", (event) => event.target.closest?.("button:not(.peek)") && lifted(event), true);
    const starts = new Map();
    const slipped = (touch, start) => Math.hypot(touch.screenX - start.x, touch.screenY - start.y) > SLIP;
    const each = (type, handle) => $("ask").addEventListener(type, (event) => [...event.changedTouches].forEach((touch) => handle(touch, event)), { passive: true });
    each("touchstart", (touch) => starts.set(touch.identifier, { x: touch.screenX, y: touch.screenY, scroll: scrollY }));
    each("touchmove", (touch) => starts.has(touch.identifier) && slipped(touch, starts.get(touch.identifier)) && starts.delete(touch.identifier));
    each("touchend", (touch, event) => {
      const start = starts.get(touch.identifier);
      if (!event.touches.length || !start || slipped(touch, start) || start.scroll !== scrollY) return;
      lifted(touch);
      touch.target.closest("button")?.click();
    });
    $("ask").addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  }
}
