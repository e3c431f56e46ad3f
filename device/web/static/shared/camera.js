// From the camera to cut cards: a photo, four corners dragged onto the layout, and a look at the result.
import { release, unpack } from "./album.js";
import { cornerEditor } from "./corners.js";
import { el, find, icon } from "./dom.js";
import WORDS from "./words.js";

/**
 * @typedef {object} Job
 * @property {string} title
 * @property {number} rows
 * @property {number} columns
 * @property {boolean} [fixed] whether the rows and columns cannot be changed
 * @property {string[]} [cards] that are expected
 * @property {boolean} [ordered] whether to name them
 * @property {Record<string, string>} query for keeping them
 * @property {Record<string, string>} [headers]
 */

const LARGEST = 50e6;
const PATIENCE = 150e3;
const [NEAR, FAR] = [0.08, 0.92]; // where the corners start
const MOST_IN_A_ROW = 13;

const dialog = document.body.appendChild(el("dialog.camera"));
const input = document.body.appendChild(
  el("input", { id: "camera", type: "file", accept: "image/*,.heic,.heif", hidden: true }),
);
const hasCamera = "capture" in HTMLInputElement.prototype; // only phones' browsers know it
/** @type {Job} */
let job;
/** @type {{blob: Blob, image: HTMLImageElement, turns: number, corners: number[][]}} */
let photo;
/** @type {{id: string, pictures: import("./album.js").Picture[]}} */
let cut = { id: "", pictures: [] };
let sending = new AbortController();

/** @param {Job} wanted */
export function photograph(wanted) {
  job = wanted;
  pickPhoto(true);
}

/** @param {boolean} byCamera Android's own picker has no camera, so a phone must be asked for one or the other. */
function pickPhoto(byCamera) {
  if (byCamera) input.setAttribute("capture", "environment");
  else input.removeAttribute("capture");
  input.click();
}

// Whoever closes the camera may have taken the photo already.
input.oncancel = () => {
  if (!hasCamera || dialog.open) return;
  dialog.showModal();
  show(buttons(retakeButtons("button.primary", WORDS["take-photo"])));
};

input.onchange = async () => {
  const file = input.files?.[0];
  if (!file) return;
  if (!dialog.open) dialog.showModal();
  /** @param {string} why */
  const offerAnother = (why) => show(alertNode(why), buttons(retakeButtons("button.primary")));
  if (file.size > LARGEST) offerAnother(WORDS["too-large"]);
  else await send("/photo", file, WORDS["sending-photo"], offerAnother, takeUpright);
  input.value = "";
};

/** @param {Response} reply */
async function takeUpright(reply) {
  if (photo) URL.revokeObjectURL(photo.image.src);
  const blob = await reply.blob();
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await new Promise((loaded) => image.addEventListener("load", loaded));
  // biome-ignore format: they are in the order of the corners
  photo = { blob, image, turns: 0, corners: [[NEAR, NEAR], [FAR, NEAR], [FAR, FAR], [NEAR, FAR]] };
  showCorners();
}

function close() {
  sending.abort();
  dialog.close();
  dialog.replaceChildren();
}
dialog.oncancel = close;

/** @param {Content[]} nodes */
function show(...nodes) {
  dialog.replaceChildren(el("div", {}, el("h2", { tabindex: -1 }, job.title), nodes));
  find(dialog, "h2", HTMLElement).focus();
}

/** @param {string} text */
const alertNode = (text) => el("p.alert", { role: "alert" }, text);

/** @param {Content[]} own */
const buttons = (...own) =>
  el("div.buttons", {}, own, el("button", { "data-do": "cancel", onclick: close }, WORDS.cancel));

const retakeButtons = (tag = "button", label = WORDS.retake) => [
  el(tag, { "data-do": "retake", onclick: () => pickPhoto(true) }, icon("camera"), ` ${label}`),
  hasCamera && el("button", { "data-do": "choose", onclick: () => pickPhoto(false) }, WORDS["choose-photo"]),
];

