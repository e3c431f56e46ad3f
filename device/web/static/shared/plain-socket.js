// Stands in for a WebSocket, in a browser that will not open one. device/web/channels.py is its other end.

export class PlainSocket {
  /** @type {(() => void) | null} */
  onopen = null;
  /** @type {((event: {data: string}) => void) | null} */
  onmessage = null;
  /** @type {(() => void) | null} */
  onclose = null;
  /** @type {Promise<unknown>} Each message waits for the one before it. */
  sent = Promise.resolve();
  stop = new AbortController(); // a request that hangs would keep one of the browser's few connections

  /**
   * @param {string} path
   * @param {string} name which nobody else can guess
   */
  constructor(path, name) {
    this.address = `/link?link=${name}`;
    this.events = new EventSource(`${path}?link=${name}`);
    this.events.onopen = () => this.onopen?.();
    this.events.onmessage = (event) => this.onmessage?.(event);
    this.events.onerror = () => this.onclose?.();
  }

  get readyState() {
    return this.events.readyState;
  }

  /** @param {string} body */
  send(body) {
    this.sent = this.sent.then(async () => {
      if (this.readyState !== EventSource.OPEN) return;
      const reply = await fetch(this.address, { method: "POST", body, signal: this.stop.signal }).catch(() => null);
      if (!reply?.ok) this.onclose?.();
    });
  }

  close() {
    this.events.close();
    this.stop.abort();
  }
}
