// The pack as a sheet of cards. A card's tile lasts, so that a tap or another page's change never takes the cursor away.
import { $, el, fill, find, findAll, icon } from "../shared/dom.js";
import WORDS, { filledIn } from "../shared/words.js";
import "../shared/zoom.js";

/** @typedef {Protocol.DeskCard} Card */

const AT_A_TIME = 200;
export const search = find(document, "#find", HTMLInputElement);
/** @type {Map<string, HTMLElement>} */
const tiles = new Map();
/** @type {Card[]} */
let all = [];
let most = AT_A_TIME;

/** @type {(key: string, alt: string) => HTMLElement} */
export const pictureOf = (key, alt) =>
  el("span.pictured", {}, el("img", { src: `/pictures/${key}.jpg`, alt, loading: "lazy" }));

/** @type {(card: Card, field: string | undefined) => unknown} The template names the fields. */
const fieldOf = (card, field) => card[/** @type {keyof Card} */ (field)];

/** @type {(tile: HTMLElement, card: Card) => void} */
function update(tile, card) {
  /** @param {string} selector */
  const part = (selector) => find(tile, selector, HTMLElement);
  tile.dataset.card = card.id;
  fill(part(".face"), [card.picture, card.icon], () =>
    card.picture ? pictureOf(card.picture, card.name) : icon(card.icon),
  );
  for (const field of findAll(tile, "[data-field]")) {
    if (field !== document.activeElement) Object.assign(field, { value: fieldOf(card, field.dataset.field) });
  }
  for (const button of findAll(tile, "[data-needs]")) button.hidden = !fieldOf(card, button.dataset.needs);
  part("[data-photo]").textContent = card.picture ? WORDS["retake-picture"] : WORDS["take-picture"];
  const tag = card.tag || (card.takes_tag ? WORDS["no-sticker"] : WORDS["takes-no-sticker"]);
  part(".tag").textContent = card.copies ? filledIn(WORDS.copies, { tag, count: card.copies }) : tag;
}

const newTile = () =>
  find(document.importNode(find(document, "#card", HTMLTemplateElement).content, true), "li", HTMLElement);

export function showSheet(cards = all) {
  all = cards;
  const pictures = cards.filter((card) => card.picture).length;
  const tags = cards.filter((card) => card.tag).length;
  $("counts").textContent = filledIn(WORDS.counts, { cards: cards.length, pictures, tags });
  const wanted = search.value.trim().toLowerCase();
  const found = cards.filter(({ name, kind, symbols, tag }) =>
    `${name} ${kind} ${symbols} ${tag}`.toLowerCase().includes(wanted),
  );
  $("more").hidden = found.length <= most;
  const shown = found.slice(0, most);
  const ids = new Set(shown.map((card) => card.id));
  for (const [id, tile] of tiles) {
    if (ids.has(id)) continue;
    tiles.delete(id);
    tile.remove();
  }
  const sheet = $("sheet");
  shown.forEach((card, at) => {
    const tile = tiles.get(card.id) ?? newTile();
    tiles.set(card.id, tile);
    update(tile, card);
    if (sheet.children[at] !== tile) sheet.insertBefore(tile, sheet.children[at] ?? null);
  });
}

search.oninput = () => showSheet();
$("more").onclick = () => {
  most += AT_A_TIME;
  showSheet();
};
