// Touch a picture to enlarge it. The large one goes when the small one does, so a secret cannot outlast its peek.
const dialog = document.body.appendChild(Object.assign(document.createElement("dialog"), { className: "zoom" }));
/** @type {HTMLImageElement | undefined} */
let source;
const watcher = new MutationObserver(() => {
  if (!source?.isConnected) close();
});

function close() {
  watcher.disconnect();
  dialog.replaceChildren();
  if (dialog.open) dialog.close();
}

/** @param {HTMLImageElement} image */
export function zoom(image) {
  source = image;
  const name = image.parentElement?.textContent ?? "";
  const words = image.parentElement?.querySelector(".unseen") ? "" : name;
  const button = document.createElement("button");
  button.append(Object.assign(new Image(), { src: image.src, alt: words ? "" : name || image.alt }), words);
  dialog.replaceChildren(button);
  if (!dialog.open) dialog.showModal();
  watcher.observe(document.body, { childList: true, subtree: true });
}

dialog.onclick = close;
dialog.oncancel = close;
addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLImageElement)) return;
  if (target.matches(".pictured > img") && !target.closest("button, summary")) zoom(target);
});