/**
 * @param {string} url
 * @param {Blob | null} body
 * @param {string} doing
 * @param {(why: string) => void} failed
 * @param {(reply: Response) => unknown} done
 */
async function send(url, body, doing, failed, done) {
  show(el("p", { role: "status" }, doing), buttons());
  sending.abort();
  const own = new AbortController();
  sending = own;
  const late = setTimeout(() => own.abort(), PATIENCE);
  try {
    const reply = await fetch(url, { method: "POST", body, headers: job.headers, signal: own.signal });
    if (reply.ok) await done(reply);
    else failed(await reply.text());
  } catch {
    if (own === sending && dialog.open) failed(WORDS["no-box"]);
  }
  clearTimeout(late);
}

function turn() {
  const [first, second, third, last] = photo.corners;
  photo.turns = (photo.turns + 1) % 4;
  photo.corners = [last, first, second, third].map(([x, y]) => [1 - y, x]);
  showCorners();
}

function showCorners(trouble = "") {
  const editor = cornerEditor(photo, job);
  /** @param {"rows" | "columns"} name */
  const counter = (name) => {
    const numbers = Array.from({ length: MOST_IN_A_ROW }, (_, at) => at + 1);
    const options = numbers.map((number) => el("option", { selected: number === job[name] }, number));
    const select = el("select", { name }, options);
    select.onchange = () => {
      job[name] = Number(select.value);
      editor.draw();
    };
    return el("label", {}, WORDS[name], select);
  };
  const names = job.cards?.filter(Boolean) ?? [];
  const turnButton = el("button", { "data-do": "turn", onclick: turn }, icon("rotate-right"), ` ${WORDS.turn}`);
  show(
    trouble ? alertNode(trouble) : el("p", {}, WORDS.corners),
    job.ordered && names.length > 1 && el("p.quiet", {}, `${WORDS["in-this-order"]} ${names.join(", ")}`),
    editor.node,
    el("div.buttons", {}, !job.fixed && [counter("rows"), counter("columns")], turnButton),
    buttons(el("button.primary", { "data-do": "cut", onclick: cutUp }, WORDS.cut), retakeButtons()),
  );
  editor.draw();
}

function cutUp() {
  if (job.rows * job.columns < (job.cards?.length ?? 0)) {
    showCorners(WORDS["too-few"]);
    return;
  }
  let unturned = photo.corners;
  for (let n = 0; n < photo.turns; n++) unturned = unturned.map(([x, y]) => [y, 1 - x]);
  const corners = unturned.flatMap(([x, y]) => [x * photo.image.width, y * photo.image.height]).join();
  const query = new URLSearchParams({ rows: String(job.rows), columns: String(job.columns), corners });
  send(`/photo/cut?${query}`, photo.blob, WORDS.cutting, showCorners, async (reply) => {
    release(cut.pictures);
    cut = { id: reply.headers.get("X-Cut") ?? "", pictures: await unpack(await reply.blob()) };
    showCards();
  });
}

function showCards(trouble = "") {
  const cards = cut.pictures
    .slice(0, job.cards?.length)
    .map(({ image }, at) => el("li", {}, image && Object.assign(image, { alt: "" }), job.cards?.[at] || at + 1));
  const list = el("ol.cuts", {}, cards);
  list.style.setProperty("--columns", String(job.columns));
  const query = new URLSearchParams({ ...job.query, cut: cut.id });
  const keep = () => send(`/photo/keep?${query}`, null, WORDS.sending, showCards, close);
  show(
    trouble ? alertNode(trouble) : el("p", {}, WORDS.right),
    list,
    buttons(
      el("button.primary", { "data-do": "keep", onclick: keep }, WORDS.use),
      el("button", { "data-do": "back", onclick: () => showCorners() }, WORDS.back),
    ),
  );
}
