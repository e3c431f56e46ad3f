// The open question, or an action picked in front of it, from its first step to its receipt.
import { $, el, fill, findAll, icon, same } from "./dom.js";
import { clickWithSecondFinger, shield } from "./fingers.js";
import { fetchEveryIcon, pageNodes, stepNodes } from "./prompt.js";
import { Walk } from "./walk.js";
import WORDS from "./words.js";

/** @typedef {Protocol.OfferData} Offer */
/** @typedef {{offer: Offer, walk: Walk, serial: number}} Begun Buttons belong to one, even if the next asks the same. */

const GO_ON = "box/GoOn"; // it stays in view, under a lesson that is read from the top

export class Asker {
  /** @type {Offer | null} */
  main = null;
  /** @type {Offer | null} */
  action = null;
  /** @type {Map<number, Begun>} by turn */
  begun = new Map();
  /** @type {{key: string, seat?: number, own: string[]} | null} */
  ticks = null;
  /** @type {Begun | undefined} It is kept while its question is renewed, as when someone joins. */
  reading;
  serial = 0;
  arriving = false; // it has yet to be scrolled into view
  moveFocus = false;
  inView = true;

  /**
   * @param {{live: boolean, outbox: {type: string}[], send(answer: WithoutId<Protocol.SendAnswer>): void}} link
   * @param {{changed: () => void, answered: (offer: Offer) => void}} page
   */
  constructor(link, page) {
    this.link = link;
    this.page = page;
    clickWithSecondFinger($("ask"));
    $("ask").addEventListener("keydown", (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    });
    /** @param {IntersectionObserverEntry[]} entries */
    const follow = (entries) => {
      this.inView = entries[entries.length - 1].isIntersecting;
      this.pointTheWay();
    };
    new IntersectionObserver(follow, { rootMargin: "-90px 0px -130px 0px" }).observe($("ask"));
    $("to-ask").onclick = () => this.bringUp();
  }

  get current() {
    return this.action ?? this.main;
  }

  get sending() {
    return this.link.outbox.some((message) => message.type === "answer");
  }

  /**
   * Returns whether there is a new question that the table waits for.
   * @param {Offer | null} main
   * @param {Offer[]} offers
   */
  update(main, offers) {
    const isDue = main !== null && !main.optional && main.turn !== this.main?.turn;
    /** @param {Offer} offer */
    const staysOpen = (offer) => {
      if (isDue && offer.aside) return false;
      const isBeingRead = offer.aside && !offer.secret && offer.key === this.action?.key; // it outlasts the step
      return isBeingRead || offer.turn === this.action?.turn;
    };
    const open = this.current ? this.begun.get(this.current.turn) : undefined;
    if (open) this.ticks = { key: open.offer.key, seat: open.offer.seat, own: open.walk.ownTicks };
    this.reading = this.sending || open?.offer.secret ? undefined : open;
    /** @param {Offer} offer A tap adds a tick, and so renews the question. */
    const isBeingTicked = (offer) => offer.key === this.ticks?.key && offer.seat === this.ticks.seat;
    if (!this.ticks?.own.length || !offers.some(isBeingTicked)) this.ticks = null;
    this.main = main;
    this.action &&= offers.find(staysOpen) ?? offers.find((offer) => offer !== main && isBeingTicked(offer)) ?? null;
    for (const turn of this.begun.keys()) {
      if (!offers.some((offer) => offer.turn === turn)) this.begun.delete(turn);
    }
    this.arriving ||= isDue;
    return isDue;
  }

  /** @param {Offer | undefined} offer */
  open(offer) {
    if (!offer) return;
    shield();
    const { prompt } = offer;
    if (prompt?.kind === "read" && prompt.bare && !prompt.then) {
      this.finish(offer, []);
      return;
    }
    this.begun.delete(offer.turn);
    this.reading = undefined;
    this.action = offer;
    this.arriving = true;
    this.stepped();
  }

  close() {
    this.action = null;
    this.stepped();
  }

  stepped() {
    shield();
    this.moveFocus = true;
    this.page.changed();
  }

