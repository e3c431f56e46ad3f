// The role deck's form: names follow as they are typed, and so does the preview.
import { $, find, findAll } from "../shared/dom.js";
import { fetchPage, patch } from "./live.js";

const form = find(document, "#deck", HTMLFormElement);
let timer = 0;
let previewsAsked = 0;
let unsaved = false;

function followNames() {
  /** @param {string} [row] */
  const nameIn = (row) => find(form, `[name="${row}-name"]`, HTMLInputElement).value.trim();
  for (const node of findAll(form, "[data-name]")) node.textContent = nameIn(node.dataset.name);
  for (const node of findAll(form, "[data-row]")) node.hidden = !nameIn(node.dataset.row);
}

// While saving would lose what has been typed, it is not offered.
async function preview() {
  previewsAsked += 1;
  const number = previewsAsked;
  const body = new URLSearchParams({ do: "preview" });
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  const { page, status } = await fetchPage(form.action, { method: "POST", body });
  if (number !== previewsAsked) return;
  if (page) patch($("preview"), page);
  $("signed-out").hidden = status !== 401;
  $("unreached").hidden = Boolean(page) || status === 401;
  for (const button of form.querySelectorAll("button")) button.disabled = !page;
  if (!page) timer = setTimeout(preview, 2000);
}

form.addEventListener("input", () => {
  unsaved = true;
  followNames();
  clearTimeout(timer);
  timer = setTimeout(preview, 300);
});
form.addEventListener("submit", (event) => {
  if (event.submitter?.getAttribute("value") === "preview") event.preventDefault();
  else unsaved = false;
});
addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
followNames();
