// The virtual table. The table says who is asked for what; the top line, the keys and the cards follow that.
import { face } from "./board.js";
import { $, el, fill } from "./dom.js";
import { Keys } from "./sim-keys.js";
import { Panel } from "./sim-panel.js";
import { Setup } from "./sim-setup.js";
import { Speaker } from "./speaker.js";
import "./view.js";
import WORDS, { followLanguage } from "./words.js";

const EARLIER = 8; // phrases
const speaker = new Speaker("/sound", el("p"), () => $("sound").checked);
const seats = new Map();
let table, mine, sent = 0, fading;

const post = connect({
  received: (message) => (message.error ? setup.refuse(message.error) : show(message)),
  lost: () => ($("coach").textContent = WORDS.stopped),
});
const setup = new Setup(post, () => keys.back());
const box = new Panel(0, WORDS["the-box"], send);
box.node.classList.add("large");
$("box").append(box.node);
$("screen").title = WORDS["shared-screen"];
const keys = new Keys(box, () => [box, seats.get(mine)?.panel].filter((panel) => panel && !panel.node.hidden));
keys.watch($("screen"));
$("quick").onchange = () => post({ type: "pace", quick: $("quick").checked });
$("box").ondragover = (event) => event.preventDefault();

function send(message) {
  sent = Math.max(sent, table?.done ?? 0) + 1;
  if (post({ ...message, number: sent })) $("coach").setAttribute("aria-busy", "true");
  return sent;
}

function hint(text) {
  $("hint").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => ($("hint").textContent = ""), 2500);
}

function card(seat, { id, name, icon, marks, rules = [], due }, at) {
  const drop = () => send({ type: "drop", seat, card: id });
  const onclick = ({ currentTarget: node, detail }) => {
    if (detail > 1) return; // the second half of a double click would fall on the next card
    if (!due) return hint(WORDS["not-now"]);
    const from = node.getBoundingClientRect(), to = $("slot").getBoundingClientRect();
    const ghost = el("div.piece.flying", {}, face(name, icon));
    Object.assign(ghost.style, { left: `${from.left}px`, top: `${from.top}px` });
    document.body.append(ghost);
    const there = `${to.left + to.width / 2 - from.left - 38}px ${to.top - from.top}px`;
    ghost.animate({ translate: ["0 0", there], scale: ["1", "0.6 0.1"] }, { duration: 300, easing: "ease-in" }).onfinish = () => ghost.remove();
    keys.settle();
    drop();
  };
  const ondragstart = () => ($("box").ondrop = drop), number = at < 10 && String((at + 1) % 10);
  return el("button.piece", { "data-card": id, "data-key": number, "aria-disabled": String(!due), draggable: String(due), onclick, ondragstart },
    due && number && el("kbd", {}, number), face(name, icon, marks), rules.map((line) => el("small", {}, line)));
}

function seatOf(number) {
  if (!seats.has(number)) {
    const parts = { panel: new Panel(number, WORDS["your-pod"], send), plate: el("div.plate"), pulses: el("div.pulses") };
    parts.node = el("section.pod", { "data-seat": number }, parts.pulses, parts.plate, parts.panel.node);
    seats.set(number, parts);
  }
  return seats.get(number);
}

function buzz(parts, pulses) {
  if (!pulses || pulses[0] === parts.felt) return;
  parts.felt = pulses[0];
  for (const seconds of pulses[1].slice(0, 40)) {
    const mark = el("span");
    mark.style.width = `${6 + 30 * seconds}px`;
    parts.pulses.append(mark);
    setTimeout(() => mark.remove(), 1200 + 400 * pulses[1].length);
  }
  parts.node.classList.toggle("buzzing", pulses[1].length > 0);
  setTimeout(() => parts.node.classList.remove("buzzing"), 1000 * pulses[1].reduce((sum, seconds) => sum + seconds, 0));
}

