// A phone as one seat's panel. Secrets are in the page only while peek is held.
import { Asker } from "../shared/asker.js";
import { photograph } from "../shared/camera.js";
import { $, el, fill, find, icon, same } from "../shared/dom.js";
import { shield } from "../shared/fingers.js";
import { Link } from "../shared/link.js";
import { Peek } from "../shared/peek.js";
import { pageNodes } from "../shared/prompt.js";
import { requestNode, showBulletin } from "../shared/requests.js";
import { showLink, showPeek, showReceipt, showView } from "../shared/view.js";
import WORDS, { followLanguage } from "../shared/words.js";
import { offerLanguages, recall, remember } from "./memory.js";

/** @type {Record<string, number[]>} milliseconds on, off, on... */
const BUZZES = {
  pulse: [160, 500],
  throb: [900, 500],
  beat: [160, 260],
  taken: [40],
  refused: [50, 50, 50, 50, 50, 50, 50],
  yourTurn: [350, 100, 350],
};
const MY_SECRETS = 1; // a phone has only one thing to peek at

const nameField = find(document, "#name", HTMLInputElement);
const joinForm = find(document, "#join", HTMLFormElement);
/** @type {Protocol.PhoneState | undefined} */
let table;
/** @type {Protocol.PhoneSeated | undefined} The same, if this phone has a seat. */
let seated;

/** @param {number[]} pattern */
function vibrate(pattern) {
  if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(pattern);
}

offerLanguages();

/** @type {Link<Protocol.PhoneHello, Protocol.PhoneRequest, Protocol.PhoneState>} */
const link = new Link({
  path: "/socket",
  rests: true,
  hello: () => ({ type: "hello", token: recall("token"), lang: WORDS.own }),
  received: receive,
  settled(request, receipt) {
    if (request.type === "join" && !receipt.taken) $("why").textContent = receipt.text;
    if (receipt.text) showReceipt(receipt);
    vibrate(receipt.taken ? BUZZES.taken : BUZZES.refused);
  },
  changed() {
    showLink(link);
    show();
  },
});
const peek = new Peek(show);
const asker = new Asker(link, {
  changed: show,
  answered(offer) {
    if (offer.secret) peek.set(null);
  },
});

/** @param {Protocol.PhoneState} state */
function receive(state) {
  const [before, seatedBefore] = [table, seated];
  table = state;
  seated = state.state === "seated" ? state : undefined;
  if (state.token) remember("token", state.token);
  followLanguage(state.lang);
  $("where").textContent = [state.box, state.game].filter(Boolean).join(" · ");
  $("who").textContent = seated?.who ?? "";
  if (seated?.host && seated.host !== seatedBefore?.host) showReceipt({ taken: true, text: seated.host });
  $("host").textContent = seated?.host ?? "";
  joinForm.hidden = state.state !== "choosing";
  $("asking").hidden = state.state !== "asking";
  $("asked").textContent = state.state === "asking" ? state.asking : "";
  $("play").hidden = !seated;
  $("rules").hidden = !seated;
  document.body.classList.toggle("dark", Boolean(seated?.dark));
  if (asker.update(seated?.asked ? seated.offers[0] : null, seated?.offers ?? [])) vibrate(BUZZES.yourTurn);
  if (state.state === "choosing") showSeats(state, before);
  const felt = seated?.view.felt ?? [];
  if (felt.length > 0 && !same(felt, seatedBefore?.view.felt)) vibrate(felt.flatMap((touch) => BUZZES[touch]));
  const hasSecret = seated?.view.secrets.length || asker.current?.secret;
  if (seated?.game_number !== seatedBefore?.game_number || !hasSecret) peek.set(null);
  if (seated) showSeat(seated);
  show();
}

/**
 * @param {Protocol.PhoneChoosing} state
 * @param {Protocol.PhoneState | undefined} before
 */
