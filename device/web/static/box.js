// The table's panel. It is sent a secret only while it peeks, and only the one that it asks for.
import { Asker } from "./asker.js";
import { watchKeys } from "./keys.js";
import { $, el, fill, icon } from "./dom.js";
import { Link, newId } from "./link.js";
import { Peek } from "./peek.js";
import { Speaker } from "./speaker.js";
import { showLink, showPeek, showReceipt, showView } from "./view.js";
import { pageOf } from "./walk.js";
import WORDS, { followLanguage } from "./words.js";

const HAND_OVER = 800; // peek is dead this long after a secret answer, so that a fumble shows nothing of the next seat's
const page = newId();
let table, take = true, handingOver = false;

const link = new Link({
  path: "/box/socket",
  hello: () => ({ page, take }),
  received: receive,
  settled: (message, receipt) => receipt.taken || showReceipt(receipt),
  changed() {
    showLink(link);
    if (!link.live) peek.set(null);
    show();
  },
});
const peek = new Peek(() => {
  link.post({ type: "peek", turn: peek.at ?? 0 });
  show();
});
const asker = new Asker(link, {
  changed: show,
  answered(offer) {
    if (!offer.secret) return;
    handingOver = true;
    peek.set(null);
    setTimeout(() => {
      handingOver = false;
      show();
    }, HAND_OVER);
  },
});
const speaker = new Speaker("/box/sound", $("caption"), () => $("sound").checked, (blocked) => ($("mute").hidden = !blocked));

const at = (place) => table.offers.filter((offer) => offer.place === place);
const isSecrets = (offer) => offer.secret && offer.aside;

function receive(message, fresh) {
  const before = table;
  table = { offers: [], ...message };
  take = false;
  followLanguage(table.lang);
  $("elsewhere").hidden = Boolean(table.view);
  $("play").hidden = !table.view;
  asker.update(at("ask")[0] ?? null, table.offers);
  if (!table.offers.some((offer) => offer.turn === peek.at)) peek.set(null);
  else if (fresh) link.post({ type: "peek", turn: peek.at });
  if (table.view) {
    $("where").textContent = [table.box, table.game].filter(Boolean).join(" · ");
    $("timer").textContent = table.timer;
    document.body.classList.toggle("dark", table.dark);
    if (table.playing !== before?.playing) $("invite").open = !table.playing;
    showView(table);
    showDoor();
    showPlayers();
    showMenu();
    fill($("troubles"), table.troubles, () => table.troubles.map((trouble) => el("p.alert", {}, trouble)));
    $("host").textContent = table.host;
    speaker.hear(table.sounds);
  }
  fill($("notices"), table.notices, () => (table.notices ?? []).map(({ title, lines = [], refusal }) =>
    el(refusal ? "p.refused" : "p.taken", {}, !refusal && el("strong", {}, title, ": "), lines.map((line) => [line, " "]))));
  showFocus();
  show();
}

// A button outlasts its offer's number, so that a click survives the other players' moves.
const opener = ({ key, seat, label }, tag = "button") =>
  el(tag, { "data-offer": key, onclick: () => asker.open(table.offers.find((offer) => offer.key === key && offer.seat === seat && offer.place !== "ask")) }, label);
const looks = (offers) => offers.map(({ key, seat, label, group }) => [key, seat, label, group]);

function showDoor() {
  if ($("address").textContent !== table.address) $("code").src = `/code.svg?${newId()}`;
  $("address").textContent = table.address;
  const doors = at("door"), requests = at("request");
  const everyone = !table.open && doors.length > 0 && requests.length > 0;
  fill($("door"), [looks(doors), everyone, table.open], () => [
    table.open && el("p.news", {}, WORDS["door-open"]),
    !everyone && doors.map((offer) => opener(offer, table.open ? "button" : "button.primary")),
  ]);
  const choice = (offer) => ({ key, label }) => el("button", { "data-key": key, onclick: () => asker.finish(offer, [key]) }, label);
  fill($("requests"), [requests, everyone], () => [
    requests.map((offer) => el("div", {}, el("span", {}, offer.text), offer.choices.map(choice(offer)))),
    everyone && opener(doors[0], "button.primary"),
  ]);
}

function showPlayers() {
  const offers = at("seat"), secretsOf = (seat) => table.offers.find((offer) => offer.seat === seat && isSecrets(offer))?.turn;
  const button = (offer) => isSecrets(offer)
    ? peek.bind(el("button.peek", { "aria-label": `${WORDS["peek-at"]}: ${offer.who}` }, icon("eye"), ` ${WORDS["peek-at"]}`), () => secretsOf(offer.seat))
    : opener(offer);
  fill($("players"), [table.seats, looks(offers), table.view.waiting], () => table.seats.length === 0 ? el("li.quiet", {}, WORDS.nobody) : table.seats.map(({ number, name, icon: picture, where }) =>
    el(table.view.waiting.includes(number) ? "li.due" : "li", { "data-seat": number },
      el("b", {}, number),
      el("span.name", {}, el("bdi", {}, name), el("small", {}, icon(picture), ` ${where}`)),
      offers.filter((offer) => offer.seat === number).reverse().map(button))));
}

function showMenu() {
  const offers = at("menu"), groups = [...new Set(offers.map((offer) => offer.group))];
  const buttons = (group) => offers.filter((offer) => offer.group === group).map((offer) => opener(offer));
  const wasOpen = Boolean($("menu").querySelector("details[open]"));
  fill($("menu"), looks(offers), () => groups.map((group) => (group ? el("details", { open: wasOpen }, el("summary", {}, group), buttons(group)) : buttons(group))));
}

function showFocus() {
  $("unfocused").hidden = !(table?.types && table.tap) || (document.hasFocus() && !document.activeElement.matches("#naming input"));
}

function show() {
  const offer = asker.current, peeked = table?.peeked?.turn === peek.at ? table.peeked : null;
  const asking = Boolean(offer?.secret) && peek.at === offer.turn;
  asker.show(offer?.secret ? asking && peeked : offer, table?.secrets ?? [], WORDS["look-away"]);
  const pages = peeked && isSecrets(peeked) ? [{ title: peeked.label }, ...peeked.pages] : [];
  fill($("secrets"), pages, () => pages.map(pageOf));
  $("peek-bar").hidden = !offer?.secret;
  $("peek").disabled = handingOver || asker.sending;
  showPeek(asking, offer?.who ? `${offer.who} · ${WORDS.peek}` : WORDS.peek);
}

peek.bind($("peek"), () => asker.current.turn);
watchKeys({
  typed: (line) => link.send({ type: "typed", line }),
  spaceDown() {
    const may = Boolean(asker.current?.secret) && !$("peek").disabled;
    if (may) peek.set(asker.current.turn);
    return may;
  },
  spaceUp: () => peek.set(null),
});
for (const change of ["focus", "blur", "focusin", "focusout"]) addEventListener(change, () => setTimeout(showFocus));
addEventListener("blur", () => peek.set(null));
addEventListener("click", () => ($("mute").hidden = true));
$("take-over").onclick = () => {
  take = true;
  link.open();
};
$("naming").querySelector("form").onsubmit = (event) => {
  event.preventDefault();
  const { seat, player } = event.target.elements;
  link.send({ type: "name", seat: Number(seat.value), name: player.value });
  seat.value = Math.min(Number(seat.max), Number(seat.value) + 1);
  player.value = "";
};
