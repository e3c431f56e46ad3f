// One step of a prompt, as large buttons. It serves every game.
import { el, icon } from "./dom.js";
import { unknownKind } from "./walk.js";
import WORDS from "./words.js";
import { zoom } from "./zoom.js";

/** @param {Protocol.PageData} page */
export const pageNodes = (page) => [
  page.title && el("h2", {}, page.icon && icon(page.icon), " ", page.title),
  (page.lines ?? []).map((line) => el("p", {}, line)),
];

/** @param {Protocol.PromptData | null | undefined} prompt */
function fetchIconsOf(prompt) {
  if (!prompt) return;
  if ("then" in prompt) fetchIconsOf(prompt.then);
  if (!("choices" in prompt)) return;
  for (const choice of prompt.choices) {
    if (choice.icon) icon(choice.icon);
    fetchIconsOf(choice.then);
  }
}

/**
 * As a secret question comes, so that no request tells which way someone goes through it.
 * @param {Protocol.PromptData} prompt
 */
export function fetchEveryIcon(prompt) {
  fetchIconsOf(prompt);
  for (const name of ["square-check", "minus", "rotate-left", "magnifying-glass-plus"]) icon(name);
}

/**
 * @param {Protocol.ChoiceData[]} choices
 * @param {(choice: Protocol.ChoiceData) => HTMLElement} buttonFor
 */
function choiceNodes(choices, buttonFor) {
  const nodes = choices.map((choice) => {
    const button = buttonFor(choice);
    const onclick = () => {
      const image = button.querySelector("img");
      if (image) zoom(image);
    };
    const enlarge = { "data-do": "enlarge", "aria-label": WORDS.enlarge, onclick };
    const hasPicture = Array.isArray(choice.label);
    return el("div.choice", {}, button, hasPicture && el("button", enlarge, icon("magnifying-glass-plus")));
  });
  return el("div.cards", {}, nodes);
}

/**
 * @typedef {object} Listener
 * @property {(values: string[]) => void} finished
 * @property {() => void} stepped to another step
 * @property {() => void} changed within this step
 */

/**
 * @param {import("./walk.js").Walk} walk
 * @param {Listener} listener
 */
export function stepNodes(walk, listener) {
  const { prompt } = walk.step;
  const back = () => {
    walk.back();
    listener.stepped();
  };
  const hasPages = prompt.kind === "read" && prompt.pages;
  return [
    prompt.text && !hasPages && el("h2", { tabindex: -1 }, prompt.text),
    controls(walk, listener),
    walk.steps.length > 1 && el("button", { "data-do": "back", onclick: back }, icon("rotate-left"), WORDS.back),
  ];
}

/** @type {(walk: import("./walk.js").Walk, listener: Listener) => Content} */
function controls(walk, { finished, stepped, changed }) {
  const { prompt, ticked, number } = walk.step;
  /** @param {Protocol.ChoiceData} [choice] */
  const answer = (choice) => {
    const values = walk.answer(choice);
    if (values) finished(values);
    else stepped();
  };
  /** @param {string} label */
  const ok = (label, disabled = false) =>
    el("button.primary", { "data-do": "ok", disabled, onclick: () => answer() }, label);
  /** @param {() => void} change */
  const andShow = (change) => () => {
    change();
    changed();
  };
  switch (prompt.kind) {
    case "read":
      return [prompt.pages?.map(pageNodes), prompt.count != null && el("p", {}, prompt.count), ok(prompt.ok)];
    case "one":
      return choiceNodes(prompt.choices, (choice) => {
        const words = el("span", {}, choice.label, choice.note && el("small", {}, choice.note));
        const onclick = () => answer(choice);
        return el("button", { "data-key": choice.key, onclick }, choice.icon && icon(choice.icon), words);
      });
    case "several":
      return [
        choiceNodes(prompt.choices, ({ key, label, icon: picture }) => {
          const isTicked = ticked.includes(key);
          const onclick = andShow(() => walk.toggle(key));
          const inside = [icon(isTicked ? "square-check" : "minus"), picture && icon(picture), el("span", {}, label)];
          return el("button", { "data-key": key, "aria-pressed": String(isTicked), onclick }, inside);
        }),
        ok(prompt.done, ticked.length < prompt.least),
      ];
    case "number": {
      const less = { "data-do": "less", "aria-label": WORDS.less, onclick: andShow(() => walk.add(-1)) };
      const more = { "data-do": "more", "aria-label": WORDS.more, onclick: andShow(() => walk.add(1)) };
      return [
        el("div.stepper", {}, el("button", less, "−"), el("output", {}, number), el("button", more, "+")),
        ok(`${WORDS.enter} ${number}`),
      ];
    }
    default:
      return unknownKind(prompt);
  }
}