function showSeats({ seats, names, why }, before) {
  if (before?.state !== "choosing") {
    nameField.value ||= recall("name");
    $("why").textContent = why || (before?.seat ? WORDS.freed : "");
    scrollTo(0, 0);
  }
  fill($("seats"), [seats, names], () =>
    seats.map((label, at) => {
      const seat = at + 1;
      const holder = names[seat] && el("small", {}, names[seat]);
      return el("button", { value: seat, type: "button", onclick: () => askForSeat(seat) }, label, holder);
    }),
  );
}

/** @param {number} seat */
function askForSeat(seat) {
  if (link.outbox.length > 0 || !joinForm.reportValidity()) return;
  remember("name", nameField.value);
  shield();
  link.send({ type: "join", seat, name: nameField.value });
}

joinForm.onsubmit = (event) => {
  event.preventDefault();
  nameField.blur();
};
$("withdraw").onclick = () => {
  if (link.outbox.length === 0) link.send({ type: "withdraw" });
};
$("rules").onclick = () => {
  /** @param {string} wanted */
  const offerOf = (wanted) => seated?.offers.find(({ key }) => key === wanted);
  asker.open(offerOf("box/SeeRules") ?? offerOf("box/Help"));
};

// A button outlasts its offer's number, so it looks its offer up when it is pressed.
const menuOffers = () => seated?.offers.slice(seated.asked ? 1 : 0).filter((offer) => !offer.place) ?? [];

/** @param {Protocol.OfferData} offer */
function openFromMenu(offer) {
  if (offer.prompt?.kind === "read" && offer.prompt.count) vibrate(Array(offer.prompt.count).fill(BUZZES.beat).flat());
  asker.open(offer);
}

/** @param {Protocol.OfferData[]} requests */
function showRequests(requests) {
  const build = () => requests.map((request) => requestNode(request, (offer, values) => asker.finish(offer, values)));
  if (!fill($("requests"), requests, build) || requests.length === 0) return;
  shield(); // it may have come up under a finger
  scrollTo(0, 0);
  vibrate(BUZZES.yourTurn);
}

/** @param {Protocol.PhoneSeated} state */
function showSeat(state) {
  showView(state);
  showBulletin(state.bulletin);
  showRequests(state.offers.filter((offer) => offer.place === "request"));
  /** @param {Protocol.PhotoRequestData} photo */
  const isTaken = (photo) => photo.key in state.album.photos;
  /** @param {Protocol.PhotoRequestData} photo */
  const shutter = (photo) => {
    const label = isTaken(photo) ? ` ${photo.label} (${WORDS.again})` : ` ${photo.label}`;
    return el("button", { "data-photo": photo.key, onclick: () => takePhoto(photo) }, icon("camera"), label);
  };
  const due = state.to_photograph.filter((photo) => photo.needed && !isTaken(photo));
  const others = state.to_photograph.filter((photo) => !due.includes(photo));
  fill($("photos"), due, () => due.map(shutter));
  const items = menuOffers().map(({ key, label, who }) => ({ key, label, who }));
  fill($("menu"), [items, others, others.map(isTaken)], () => [
    others.map(shutter),
    items.map(({ key, label, who }, at) => [
      who && who !== items[at - 1]?.who && el("p.whose", {}, who),
      el("button", { "data-offer": key, onclick: () => openFromMenu(menuOffers()[at]) }, label),
    ]),
  ]);
}

/** @param {Protocol.PhotoRequestData} photo */
function takePhoto({ key, label, cards, columns, needed }) {
  const headers = { Authorization: `Bearer ${recall("token")}`, "Accept-Language": document.documentElement.lang };
  const rows = Math.ceil(cards.length / columns);
  photograph({ title: label, rows, columns, cards, ordered: !needed, query: { photo: key }, headers });
}

function show() {
  const offer = asker.current;
  const secrets = seated?.view.secrets ?? [];
  const peeking = peek.at !== null;
  asker.show(offer?.secret && !peeking ? null : offer, secrets, WORDS.covered);
  const pages = peeking && !offer?.secret ? secrets : [];
  fill($("secrets"), pages, () => pages.map(pageNodes));
  $("peek-bar").hidden = !offer?.secret && secrets.length === 0;
  showPeek(peeking);
}

peek.bind(find(document, "#peek", HTMLButtonElement), () => MY_SECRETS);
