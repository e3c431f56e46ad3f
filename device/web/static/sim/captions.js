// What the box has said, all at once, since the eye is quicker than the voice. What is new since the last press is bright.
import { $, el, fill } from "../shared/dom.js";

const EARLIER = 8; // phrases

/** @type {(tag: string, phrases: Protocol.SoundData[]) => HTMLElement} */
function paragraph(tag, phrases) {
  const words = phrases.map(({ caption }) => [el("span", {}, caption), " "]);
  return el(tag, {}, words);
}

/** @param {Protocol.SimState} table */
export function showCaptions({ sounds, captioned, unlit }) {
  const said = sounds.filter((sound) => sound.speech);
  const lastSaid = said.at(-1)?.number ?? 0;
  const hushed = sounds.findLast((sound) => sound.caption === null && sound.number < lastSaid)?.number ?? 0;
  const earlier = said.filter(({ number }) => number < hushed).slice(-EARLIER);
  const latest = said.filter(({ number }) => number > hushed);
  const node = $("captions");
  node.hidden = !captioned;
  node.classList.toggle("whole", unlit);
  if (fill(node, said, () => [paragraph("p.quiet", earlier), paragraph("p", latest)]))
    node.scrollTop = node.scrollHeight;
}
