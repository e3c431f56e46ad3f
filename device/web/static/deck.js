// The role deck's form: names follow as they are typed, and so does the preview.
import { ask, patch } from "./live.js";

const form = document.getElementById("deck");
let timer, sent = 0, changed = false;

function followNames() {
  const named = (row) => form.elements[`${row}-name`].value.trim();
  for (const node of form.querySelectorAll("[data-name]")) node.textContent = named(node.dataset.name);
  for (const node of form.querySelectorAll("[data-row]")) node.hidden = !named(node.dataset.row);
}

// While saving would lose what has been typed, it is not offered.
async function preview() {
  const number = ++sent, { page, status } = await ask(form.action, { method: "POST", body: new URLSearchParams([["do", "preview"], ...new FormData(form)]) });
  if (number !== sent) return;
  if (page) patch(document.getElementById("preview"), page);
  document.getElementById("signed-out").hidden = status !== 401;
  document.getElementById("unreached").hidden = Boolean(page) || status === 401;
  for (const button of form.querySelectorAll("button")) button.disabled = !page;
  if (!page) timer = setTimeout(preview, 2000);
}

form.addEventListener("input", () => {
  changed = true;
  followNames();
  clearTimeout(timer);
  timer = setTimeout(preview, 300);
});
form.addEventListener("submit", (event) => (event.submitter?.value === "preview" ? event.preventDefault() : (changed = false)));
addEventListener("beforeunload", (event) => changed && event.preventDefault());
followNames();
