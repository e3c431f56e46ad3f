// Keeping parts of the host's pages fresh, and asking before anything drastic.
const PATIENCE = 4000;

/**
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<{status?: number, page?: Document}>}
 */
export async function fetchPage(url, options) {
  const stop = new AbortController();
  const late = setTimeout(() => stop.abort(), PATIENCE);
  const address = new URL(url, location.href);
  address.searchParams.set("lang", document.documentElement.lang);
  try {
    const reply = await fetch(address, { ...options, signal: stop.signal });
    if (!reply.ok) return { status: reply.status };
    return { status: reply.status, page: new DOMParser().parseFromString(await reply.text(), "text/html") };
  } catch {
    return {};
  } finally {
    clearTimeout(late);
  }
}

/** @param {Node} node */
const idOf = (node) => (node instanceof Element ? node.id : "");

/**
 * Changes only what differs, so that the focus stays where it is. What has an id is never made into something else.
 * @param {Node} old
 * @param {Node} fresh
 */
function follow(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const focused = document.activeElement;
  const spare = [...old.childNodes];
  [...fresh.childNodes].forEach((child, at) => {
    const match = spare.findIndex((one) => one.nodeName === child.nodeName && idOf(one) === idOf(child));
    const node = match < 0 ? child : spare.splice(match, 1)[0];
    if (node !== child) follow(node, child);
    if (old.childNodes[at] !== node) old.insertBefore(node, old.childNodes[at] ?? null);
  });
  for (const node of spare) node.remove();
  if (focused instanceof HTMLElement && focused.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

/**
 * @param {HTMLElement} node
 * @param {Document} page that has a newer one with the same id
 */
export function patch(node, page) {
  const fresh = page.getElementById(node.id);
  if (fresh) follow(node, fresh);
}

/**
 * A part that cannot be had afresh is not shown, since it would pass for the truth.
 * @param {HTMLElement} node
 * @param {string} url
 */
export async function keepFresh(node, url, afterwards = async () => {}) {
  const { page, status } = await fetchPage(url);
  if (status === 401) {
    location.reload();
    return;
  }
  if (page) patch(node, page);
  node.hidden = !page;
  document.getElementById("unreached")?.toggleAttribute("hidden", Boolean(page));
  const bell = node.querySelector(".call") ? "🔔 " : "";
  document.title = document.title.replace(/^(🔔 |⚠ )?/u, page ? bell : "⚠ ");
  if (page) await afterwards();
  setTimeout(() => keepFresh(node, url, afterwards), 1000);
}

addEventListener("click", (event) => {
  const question = event.target instanceof HTMLElement && event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
