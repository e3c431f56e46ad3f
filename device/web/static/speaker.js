// Plays what the box's speaker plays, one after another, and captions it.

export class Speaker {
  constructor(folder, caption, enabled, blocked = () => {}) {
    Object.assign(this, { folder, caption, enabled, blocked });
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
    let timer, utterance;
    const done = () => {
      if (this.stop !== done) return;
      this.stop = null;
      clearTimeout(timer);
      audio.pause();
      if (utterance) speechSynthesis.cancel();
      queueMicrotask(() => this.next());
    };
    const silently = () => {
      timer = setTimeout(done, speech ? 500 + 55 * text.length : 0);
    };
    this.stop = done;
    if (!this.enabled()) return silently();
    audio.src = `${this.folder}/${number}.wav`;
    audio.onended = done;
    audio.play().catch((error) => {
      if (this.stop !== done) return;
      if (error.name === "NotAllowedError") this.blocked(speech); // the browser wants a click first
      const voice = speech && error.name === "NotSupportedError" && ownVoice();
      if (!voice) return silently();
      utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, onend: done, onerror: done });
      speechSynthesis.speak(utterance);
    });
  }
}

// For a computer without espeak-ng. Only a voice on the computer itself: the others send the words away.
function ownVoice() {
  const voices = (globalThis.speechSynthesis?.getVoices() ?? []).filter((voice) => voice.localService && voice.lang.startsWith(document.documentElement.lang));
  return voices.find((voice) => voice.default) ?? voices[0];
}
ownVoice(); // browsers list their voices only some time after they are first asked
