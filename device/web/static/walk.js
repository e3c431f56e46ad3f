// One prompt and its follow-ups, as large buttons. It serves every game.
import { el, icon } from "./dom.js";
import WORDS from "./words.js";
import { zoom } from "./zoom.js";

export const pageOf = (page) => [page.title && el("h2", {}, page.icon && icon(page.icon), " ", page.title), (page.lines ?? []).map((line) => el("p", {}, line))];

const enlarge = ({ currentTarget }) => zoom(currentTarget.parentNode.querySelector("img"));
const cards = (choices, button) => el("div.cards", {}, choices.map((choice) =>
  el("div.choice", {}, button(choice), Array.isArray(choice.label) && el("button", { "data-do": "enlarge", "aria-label": WORDS.enlarge, onclick: enlarge }, icon("magnifying-glass-plus")))));

// Fetched as the question comes, so that no request tells which way someone goes through it.
function fetchIcons({ choices = [], then }) {
  for (const choice of choices) [choice.icon && icon(choice.icon), choice.then && fetchIcons(choice.then)];
  if (then) fetchIcons(then);
}

let walks = 0;

export class Walk {
  constructor(prompt, finished, changed) {
    this.serial = ++walks; // buttons belong to one walk, even if the next asks the same
    this.root = prompt;
    this.finished = finished;
    this.changed = changed;
    this.steps = [];
    this.enter(prompt, []);
    if (prompt.secret) [fetchIcons(prompt), ["square-check", "minus", "rotate-left", "magnifying-glass-plus"].map(icon)];
  }

  enter(prompt, before) {
    this.steps.push({ prompt, before, ticked: new Set(prompt.ticked), number: Math.max(prompt.start, prompt.low) });
  }

  go(then, ...values) {
    const path = [...this.steps.at(-1).before, ...values];
    if (!then) return this.finished(path);
    this.enter(then, path);
    this.changed(true);
  }

  nodes() {
    const step = this.steps.at(-1), { prompt } = step;
    const back = () => { this.steps.pop(); this.changed(true); };
    return [
      prompt.text && !prompt.pages && el("h2", { tabindex: -1 }, prompt.text),
      this[prompt.kind](step, prompt.choices),
      this.steps.length > 1 && el("button", { "data-do": "back", onclick: back }, icon("rotate-left"), WORDS.back),
    ];
  }

  read({ prompt }) {
    const count = prompt.count != null && el("p", {}, String(prompt.count));
    return [(prompt.pages ?? []).map(pageOf), count, el("button.primary", { "data-do": "ok", onclick: () => this.go(prompt.then) }, prompt.ok)];
  }

  one(step, choices) {
    return cards(choices, (choice) =>
      el("button", { "data-key": choice.key, onclick: () => this.go(choice.then, choice.key) },
        choice.icon && icon(choice.icon), el("span", {}, choice.label, choice.note && el("small", {}, choice.note))));
  }

  several({ prompt, ticked }, choices) {
    const toggle = (key) => {
      if (!ticked.delete(key) && ticked.size < (prompt.most ?? Infinity)) ticked.add(key);
      this.changed();
    };
    const chosen = () => choices.map((choice) => choice.key).filter((key) => ticked.has(key));
    return [
      cards(choices, ({ key, label, icon: picture }) =>
        el("button", { "data-key": key, "aria-pressed": String(ticked.has(key)), onclick: () => toggle(key) }, icon(ticked.has(key) ? "square-check" : "minus"), picture && icon(picture), el("span", {}, label))),
      el("button.primary", { "data-do": "ok", disabled: ticked.size < prompt.least, onclick: () => this.go(null, ...chosen()) }, prompt.done),
    ];
  }

  number(step) {
    const { low, high, then } = step.prompt;
    const add = (by) => () => { step.number = Math.min(high, Math.max(low, step.number + by)); this.changed(); };
    return [
      el("div.stepper", {},
        el("button", { "data-do": "less", "aria-label": WORDS.less, onclick: add(-1) }, "−"),
        el("output", {}, step.number),
        el("button", { "data-do": "more", "aria-label": WORDS.more, onclick: add(1) }, "+")),
      el("button.primary", { "data-do": "ok", onclick: () => this.go(then, String(step.number)) }, `${WORDS.enter} ${step.number}`),
    ];
  }
}
