// It is no module, and keeps to what the oldest televisions understand, since it is they who must run it.
// biome-ignore-all lint: none of today's ways of writing may be used here
if (!Array.prototype.at) {
  // That came with Chromium 92, Firefox 90 and Safari 15.4, and is the newest thing that the page needs.
  var words = /** @type {HTMLElement} */ (document.getElementById("words"));
  document.body.textContent = JSON.parse(words.textContent)["old-browser"];
  document.body.style.cssText = "padding: 2em; background: #14171f; color: #f1ede4; font: 32px sans-serif";
}
