// A phone as one seat's panel. Secrets are in the page only while peek is held.
import { board, connect, el, fill, icon } from "./dom.js";
import { pageOf, Walk } from "./phone-prompt.js";
import WORDS from "./phone-words.js";

const $ = (id) => document.getElementById(id);
const TOUCHES = { pulse: [160, 500], throb: [900, 500] };
const PEEK_LIMIT = 30000;
const vibrate = (pattern) => navigator.userActivation?.hasBeenActive !== false && navigator.vibrate?.(pattern);
let table, main, action, peeking, hiding, notes, felt;

for (const node of document.querySelectorAll("[data-words]")) node.textContent = WORDS[node.dataset.words];
for (const node of document.querySelectorAll("[data-label]")) node.setAttribute("aria-label", WORDS[node.dataset.label]);

const send = connect({
  opened: () => send({ type: "hello", token: localStorage.getItem("token") ?? "" }),
  received: receive,
  lost: () => { $("note").textContent = WORDS.lost; notes = undefined; peek(false); },
});

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isOnOffer = (walk) => table.offers.some((offer) => same(offer, walk.root));

function walkOf(prompt) {
  return new Walk(prompt, (values) => {
    if (!prompt.aside) send({ type: "answer", turn: table.turn, ask: prompt.key, values });
    action = null;
    vibrate(40);
    if (prompt.secret) peek(false);
    showAsk(true);
  }, showAsk);
}

function receive(message) {
  const before = table;
  table = message;
  if (table.token) localStorage.setItem("token", table.token);
  $("note").textContent = notes !== undefined && table.note[0] !== notes ? table.note[1] : "";
  if ($("note").textContent) vibrate([50, 50, 50, 50, 50, 50, 50]);
  notes = table.note[0];
  $("where").textContent = [table.box, table.game].filter(Boolean).join(" · ");
  $("who").textContent = table.who ?? "";
  $("join").hidden = table.seat > 0 || table.knocking;
  $("knocking").hidden = !table.knocking;
  $("play").hidden = !table.seat;
  document.body.classList.toggle("dark", Boolean(table.dark));
  if (!table.seat) {
    main = action = null;
    peek(false);
    return showSeats();
  }
  const ask = table.asked ? table.offers[0] : null;
  const fresh = !same(ask, main?.root ?? null) || table.turn !== before?.turn;
  if (fresh) main = ask && walkOf(ask);
  if (fresh && ask && !ask.optional) vibrate([350, 100, 350]);
  if (!same(table.view.felt, felt) && table.view.felt.length) vibrate(table.view.felt.flatMap((touch) => TOUCHES[touch]));
  felt = table.view.felt;
  if (action && !isOnOffer(action)) action = null;
  if (table.sitting !== before?.sitting || !(table.view.secrets.length || (action ?? main)?.root.secret)) peeking = false;
  showView();
  showAsk();
}

function showSeats() {
  $("name").value ||= localStorage.getItem("name") ?? "";
  fill($("seats"), [table.seats, table.names], () =>
    table.seats.map((label, at) => el("button", { value: at + 1 }, label, table.names[at + 1] && el("small", {}, table.names[at + 1]))));
}

$("join").onsubmit = (event) => {
  event.preventDefault();
  localStorage.setItem("name", $("name").value);
  send({ type: "join", seat: Number(event.submitter.value), name: $("name").value });
};
$("name").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault(); // or the form would ask for seat 1
  $("name").blur();
};

function showView() {
  const { view, teach } = table;
  fill($("now"), [view.title, view.lines, view.figure, view.news, view.waiting_for, teach && view.help], () => [
    view.figure && el("div.figure", {}, el("span.unseen", {}, `${WORDS.timer} `), view.figure),
    el("h1", {}, view.title),
    view.news.map((line) => el("p.news", {}, line)),
    view.lines.map((line) => el("p", {}, line)),
    view.waiting_for && el("p.quiet", {}, view.waiting_for),
    teach && view.help && el("p.lesson", {}, view.help),
  ]);
  fill($("board"), view.board, () => board(view.board.filter((row) => row.pieces.length)));
  fill($("pages"), view.pages, () => view.pages.map((page) => el("details", {}, el("summary", {}, page.title), (page.lines ?? []).map((line) => el("p", {}, line)))));
  const entries = () => table.offers.slice(table.asked ? 1 : 0);
  fill($("menu"), entries().map(({ key, label }) => [key, label]), () =>
    entries().map(({ key, label }, at) => el("button", { "data-offer": key, onclick: () => open(entries()[at]) }, label)));
}

function open(prompt) {
  action = walkOf(prompt);
  if (prompt.count) vibrate(Array(prompt.count).fill([160, 260]).flat());
  if (prompt.bare && !prompt.then) return action.go(null);
  showAsk(true);
  $("ask").scrollIntoView({ block: "center" });
}

function showAsk(moveFocus = false) {
  const walk = action ?? main, secret = walk?.root.secret, pages = table?.view?.secrets ?? [];
  const step = walk?.steps.at(-1), covered = secret && !peeking;
  const focused = document.activeElement?.closest("#ask button")?.dataset;
  const state = [walk?.serial, walk?.root, covered || [walk?.steps.length, step?.before, step?.number, [...(step?.ticked ?? [])]], Boolean(action)];
  const cancel = action && el("button", { "data-do": "cancel", onclick: () => { action = null; showAsk(); } }, icon("xmark"), WORDS.cancel);
  const changed = fill($("ask"), state, () => walk ? [covered ? [el("h2", { tabindex: -1 }, walk.root.text), el("p", {}, WORDS.covered)] : walk.nodes(), cancel] : []);
  if (changed && moveFocus) $("ask").querySelector("h2[tabindex], button")?.focus({ preventScroll: true });
  else if (changed && focused) [...$("ask").querySelectorAll("button")].find((button) => same({ ...button.dataset }, { ...focused }))?.focus();
  fill($("secrets"), peeking && !secret && pages, () => (peeking && !secret ? pages.map(pageOf) : []));
  if (secret && peeking && pages.length && step.prompt.kind !== "read" && changed) {
    $("ask").append(el("details", {}, el("summary", {}, WORDS["my-secrets"]), pages.map(pageOf)));
  }
  $("peek-bar").hidden = !(secret || pages.length);
  $("peek").setAttribute("aria-pressed", String(Boolean(peeking)));
  fill($("peek"), peeking, () => [icon(peeking ? "eye-slash" : "eye"), ` ${peeking ? WORDS.hide : WORDS.peek}`]);
}

function peek(on) {
  peeking = on;
  clearTimeout(hiding);
  if (on) hiding = setTimeout(() => peek(false), PEEK_LIMIT);
  showAsk();
}

// Holding shows until release. A short tap, or a screen reader's click, shows until the next.
let since = 0;
$("peek").onpointerdown = (event) => {
  $("peek").setPointerCapture(event.pointerId);
  since = peeking ? -Infinity : performance.now();
  peek(true);
};
$("peek").onpointerup = $("peek").onpointercancel = () => performance.now() - since > 350 && peek(false);
$("peek").onclick = (event) => !event.detail && !event.pointerType && peek(!peeking);
$("peek").oncontextmenu = (event) => event.preventDefault();
// Browsers make no click from a second finger, so while peek is held we make it ourselves.
$("ask").addEventListener("touchend", (event) => {
  if (event.touches.length) event.target.closest("button")?.click();
});
document.addEventListener("visibilitychange", () => peek(false));
