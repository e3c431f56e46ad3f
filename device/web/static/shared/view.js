// What a phone and the table's page both show.
import { stock } from "./album.js";
import { showBoard } from "./board.js";
import { $, el, fill, findAll, icon } from "./dom.js";
import WORDS, { wordsFor } from "./words.js";

for (const node of findAll(document, "[data-words]")) node.textContent = wordsFor(node.dataset.words);
for (const node of findAll(document, "[data-label]")) node.setAttribute("aria-label", wordsFor(node.dataset.label));

/** @param {Content[]} lines */
const paragraphs = (lines = [], tag = "p") => lines.map((line) => el(tag, {}, line));

let lessonShown = "";
let fading = 0;

/** @param {{view: Protocol.ViewData, teach: boolean, album: Protocol.AlbumData}} state */
export function showView({ view, teach, album }) {
  stock(album);
  const help = teach && !view.lesson && view.help;
  fill($("now"), [view.title, view.lines, view.figure, view.news, view.waiting_for, view.lesson, help], () => [
    view.lesson && el("p.kicker", {}, icon("graduation-cap"), ` ${WORDS.lesson}`),
    view.figure && el("div.figure", {}, view.figure),
    el("h1", {}, view.title),
    paragraphs(view.news, "p.news"),
    paragraphs(view.lines),
    view.waiting_for && el("p.quiet", {}, view.waiting_for),
    help && el("p.lesson", {}, help),
  ]);
  const hasAStory = view.pages.some((page) => page.lead);
  document.body.classList.toggle("told", hasAStory);
  if (view.lesson && view.title !== lessonShown) scrollTo(0, 0);
  lessonShown = view.lesson ? view.title : "";
  document.body.classList.toggle("teaching", view.lesson);
  showBoard($("board"), view.board);
  fill($("pages"), view.pages, () =>
    view.pages.map((page) => el("details", { open: page.lead }, el("summary", {}, page.title), paragraphs(page.lines))),
  );
}

/** @param {{live: boolean}} link */
export function showLink(link) {
  $("lost").hidden = link.live;
  document.body.classList.toggle("stale", !link.live);
}

/** @param {boolean} on */
export function showPeek(on, label = WORDS.peek) {
  $("peek").setAttribute("aria-pressed", String(on));
  fill($("peek"), [on, label], () => [icon(on ? "eye-slash" : "eye"), ` ${on ? WORDS.hide : label}`]);
}

/** @param {{taken: boolean, text: string}} receipt */
export function showReceipt({ taken, text }) {
  $("note").textContent = text;
  $("note").className = taken ? "taken" : "refused";
  clearTimeout(fading);
  fading = setTimeout(() => $("note").replaceChildren(), taken ? 3000 : 8000);
}
