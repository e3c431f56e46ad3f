// Building pages from data. Text only ever becomes text nodes, never markup.
import { pictured } from "./album.js";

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
  node.append(...children.flat(Infinity).filter((child) => child || child === 0).map((child) => (child.words ? pictured(child) : child)));
  return node;
}

// Icons are fetched into the browser's cache one at a time. Left to the browser, those that are under way when the
// Wi-Fi drops would hang, and take up every connection that the page has for finding the box again.
const cached = new Map();
let queue = Promise.resolve();

async function cache(url) {
  const stop = new AbortController(), late = new Promise((done) => setTimeout(done, 2000)).then(() => stop.abort());
  const whole = await fetch(url, { signal: stop.signal }).then((reply) => reply.ok && reply.blob()).catch(() => null);
  return whole ? true : late.then(() => cache(url));
}

export function icon(name) {
  const node = el("span.icon", { "aria-hidden": "true" }), url = `/icon/${encodeURIComponent(name || "clone")}.svg`;
  if (name?.startsWith("data:")) return node.style.setProperty("--icon", `url("${name}")`) ?? node; // a secret one is never fetched
  if (!cached.has(url)) cached.set(url, (queue = queue.then(() => cache(url))));
  cached.get(url).then(() => node.style.setProperty("--icon", `url("${url}")`));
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
