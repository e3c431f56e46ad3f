// The page's own words come with it, in one language.
const WORDS = JSON.parse(document.getElementById("words").textContent);
export default WORDS;

export const worded = (name, values) => WORDS[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);

// The table's language has changed.
export function followLanguage(code) {
  if (code && code !== document.documentElement.lang) location.reload();
}
