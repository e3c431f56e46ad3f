// The card desk: one pack, and the work on it that takes taps.
import { watchKeys } from "./keys.js";
import { photograph } from "./camera.js";
import { pictureOf, showSheet } from "./desk-sheet.js";
import { $, el, fill } from "./dom.js";
import { Link } from "./link.js";
import { showLink, showReceipt } from "./view.js";
import WORDS, { worded } from "./words.js";

const { deck } = $("desk").dataset, name = $("sticker-name");
const layout = { title: WORDS.photograph, rows: 4, columns: 5, query: { deck } };
let sheet, named = new Set();

const link = new Link({
  path: "/host/cards/socket",
  hello: () => ({ deck, lang: document.documentElement.lang }),
  received: receive,
  settled(message, receipt) {
    if (receipt.text) showReceipt(receipt);
    named.delete(message.card);
    if (!receipt.taken && message.what === "name-sticker") name.value ||= message.value;
  },
  changed: () => showLink(link),
});
const send = (what, card = "", value = "") => link.send({ type: "do", what, card, value });
const stickers = (work = sheet?.work) => work?.stickers?.filter((uid) => !named.has(uid)) ?? [];

function receive(message) {
  const before = sheet?.work;
  sheet = message;
  $("problem").textContent = sheet.closed ?? sheet.problem;
  $("desk").hidden = Boolean(sheet.closed);
  if (sheet.closed) return;
  const { cards = [], work, earlier } = sheet;
  $("start").hidden = Boolean(work) || !sheet.cards;
  $("cards").hidden = !sheet.cards;
  $("delete").hidden = !sheet.changed;
  $("work").hidden = !work;
  if (work) showWork(work, before, cards);
  showSheet(cards);
  fill($("earlier"), earlier, () => earlier.length === 0 ? el("li.quiet", {}, WORDS["none-yet"]) : earlier.map(({ number, when, before: change, cards: count, tags }) =>
    el("li", {}, el("span", {}, worded("earlier", { when, change, cards: count, tags })),
      el("button", { "data-do": "go-back", "data-value": number, "data-confirm": WORDS["really-go-back"] }, WORDS["go-back"]))));
}

function showWork(work, before, cards) {
  $("request").textContent = work.request;
  $("told").textContent = work.told;
  $("told").className = work.refused ? "alert" : "quiet";
  $("naming").hidden = !work.stickers;
  $("sorting").hidden = $("undo").hidden = $("next-photo").hidden = !work.pictures;
  if (!before || work.pictures?.[0] !== before.pictures?.[0]) $("work").scrollIntoView();
  if (work.stickers) {
    // What is typed is never wiped: the next tap enters it, for the sticker that it was typed for.
    const [last] = stickers(before ?? null);
    if (last && name.value.trim() && work.taps > before.taps && work.stickers.some((uid) => !before.stickers.includes(uid))) enter(last);
    const untagged = [...new Set(cards.filter((card) => card.takes_tag && !card.tag).map((card) => card.name))];
    fill($("untagged"), untagged, () => untagged.map((value) => el("option", { value })));
    if (work.taps !== before?.taps && !document.activeElement.matches("input, select")) name.focus();
  }
  if (!work.pictures) return;
  const done = work.given.length === work.pictures.length, next = work.given.length;
  $("next").hidden = done;
  $("next-photo").classList.toggle("primary", done);
  $("undo").disabled = next === 0;
  $("cuts").style.setProperty("--columns", layout.columns);
  fill($("cuts"), [work.pictures, work.given], () => work.pictures.map((key, at) =>
    el(at < next ? "li.given" : "li", { "aria-current": at === next && "true" }, pictureOf(key, worded("number", { number: at + 1 })), at < next ? work.given[at] || WORDS.skipped : at + 1)));
  fill($("target"), cards.map((card) => card.id + card.name), () => [el("option", { value: "" }, WORDS["new-card"]), cards.map((card) => el("option", { value: card.id }, `${card.name} (${card.kind})`))]);
  $("target").value = work.target;
}

function enter(uid, value = name.value) {
  named.add(uid);
  send("name-sticker", uid, value);
  name.value = "";
}

$("naming").onsubmit = (event) => {
  event.preventDefault();
  const [first] = stickers();
  if (!first) showReceipt({ taken: false, text: WORDS["tap-first"] });
  else if (name.value.trim()) enter(first);
};
$("skip-sticker").onclick = () => stickers()[0] && enter(stickers()[0], "");
$("target").onchange = ({ target }) => send("target", target.value);
$("photograph").onclick = $("next-photo").onclick = () => photograph(layout);
$("decks").elements.deck.onchange = () => $("decks").submit();
$("add").onsubmit = (event) => {
  event.preventDefault();
  send("add", "", $("add").elements.card.value);
  $("find").value = $("add").elements.card.value;
  $("add").reset();
};
$("desk").addEventListener("change", ({ target }) => target.dataset.field && send(target.dataset.field, target.closest(".card").dataset.card, target.value));
$("desk").addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button"), card = target.closest(".card");
  if (!button || detail > 1 || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
  if (button.dataset.do) send(button.dataset.do, card?.dataset.card, button.dataset.value);
  if ("photo" in button.dataset) photograph({ title: card.querySelector("input").value, rows: 1, columns: 1, fixed: true, query: { deck, card: card.dataset.card } });
});
watchKeys({ typed: (line) => link.send({ type: "typed", line }), on: () => sheet?.types, inFields: true });
