// Plays what the box's speaker plays, one after another, and captions it.

export class Speaker {
  constructor(caption, enabled) {
    this.caption = caption;
    this.enabled = enabled;
    this.last = null;
    this.queue = [];
    this.stop = null;
  }

  hear(sounds) {
    const newest = sounds.at(-1)?.[0] ?? 0;
    if (this.last === null || newest < this.last) this.last = newest;
    for (const [number, text, speech] of sounds.filter(([number]) => number > this.last)) {
      if (text === null) {
        this.queue = [];
        this.stop?.();
      } else this.queue.push({ number, text, speech });
    }
    this.last = newest;
    this.next();
  }

  next() {
    if (this.stop || !this.queue.length) return;
    const { number, text, speech } = this.queue.shift();
    if (speech) this.caption.textContent = `“${text}”`;
    const audio = new Audio();
    let timer;
    const done = () => {
      if (this.stop !== done) return;
      this.stop = null;
      clearTimeout(timer);
      audio.pause();
      queueMicrotask(() => this.next());
    };
    const silently = () => {
      timer = setTimeout(done, speech ? 500 + 55 * text.length : 0);
    };
    this.stop = done;
    if (!this.enabled()) return silently();
    audio.src = `/sound/${number}.wav`;
    audio.onended = done;
    audio.play().catch(silently); // no synthesiser, or the browser wants a click first
  }
}