  /**
   * @param {Offer} offer
   * @param {string[]} values
   */
  finish(offer, values) {
    if (this.sending) return;
    this.begun.delete(offer.turn);
    this.reading = undefined;
    if (!offer.aside) this.link.send({ type: "answer", turn: offer.turn, values, mark: offer.mark });
    this.page.answered(offer);
    if (offer.place === "request") this.page.changed();
    else this.close();
  }

  /** @param {Offer | null} offer */
  begin(offer) {
    if (!offer?.prompt) return undefined;
    if (!same(this.begun.get(offer.turn)?.offer, offer)) {
      this.serial += 1;
      const walk = new Walk(offer.prompt);
      if (offer.key === this.ticks?.key && offer.seat === this.ticks.seat) walk.addTicks(this.ticks.own);
      if (offer.key === this.reading?.offer.key) walk.goToThePagesOf(this.reading.walk);
      this.begun.set(offer.turn, { offer, walk, serial: this.serial });
      if (offer.secret) fetchEveryIcon(offer.prompt);
    }
    return this.begun.get(offer.turn);
  }

  /**
   * @param {Begun} begun
   * @param {Protocol.PageData[]} secrets
   */
  uncoveredNodes({ offer, walk }, secrets) {
    const listener = {
      finished: (/** @type {string[]} */ values) => this.finish(offer, values),
      stepped: () => this.stepped(),
      changed: this.page.changed,
    };
    const whose = this.current?.who;
    const hasSecrets = offer.secret && secrets.length > 0 && walk.step.prompt.kind !== "read";
    return [
      whose && el("p.whose", {}, whose),
      stepNodes(walk, listener),
      hasSecrets && el("details", {}, el("summary", {}, WORDS["my-secrets"]), secrets.map(pageNodes)),
    ];
  }

  /**
   * @param {Offer | null} uncovered the current offer in full, or nothing while it must stay covered
   * @param {Protocol.PageData[]} secrets
   * @param {string} howToUncover
   */
  show(uncovered, secrets, howToUncover) {
    const offer = this.current;
    const begun = this.begin(uncovered);
    const waiting = this.sending && (this.link.live ? WORDS.sending : WORDS.unsent);
    const focused = document.activeElement?.closest("#ask button");
    const place = begun && [begun.serial, begun.walk.steps.length, { ...begun.walk.step, prompt: null }];
    const rebuilt = fill($("ask"), waiting || [offer, place], () => {
      if (waiting) return el("p", { role: "status" }, waiting);
      if (!offer) return null;
      const cancel = { "data-do": "cancel", onclick: () => this.close() };
      return [
        begun
          ? this.uncoveredNodes(begun, secrets)
          : [el("h2", { tabindex: -1 }, offer.text), el("p", {}, howToUncover)],
        this.action && el("button", cancel, icon("xmark"), WORDS.cancel),
      ];
    });
    Object.assign($("ask").dataset, offer && !waiting ? { turn: offer.turn, ask: offer.key } : { turn: "", ask: "" });
    if (rebuilt) this.restoreFocus(focused);
    const hasStepped = rebuilt && this.moveFocus && offer !== null;
    if (!waiting && offer?.key !== GO_ON && (this.arriving || hasStepped)) this.bringUp();
    this.moveFocus = false;
    this.pointTheWay();
  }

  /** @param {Element | null | undefined} before the button that had it */
  restoreFocus(before) {
    if (this.moveFocus) {
      const [heading = $("ask")] = findAll($("ask"), "h2[tabindex]");
      heading.focus({ preventScroll: true });
    } else if (before instanceof HTMLElement) {
      const twin = findAll($("ask"), "button").find((button) => same({ ...button.dataset }, { ...before.dataset }));
      twin?.focus();
    }
  }

  bringUp() {
    this.arriving = false;
    const { top, height } = $("ask").getBoundingClientRect();
    const room = innerHeight - 100;
    if (top < 0 || top + Math.min(height, 220) > room) scrollBy(0, top - Math.max(60, room - height));
  }

  pointTheWay() {
    const isWaitedFor = this.main !== null && !this.main.optional && !this.action && !this.sending;
    $("to-ask").hidden = !isWaitedFor || this.inView;
  }
}
