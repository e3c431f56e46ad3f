// A phone as one seat's panel. Secrets are in the page only while peek is held.
import { Asker } from "./asker.js";
import { photograph } from "./camera.js";
import { $, el, fill, icon, same } from "./dom.js";
import { Link } from "./link.js";
import { Peek } from "./peek.js";
import { showLink, showPeek, showReceipt, showView } from "./view.js";
import { pageOf } from "./walk.js";
import WORDS, { followLanguage } from "./words.js";

const TOUCHES = { pulse: [160, 500], throb: [900, 500] };
const vibrate = (pattern) => navigator.userActivation?.hasBeenActive !== false && navigator.vibrate?.(pattern);
let table;

// The tab's history outlasts a reload even where cookies are blocked, and there localStorage throws.
function remember(key, value) {
  if (history.state?.[key] === value) return;
  history.replaceState({ ...history.state, [key]: value }, "");
  try {
    localStorage.setItem(key, value);
  } catch {}
}

function recall(key) {
  try {
    return history.state?.[key] || localStorage.getItem(key) || "";
  } catch {
    return "";
  }
}

// The choice goes in the address, since the words come with the page.
function readIn(code) {
  remember("language", code);
  history.replaceState(history.state, "", `?lang=${encodeURIComponent(code)}`);
  location.reload();
}

if (recall("language") in WORDS.languages && !location.search.includes("lang=") && recall("language") !== WORDS.own) readIn(recall("language"));
$("language").append(...Object.entries(WORDS.languages).map(([code, name]) => el("option", { value: code, lang: code, selected: code === document.documentElement.lang }, name)));
$("language").onchange = () => readIn($("language").value);

const link = new Link({
  path: "/socket",
  rests: true,
  hello: () => ({ token: recall("token"), lang: WORDS.own }),
  received: receive,
  settled(message, receipt) {
    if (message.type === "join" && !receipt.taken) $("why").textContent = receipt.text;
    if (receipt.text) showReceipt(receipt);
    vibrate(receipt.taken ? 40 : [50, 50, 50, 50, 50, 50, 50]);
  },
  changed() {
    showLink(link);
    show();
  },
});
const peek = new Peek(show);
const asker = new Asker(link, { changed: show, answered: (offer) => offer.secret && peek.set(null) });

function receive(message) {
  const before = table;
  table = message;
  if (table.token) remember("token", table.token);
  followLanguage(table.lang);
  $("where").textContent = [table.box, table.game].filter(Boolean).join(" · ");
  $("who").textContent = table.who ?? "";
  if (table.host && table.host !== before?.host) showReceipt({ taken: true, text: table.host });
  $("host").textContent = table.host ?? "";
  $("join").hidden = !table.seats;
  $("knocking").hidden = !table.knocking;
  $("asked").textContent = table.knocking ?? "";
  $("play").hidden = $("rules").hidden = !table.seat;
  document.body.classList.toggle("dark", Boolean(table.dark));
  if (asker.update(table.asked ? table.offers[0] : null, table.offers ?? [])) vibrate([350, 100, 350]);
  if (table.seats) showSeats(before);
  const felt = table.view?.felt ?? [];
  if (felt.length && !same(felt, before?.view?.felt)) vibrate(felt.flatMap((touch) => TOUCHES[touch]));
  if (table.sitting !== before?.sitting || !(table.view?.secrets.length || asker.current?.secret)) peek.set(null);
  if (table.seat) showSeat();
  show();
}

function showSeats(before) {
  if (!before?.seats) {
    $("name").value ||= recall("name");
    $("why").textContent = table.why || (before?.seat ? WORDS.freed : "");
    scrollTo(0, 0);
  }
  fill($("seats"), [table.seats, table.names], () =>
    table.seats.map((label, at) => el("button", { value: at + 1, type: "button", onclick: () => ask(at + 1) }, label, table.names[at + 1] && el("small", {}, table.names[at + 1]))));
}

function ask(seat) {
  if (link.outbox.length || !$("join").reportValidity()) return;
  remember("name", $("name").value);
  asker.shield();
  link.send({ type: "join", seat, name: $("name").value });
}

$("join").onsubmit = (event) => {
  event.preventDefault();
  $("name").blur();
};
$("withdraw").onclick = () => link.outbox.length || link.send({ type: "withdraw" });

$("rules").onclick = () => asker.open(table.offers.find(({ key }) => key === "box/SeeRules") ?? table.offers.find(({ key }) => key === "box/Help"));

function showSeat() {
  showView(table);
  const entries = () => table.offers.slice(table.asked ? 1 : 0);
  const open = (offer) => {
    if (offer.count) vibrate(Array(offer.count).fill([160, 260]).flat());
    asker.open(offer);
  };
  const taken = (photo) => photo.key in table.album.photos, due = (photo) => photo.needed && !taken(photo);
  const wanted = table.to_photograph.filter(due), others = table.to_photograph.filter((photo) => !due(photo));
  const shutter = (photo) => el("button", { "data-photo": photo.key, onclick: () => takePhoto(photo) }, icon("camera"), ` ${photo.label}`, taken(photo) && ` (${WORDS.again})`);
  fill($("photos"), wanted, () => wanted.map(shutter));
  fill($("menu"), [entries().map(({ key, label }) => [key, label]), others, others.map(taken)], () => [
    entries().map(({ key, label }, at) => el("button", { "data-offer": key, onclick: () => open(entries()[at]) }, label)),
    others.map(shutter),
  ]);
}

function takePhoto({ key, label, cards, columns, needed }) {
  const headers = { Authorization: `Bearer ${recall("token")}`, "Accept-Language": table.lang };
  photograph({ title: label, rows: Math.ceil(cards.length / columns), columns, cards, ordered: !needed, query: { photo: key }, headers });
}

function show() {
  const offer = asker.current, secrets = table?.view?.secrets ?? [], peeking = Boolean(peek.at);
  asker.show(offer?.secret && !peeking ? null : offer, secrets, WORDS.covered);
  const pages = peeking && !offer?.secret ? secrets : [];
  fill($("secrets"), pages, () => pages.map(pageOf));
  $("peek-bar").hidden = !(offer?.secret || secrets.length);
  showPeek(peeking);
}

peek.bind($("peek"), () => true);