// The seat that is asked has its pod under the box, and its cards in the hand.
function showSeats(newly) {
  const people = table.seats.filter((seat) => seat.person).map((seat) => seat.seat);
  if (newly && table.asked.seat) mine = table.asked.seat;
  if (!people.includes(mine)) mine = people[0];
  fill($("dock"), mine ?? null, () => mine && seatOf(mine).node);
  fill($("others"), [mine, table.seats.length], () => table.seats.filter(({ seat }) => seat !== mine).map(({ seat }) => seatOf(seat).node));
  for (const { seat, name, person, guest, waited, pod } of table.seats) {
    const parts = seatOf(seat), own = seat === mine;
    const bring = () => { mine = seat; show(table); };
    const swap = () => post({ type: "sit", seat, person: !person });
    fill(parts.plate, [name, person, guest, own], () => [
      el("span", {}, el("bdi", {}, name), person && `: ${guest ? WORDS.guest : WORDS.you}`),
      person && !own ? el("button", { onclick: bring }, WORDS["show-seat"]) : !guest && el("button", { onclick: swap }, WORDS[person ? "to-demo" : "sit-here"]),
    ]);
    parts.node.classList.toggle("waited", waited);
    parts.panel.show(pod, table, own);
    buzz(parts, pod?.pulses);
  }
  const sticker = table.game ? [] : [{ id: "sticker", name: WORDS.sticker, icon: "wifi", due: true }];
  const [holder, cards] = table.playing ? [mine, table.seats[mine - 1]?.hand ?? []] : [0, [...table.spare, ...sticker]];
  fill($("hand"), [holder, cards], () => cards.map((one, at) => card(holder, one, at)));
  $("slot").classList.toggle("open", cards.some((one) => one.due));
}

// The real page, on the real socket. It finds its seat as any phone does that has been here before.
function showPhone() {
  $("phone").hidden = !table.phone;
  fill($("phone"), table.phone?.token ?? null, () => {
    if (!table.phone) return null;
    localStorage.setItem("token", table.phone.token);
    return keys.watch(el("iframe", { src: `/phone?lang=${table.lang}`, title: WORDS["your-phone"] }));
  });
  $("phone").classList.toggle("asks", table.asked.phone);
}

// All at once, since the eye is quicker than the voice. What was said since the last press is bright.
function showCaptions() {
  const hush = table.sounds.findLast(([, text], at) => text === null && table.sounds.slice(at).some(([, , speech]) => speech))?.[0] ?? 0;
  const said = table.sounds.filter(([, , speech]) => speech);
  const paragraph = (tag, phrases) => el(tag, {}, phrases.map(([, text]) => [el("span", {}, text), " "]));
  const earlier = said.filter(([number]) => number < hush).slice(-EARLIER), latest = said.filter(([number]) => number > hush);
  $("captions").hidden = !table.captioned;
  $("captions").classList.toggle("whole", table.unlit);
  if (fill($("captions"), said, () => [paragraph("p.quiet", earlier), paragraph("p", latest)])) $("captions").scrollTop = $("captions").scrollHeight;
}

function show(message) {
  const before = table;
  table = message;
  followLanguage(table.lang);
  setup.follow(table, !before && !table.game);
  const { line, panel, phone, seat } = table.asked, newly = [line, panel, seat].join() !== [before?.asked.line, before?.asked.panel, before?.asked.seat].join();
  Object.assign(document.body.dataset, { over: table.story.length > 0, phone: Boolean(table.phone), game: table.game, cards: table.cards });
  $("quick").checked = table.quick;
  box.show(table.box, table, true);
  showSeats(newly);
  showPhone();
  $("help").textContent = table.help;
  showCaptions();
  fill($("story"), table.story, () => table.story.map((page) => el("div", {}, el("h3", {}, page.title), (page.lines ?? []).map((one) => el("p", {}, one)))));
  if (newly && phone && seat === table.phone?.seat) keys.follow($("phone").firstChild);
  else if (newly && panel !== null) keys.follow(panel ? seatOf(panel).panel : box);
  if ($("coach").textContent !== line) $("coach").textContent = line;
  $("coach").setAttribute("aria-busy", String(table.done < sent));
  speaker.hear(table.sounds);
}

// A socket that comes back by itself, at once when the page wakes.
function connect({ received, lost }) {
  let socket;
  const open = () => {
    if (socket && socket.readyState <= WebSocket.OPEN) return;
    socket = new WebSocket(`ws://${location.host}/sim/socket`);
    socket.onopen = () => (sent = 0);
    socket.onmessage = (event) => received(JSON.parse(event.data));
    socket.onclose = () => {
      lost();
      setTimeout(open, 1000);
    };
  };
  document.addEventListener("visibilitychange", open);
  open();
  return (message) => socket.readyState === WebSocket.OPEN && !socket.send(JSON.stringify(message));
}
