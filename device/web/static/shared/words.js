// The page's own words come with it, in one language.
/** @type {Protocol.Phrases} */
const WORDS = JSON.parse(document.getElementById("words")?.textContent ?? "{}");
export default WORDS;

/** @type {(name: string | undefined) => string} For a key that is in the page's HTML, or is put together. */
export const wordsFor = (name) => WORDS[/** @type {"back"} */ (name)];

/** @type {(template: string, values: Record<string, string | number>) => string} */
export const filledIn = (template, values) => template.replace(/\{(\w+)\}/g, (_, key) => String(values[key]));

/** @param {string} code the table's language, which may have changed */
export function followLanguage(code) {
  if (code !== document.documentElement.lang) location.reload();
}
