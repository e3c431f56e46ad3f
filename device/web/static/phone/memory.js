// What a phone remembers: its token, its name and its language.
import { el, find } from "../shared/dom.js";
import WORDS from "../shared/words.js";

// The tab's history outlasts a reload even where cookies are blocked, and there localStorage throws.

/** @type {(key: string, value: string) => void} */
export function remember(key, value) {
  if (history.state?.[key] === value) return;
  history.replaceState({ ...history.state, [key]: value }, "");
  try {
    localStorage.setItem(key, value);
  } catch {
    // The history has it.
  }
}

/** @type {(key: string) => string} */
export function recall(key) {
  try {
    return history.state?.[key] || localStorage.getItem(key) || "";
  } catch {
    return "";
  }
}

/** @param {string} code It goes in the address, since the words come with the page. */
function switchTo(code) {
  remember("language", code);
  history.replaceState(history.state, "", `?lang=${encodeURIComponent(code)}`);
  location.reload();
}

export function offerLanguages() {
  const chosen = recall("language");
  if (chosen in WORDS.languages && chosen !== WORDS.own && !location.search.includes("lang=")) switchTo(chosen);
  const select = find(document, "#language", HTMLSelectElement);
  for (const [code, name] of Object.entries(WORDS.languages)) {
    select.append(el("option", { value: code, lang: code, selected: code === document.documentElement.lang }, name));
  }
  select.onchange = () => switchTo(select.value);
}
