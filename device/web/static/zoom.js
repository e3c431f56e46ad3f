// Touch a picture to enlarge it. The large one goes when the small one does, so a secret cannot outlast its peek.
const dialog = document.body.appendChild(Object.assign(document.createElement("dialog"), { className: "zoom" }));
let source;
const watcher = new MutationObserver(() => source.isConnected || close());

function close() {
  watcher.disconnect();
  dialog.replaceChildren();
  if (dialog.open) dialog.close();
}

export function zoom(image) {
  if (!(source = image)) return;
  const words = image.parentNode.querySelector(".unseen") ? "" : image.parentNode.textContent;
  const button = document.createElement("button");
  button.append(Object.assign(new Image(), { src: image.src, alt: words ? "" : image.parentNode.textContent || image.alt }), words);
  dialog.replaceChildren(button);
  if (!dialog.open) dialog.showModal();
  watcher.observe(document.body, { childList: true, subtree: true });
}

dialog.onclick = close;
dialog.oncancel = close;
addEventListener("click", ({ target }) => target.matches?.(".pictured > img") && !target.closest("button, summary") && zoom(target));
