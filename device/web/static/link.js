// A socket for real Wi-Fi. It notices silence, comes back by itself, and sends a message again until it has a receipt.
const TICK = 100, PING_EVERY = 500, DOUBT_AFTER = 700, WARN_AFTER = 2500;
const PROBE_EVERY = 400, PROBE_LASTS = 2000, LONGEST_HANDSHAKE = 5000;

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export class Link {
  // `changed` is called when `live` or `outbox` has. One that `rests` lets go while the page is hidden.
  constructor({ path, hello, received, settled, changed, rests }) {
    Object.assign(this, { path, hello, received, settled, changed, rests });
    this.outbox = [];
    this.live = false;
    this.tries = this.probed = 0;
    this.ticked = Date.now();
    setInterval(() => this.tick(), TICK);
    document.addEventListener("visibilitychange", () => (this.resting ? this.drop() : this.socket || this.open()));
    if (!this.resting) this.open();
  }

  get resting() {
    return this.rests && document.hidden;
  }

  open() {
    this.letGo();
    const socket = (this.socket = new WebSocket(`ws://${location.host}${this.path}`));
    this.opened = Date.now();
    this.tries += 1;
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", ...this.hello() }));
    socket.onmessage = (event) => this.hear(JSON.parse(event.data));
    socket.onclose = () => this.drop();
  }

  letGo() {
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    this.socket = null;
    this.greeted = false;
  }

  drop() {
    this.letGo();
    this.setLive(false);
  }

  setLive(live) {
    if (live === this.live) return;
    this.live = live;
    this.changed();
  }

  hear(message) {
    this.unanswered = 0;
    const isState = "box" in message, fresh = isState && !this.greeted;
    const done = isState && this.outbox.length > 0 && this.outbox[0].id === message.receipt?.id && this.outbox.shift();
    if (fresh) Object.assign(this, { greeted: true, tries: 0, pinged: Date.now() });
    if (fresh || done) this.post(this.outbox[0]);
    if (isState) this.received(message, fresh);
    if (done) this.settled(done, message.receipt);
    this.setLive(this.greeted);
  }

  // For what need not arrive.
  post(message) {
    if (message && this.greeted && this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  send(message) {
    if (this.outbox.push({ ...message, id: newId() }) === 1) this.post(this.outbox[0]);
    this.changed();
  }

  tick() {
    const now = Date.now(), frozen = Math.abs(now - this.ticked) > WARN_AFTER && !document.hidden;
    this.ticked = now;
    if (this.resting) return;
    if (this.greeted && Math.abs(now - this.pinged) >= PING_EVERY) {
      this.pinged = now;
      this.unanswered ||= now;
      this.post({ type: "ping" });
    }
    if (frozen || (this.unanswered && now - this.unanswered > WARN_AFTER)) this.setLive(false);
    if (this.inDoubt() && Math.abs(now - this.probed) >= PROBE_EVERY) this.probe();
  }

  inDoubt() {
    if (this.greeted) return this.unanswered > 0 && Date.now() - this.unanswered > DOUBT_AFTER;
    return !this.resting && !(Math.abs(Date.now() - this.opened) < Math.min(LONGEST_HANDSHAKE, 1000 * this.tries));
  }

  // Browsers wait ever longer after each socket that fails, so a new one is tried only once a plain request gets through.
  async probe() {
    this.probed = Date.now();
    const stop = new AbortController();
    setTimeout(() => stop.abort(), PROBE_LASTS);
    const options = { method: "HEAD", cache: "no-store", signal: stop.signal };
    const reply = await fetch(`${location.pathname}?${this.probed}`, options).catch(() => null);
    if (reply?.status === 401) location.reload();
    else if (reply?.ok && this.inDoubt()) this.open();
  }
}
