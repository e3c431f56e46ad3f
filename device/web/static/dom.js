// Building pages from data. Text only ever becomes text nodes, never markup.

export const $ = (id) => document.getElementById(id);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function el(tag, props = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(props)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export function icon(name) {
  const node = el("span.icon", { "aria-hidden": "true" });
  node.style.setProperty("--icon", `url("/icon/${encodeURIComponent(name || "clone")}.svg")`);
  return node;
}

// Rebuilds a node only when its data has changed, so that focus and clicks survive.
export function fill(node, data, build) {
  const key = JSON.stringify(data);
  if ("filledWith" in node && node.filledWith === key) return false;
  node.filledWith = key;
  node.replaceChildren(...[build()].flat(Infinity).filter(Boolean));
  return true;
}

export function face(label, picture, marks = [], said = marks.join(", ")) {
  const symbols = marks.length > 0 && el("span.marks", { role: "img", "aria-label": said }, marks.map(icon));
  return [icon(picture), el("span", {}, label), symbols];
}

export function board(rows) {
  const piece = ({ label, icon: picture, marks, said, style = "card" }) =>
    el(`li.piece.${style}`, {}, style === "back" ? el("span.unseen", {}, label) : face(label, picture, marks, said));
  return rows.map((row) => [el("h3", {}, row.title), el("ul.pieces", {}, row.pieces.map(piece))]);
}
