// The pack as a sheet of cards. A card's tile lasts, so that a tap or another page's change never takes the cursor away.
import { $, el, fill, icon } from "./dom.js";
import WORDS, { worded } from "./words.js";
import "./zoom.js";

const AT_A_TIME = 200;
const tiles = new Map();
let all = [], most = AT_A_TIME;

export const pictureOf = (key, alt) => el("span.pictured", {}, el("img", { src: `/pictures/${key}.jpg`, alt, loading: "lazy" }));

function update(tile, card) {
  tile.dataset.card = card.id;
  fill(tile.querySelector(".face"), [card.picture, card.icon], () => (card.picture ? pictureOf(card.picture, card.name) : icon(card.icon)));
  for (const field of tile.querySelectorAll("[data-field]")) if (field !== document.activeElement) field.value = card[field.dataset.field];
  for (const button of tile.querySelectorAll("[data-needs]")) button.hidden = !card[button.dataset.needs];
  tile.querySelector("[data-photo]").textContent = WORDS[card.picture ? "retake-picture" : "take-picture"];
  const tag = card.tag || WORDS[card.takes_tag ? "no-sticker" : "takes-no-sticker"];
  tile.querySelector(".tag").textContent = card.copies ? worded("copies", { tag, count: card.copies }) : tag;
}

export function showSheet(cards = all) {
  all = cards;
  const count = (has) => cards.filter((card) => card[has]).length, wanted = $("find").value.trim().toLowerCase();
  $("counts").textContent = worded("counts", { cards: cards.length, pictures: count("picture"), tags: count("tag") });
  const found = cards.filter((card) => [card.name, card.kind, card.symbols, card.tag].join(" ").toLowerCase().includes(wanted));
  const shown = found.slice(0, most), ids = new Set(shown.map((card) => card.id));
  $("more").hidden = found.length <= most;
  for (const [id, tile] of tiles) if (!ids.has(id) && tiles.delete(id)) tile.remove();
  shown.forEach((card, at) => {
    if (!tiles.has(card.id)) tiles.set(card.id, $("card").content.firstElementChild.cloneNode(true));
    const tile = tiles.get(card.id);
    update(tile, card);
    if ($("sheet").children[at] !== tile) $("sheet").insertBefore(tile, $("sheet").children[at] ?? null);
  });
}

$("find").oninput = () => showSheet();
$("more").onclick = () => {
  most += AT_A_TIME;
  showSheet();
};
