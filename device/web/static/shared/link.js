// A socket for real Wi-Fi. It notices silence, comes back by itself, and sends a message again until it has a receipt.
import { PlainSocket } from "./plain-socket.js";

const TICK = 100;
const PING_EVERY = 500;
const DOUBT_AFTER = 700;
const WARN_AFTER = 2500;
const PROBE_EVERY = 400;
const PROBE_LASTS = 2000;
const LONGEST_HANDSHAKE = 5000;

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @param {number} time The clock may have been set back, and that counts as time passing too. */
const since = (time) => Math.abs(Date.now() - time);

/**
 * @template {{type: "hello"}} Hello
 * @template {{type: string}} Request
 * @template {{state: string, receipt?: Protocol.ReceiptData | null}} State
 */
export class Link {
  /** @type {(Request & {id: string})[]} What has no receipt yet. Only the first is under way. */
  outbox = [];
  live = false;
  /** @type {WebSocket | PlainSocket | null} */
  socket = null;
  /** @type {"websocket" | "plain" | null} the kind that has worked in this browser */
  worked = null;
  greeted = false; // the table has sent its state on this socket
  tries = 0;
  openedAt = 0;
  probedAt = 0;
  pingedAt = 0;
  unansweredSince = 0;
  tickedAt = Date.now();

  /**
   * @param {object} page
   * @param {string} page.path
   * @param {() => Hello} page.hello
   * @param {(state: State, isFirstOnItsSocket: boolean) => void} page.received
   * @param {(request: Request, receipt: Protocol.ReceiptData) => void} [page.settled]
   * @param {() => void} page.changed is called when `live` or `outbox` has
   * @param {boolean} [page.rests] whether to let go while the page is hidden
   */
  constructor(page) {
    this.page = page;
    setInterval(() => this.tick(), TICK);
    document.addEventListener("visibilitychange", () => {
      if (this.resting) this.drop();
      else if (!this.socket) this.open();
    });
    if (!this.resting) this.open();
  }

  get resting() {
    return Boolean(this.page.rests) && document.hidden;
  }

  open() {
    this.letGo();
    this.tries += 1;
    const { path } = this.page;
    const givesPlainATry = this.worked === null && this.tries % 3 === 0;
    const socket =
      this.worked === "plain" || givesPlainATry
        ? new PlainSocket(path, newId())
        : new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`);
    this.socket = socket;
    this.openedAt = Date.now();
    socket.onopen = () => socket.send(JSON.stringify(this.page.hello()));
    socket.onmessage = (/** @type {{data: string}} */ event) => this.hear(JSON.parse(event.data));
    socket.onclose = () => this.drop();
  }

  letGo() {
    if (this.socket) {
      Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null });
      this.socket.close();
    }
    this.socket = null;
    this.greeted = false;
  }

  drop() {
    this.letGo();
    this.setLive(false);
  }

  /** @param {boolean} live */
  setLive(live) {
    if (live === this.live) return;
    this.live = live;
    this.page.changed();
  }

  /** @param {State | Record<string, never>} message The reply to a ping is empty. */
  hear(message) {
    this.unansweredSince = 0;
    if (message.state) this.takeState(/** @type {State} */ (message));
    this.setLive(this.greeted);
  }

  /** @param {State} state */
  takeState(state) {
    const isFirst = !this.greeted;
    if (isFirst) {
      this.greeted = true;
      this.worked = this.socket instanceof PlainSocket ? "plain" : "websocket";
      this.tries = 0;
      this.pingedAt = Date.now();
    }
    const { receipt } = state;
    const settled = receipt && this.outbox[0]?.id === receipt.id ? this.outbox.shift() : undefined;
    if ((isFirst || settled) && this.outbox.length > 0) this.post(this.outbox[0]);
    this.page.received(state, isFirst);
    if (settled && receipt) this.page.settled?.(settled, receipt);
  }

  /** @param {Request | Protocol.Ping} message one that need not arrive */
  post(message) {
    if (this.greeted && this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /** @param {WithoutId<Request>} request */
  send(request) {
    this.outbox.push(/** @type {any} */ ({ ...request, id: newId() }));
    if (this.outbox.length === 1) this.post(this.outbox[0]);
    this.page.changed();
  }

  /** @param {number} limit */
  isSilentFor(limit) {
    return this.unansweredSince > 0 && Date.now() - this.unansweredSince > limit;
  }

  tick() {
    const wasFrozen = since(this.tickedAt) > WARN_AFTER && !document.hidden;
    this.tickedAt = Date.now();
    if (this.resting) return;
    if (this.greeted && since(this.pingedAt) >= PING_EVERY) {
      this.pingedAt = Date.now();
      this.unansweredSince ||= Date.now();
      this.post({ type: "ping" });
    }
    if (wasFrozen || this.isSilentFor(WARN_AFTER)) this.setLive(false);
    if (this.inDoubt() && since(this.probedAt) >= PROBE_EVERY) this.probe();
  }

  inDoubt() {
    if (this.greeted) return this.isSilentFor(DOUBT_AFTER);
    return !this.resting && since(this.openedAt) >= Math.min(LONGEST_HANDSHAKE, 1000 * this.tries);
  }

  // Browsers wait ever longer after each socket that fails, so a new one is tried only once a plain request gets through.
  async probe() {
    this.probedAt = Date.now();
    const stop = new AbortController();
    setTimeout(() => stop.abort(), PROBE_LASTS);
    const address = `${location.pathname}?${this.probedAt}`;
    const reply = await fetch(address, { method: "HEAD", cache: "no-store", signal: stop.signal }).catch(() => null);
    if (reply?.status === 401) location.reload();
    else if (reply?.ok && this.inDoubt()) this.open();
  }
}
