// Keeping parts of the host's pages fresh, and asking before anything drastic.
const PATIENCE = 4000;

export async function ask(url, options) {
  const stop = new AbortController(), late = setTimeout(() => stop.abort(), PATIENCE);
  try {
    const reply = await fetch(`${url}${url.includes("?") ? "&" : "?"}lang=${document.documentElement.lang}`, { ...options, signal: stop.signal });
    return { status: reply.status, page: reply.ok && new DOMParser().parseFromString(await reply.text(), "text/html") };
  } catch {
    return {};
  } finally {
    clearTimeout(late);
  }
}

// Changes only what differs, so that the focus stays where it is. What has an id is never made into something else.
function follow(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType === Node.TEXT_NODE) return void (old.data = fresh.data);
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const focused = document.activeElement, spare = [...old.childNodes];
  [...fresh.childNodes].forEach((child, at) => {
    const match = spare.findIndex((one) => one.nodeName === child.nodeName && one.id === child.id);
    const node = match < 0 ? child : spare.splice(match, 1)[0];
    if (node !== child) follow(node, child);
    if (old.childNodes[at] !== node) old.insertBefore(node, old.childNodes[at] ?? null);
  });
  for (const node of spare) node.remove();
  if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

export const patch = (node, page) => follow(node, page.getElementById(node.id));

// A part that cannot be had afresh is not shown, since it would pass for the truth.
export async function keepFresh(node, url, then = () => {}) {
  const { page, status } = await ask(url);
  if (status === 401) return location.reload();
  if (page) patch(node, page);
  node.hidden = !page;
  document.getElementById("unreached").hidden = Boolean(page);
  document.title = document.title.replace(/^(🔔 |⚠ )?/u, !page ? "⚠ " : node.querySelector(".call") ? "🔔 " : "");
  if (page) await then();
  setTimeout(() => keepFresh(node, url, then), 1000);
}

addEventListener("click", (event) => {
  const question = event.target.dataset?.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
