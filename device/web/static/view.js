// What a phone and the table's page both show.
import { stock } from "./album.js";
import { showBoard } from "./board.js";
import { $, el, fill, icon } from "./dom.js";
import WORDS from "./words.js";

const paragraphs = (lines = [], tag = "p") => lines.map((line) => el(tag, {}, line));

for (const node of document.querySelectorAll("[data-words]")) node.textContent = WORDS[node.dataset.words];
for (const node of document.querySelectorAll("[data-label]")) node.setAttribute("aria-label", WORDS[node.dataset.label]);

let taught;
export function showView({ view, teach, album }) {
  stock(album);
  fill($("now"), [view.title, view.lines, view.figure, view.news, view.waiting_for, view.lesson, teach && view.help], () => [
    view.lesson && el("p.kicker", {}, icon("graduation-cap"), ` ${WORDS.lesson}`),
    view.figure && el("div.figure", {}, view.figure),
    el("h1", {}, view.title),
    paragraphs(view.news, "p.news"),
    paragraphs(view.lines),
    view.waiting_for && el("p.quiet", {}, view.waiting_for),
    teach && !view.lesson && view.help && el("p.lesson", {}, view.help),
  ]);
  document.body.classList.toggle("told", view.pages.some((page) => page.lead));
  if (view.lesson && view.title !== taught) scrollTo(0, 0);
  taught = view.lesson && view.title;
  document.body.classList.toggle("teaching", view.lesson);
  showBoard($("board"), view.board);
  fill($("pages"), view.pages, () => view.pages.map((page) => el("details", { open: page.lead }, el("summary", {}, page.title), paragraphs(page.lines))));
}

export function showLink(link) {
  $("lost").hidden = link.live;
  document.body.classList.toggle("stale", !link.live);
}

export function showPeek(on, label = WORDS.peek) {
  $("peek").setAttribute("aria-pressed", String(on));
  fill($("peek"), [on, label], () => [icon(on ? "eye-slash" : "eye"), ` ${on ? WORDS.hide : label}`]);
}

let fading;
export function showReceipt({ taken, text }) {
  $("note").textContent = text;
  $("note").className = taken ? "taken" : "refused";
  clearTimeout(fading);
  fading = setTimeout(() => ($("note").textContent = ""), taken ? 3000 : 8000);
}
