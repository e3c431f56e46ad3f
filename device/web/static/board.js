// What lies open on the table, for phones, the table's panel and the shared screen alike.
import { el, fill, icon } from "./dom.js";
import "./zoom.js";

export function face(label, picture, marks = [], said = marks.join(", ")) {
  const symbols = marks.length > 0 && el("span.marks", { role: "img", "aria-label": said }, marks.map(icon));
  return [el("span.words", {}, label), picture && icon(picture), symbols];
}

function piece({ label, icon: picture, marks, said, style, note }) {
  const blank = style === "back" || (style === "gap" && !/^\d+$/.test(label));
  const front = blank ? [el("span.unseen", {}, label), picture && icon(picture)] : face(label, picture, marks, said);
  const card = el(`div.piece.${style}${picture || blank ? "" : ".plain"}`, {}, front);
  card.style.setProperty("--longest", Math.max(...card.textContent.split(/[\s-]/).map((word) => word.length), 1));
  return el("li", {}, card, note && el("small.note", {}, note));
}

// Makes a node's children match a list, and leaves alone those that have not changed: only a new one arrives.
function match(parent, items, keyOf, build) {
  items.forEach((item, at) => {
    const key = JSON.stringify(keyOf(item)), old = parent.children[at];
    if (old?.key === key) return;
    const node = Object.assign(build(item), { key });
    if (old) old.replaceWith(node);
    else parent.append(node);
  });
  while (parent.children.length > items.length) parent.lastChild.remove();
}

export function showBoard(node, rows) {
  const places = ["line", "column", "side", "tray", "seats"];
  fill(node, rows.length > 0, () => rows.length > 0 && places.map((place) => el(`div.${place}`)));
  for (const place of rows.length > 0 ? places : []) {
    const area = node.querySelector(`:scope > .${place}`), own = rows.filter((row) => row.place === place);
    match(area, own, (row) => row.title, (row) => el("section", {}, el("h3", {}, row.title, row.icon && icon(row.icon)), el("ul.pieces")));
    own.forEach((row, at) => {
      area.children[at].dataset.row = rows.indexOf(row);
      area.children[at].style.setProperty("--count", row.pieces.length);
      match(area.children[at].lastChild, row.pieces, (one) => one, piece);
    });
  }
}
