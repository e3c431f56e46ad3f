// The virtual table: seats round the box, and the cards in people's hands.
import { face, showBoard } from "./board.js";
import { $, el, fill } from "./dom.js";
import { Panel } from "./sim-panel.js";
import { refuse, setUp } from "./sim-setup.js";
import { Speaker } from "./speaker.js";

const KEYS = { ArrowLeft: "prev", ArrowUp: "prev", ArrowRight: "next", ArrowDown: "next", Enter: "ok", Escape: "back", Backspace: "back", Shift: "peek" };
const speaker = new Speaker("/sound", $("caption"), () => $("sound").checked);
const seats = new Map();
let keyed, wanted, greeted;

const send = connect({
  opened: () => {},
  received: (message) => (message.error ? refuse(message.error) : show(message)),
  lost: () => { $("coach").textContent = "The table has stopped. Start it again with: letterbox sim"; },
});
const ready = setUp(send);
const box = new Panel(0, send, giveKeys);
box.node.classList.add("large");
$("box").append(box.node);
giveKeys(box);
$("quick").onchange = () => send({ type: "pace", quick: $("quick").checked });

function giveKeys(panel) {
  if (panel === keyed) return;
  for (const name of keyed?.down ?? []) keyed.set(name, false);
  keyed?.node.classList.remove("keys");
  keyed = panel;
  keyed.node.classList.add("keys");
}

for (const type of ["keydown", "keyup"]) {
  addEventListener(type, (event) => {
    const onControl = event.key === "Enter" && event.target.closest("button, input");
    if (!KEYS[event.key] || onControl || $("setup").open) return;
    event.preventDefault();
    if (!event.repeat) keyed.set(KEYS[event.key], type === "keydown");
  });
}
addEventListener("blur", () => [...keyed.down].forEach((name) => keyed.set(name, false)));

function card(seat, { id, name, icon, marks, rules = [] }) {
  const drop = () => send({ type: "drop", seat, card: id });
  const onclick = ({ currentTarget: node }) => {
    const from = node.getBoundingClientRect(), to = $("slot").getBoundingClientRect();
    const ghost = el("div.piece.flying", {}, face(name, icon));
    Object.assign(ghost.style, { left: `${from.left}px`, top: `${from.top}px` });
    document.body.append(ghost);
    const there = `${to.left + to.width / 2 - from.left - 38}px ${to.top - from.top}px`;
    ghost.animate({ translate: ["0 0", there], scale: ["1", "0.6 0.1"] }, { duration: 300, easing: "ease-in" }).onfinish = () => ghost.remove();
    node.blur();
    drop();
  };
  const ondragstart = () => { $("box").ondrop = drop; };
  return el("button.piece", { "data-card": id, title: "Drop it in the slot", draggable: "true", onclick, ondragstart }, face(name, icon, marks), rules.map((line) => el("small", {}, line)));
}
$("box").ondragover = (event) => event.preventDefault();

function newSeat(number) {
  const panel = new Panel(number, send, giveKeys);
  const parts = { panel, plate: el("div.plate"), pulses: el("div.pulses"), hand: el("div.hand") };
  parts.pod = el("div.pod", {}, parts.pulses, parts.plate, panel.node);
  parts.node = el("section.seat", { "aria-label": `Seat ${number}`, "data-seat": number }, parts.pod, parts.hand);
  return parts;
}

// Clockwise from seat 1 at the bottom.
function arrange(count) {
  for (const { node } of seats.values()) node.remove();
  const side = Math.min(3, Math.floor(count / 3));
  for (let number = 1; number <= count; number++) {
    if (!seats.has(number)) seats.set(number, newSeat(number));
    const place = number === 1 ? "bottom" : number <= 1 + side ? "left" : number <= count - side ? "top" : "right";
    $(place).append(seats.get(number).node);
  }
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
  parts.pod.classList.toggle("buzzing", pulses[1].length > 0);
  setTimeout(() => parts.pod.classList.remove("buzzing"), 1000 * pulses[1].reduce((sum, seconds) => sum + seconds, 0));
}

function coach(table) {
  const mine = table.seats.filter((seat) => seat.human && !seat.phone);
  const asked = mine.find((seat) => seat.pod?.asks);
  const holding = mine.find((seat) => table.tap && seat.hand.length && seat.due);
  const panel = asked ? seats.get(asked.seat).panel : table.box.asks ? box : null;
  if (panel && panel !== wanted) giveKeys(panel);
  wanted = panel;
  const where = asked ? `pod ${asked.seat}` : "the box";
  if (!table.game) return "Use the box's buttons to pick a game, or press New game.";
  if (table.over) return "The game is over. Drop any card in the slot to hear its story.";
  if (panel?.state.secret && table.dark) return `In the dark: on ${where}, press next as many times as your choice, then ok.`;
  if (panel?.state.secret) return panel.state.peeking ? "Choose with prev and next, then press ok." : `It is secret: click peek on ${where}.`;
  if (table.dark && panel) return `The screens are off. Listen, and answer on ${where}. Back opens a menu with Light.`;
  if (holding && panel) return `Answer on ${where}, or click a card to drop it in the slot.`;
  if (holding) return "Click a card to drop it in the slot.";
  return panel ? `Your move, on ${where}.` : "The others are playing…";
}

function show(table) {
  if (!greeted && !table.game) ready.then(() => $("setup").showModal());
  greeted = true;
  if (seats.count !== table.seats.length) arrange((seats.count = table.seats.length));
  document.body.classList.toggle("dark", table.dark);
  document.body.classList.toggle("crowded", table.board.some((row) => row.place === "column"));
  document.body.dataset.over = table.over;
  $("quick").checked = table.quick;
  $("slot").classList.toggle("open", table.tap);
  $("title").textContent = table.game ? `${table.game}: ${table.title}` : "Welcome";
  $("help").textContent = table.over ? table.lines.join(" ") : table.help;
  if (!table.spoken) $("caption").textContent = "";
  box.update(table.box, table.spoken);
  showBoard($("board"), table.over ? [] : table.board.filter((row) => row.place !== "seats" || table.board[0].place !== "line"));
  fill($("story"), table.story, () => table.story.map((page) => el("section", {}, el("h3", {}, page.title), (page.lines ?? []).map((line) => el("p", {}, line)))));
  const spare = table.game ? table.spare : [...table.spare, { id: "sticker", name: "A new sticker", icon: "wifi" }];
  fill($("spare"), spare, () => spare.map((each) => card(0, each)));
  for (const seat of table.seats) {
    const parts = seats.get(seat.seat);
    const swap = () => send({ type: "sit", seat: seat.seat, human: !seat.human });
    fill(parts.plate, [seat.name, seat.human, seat.phone], () => [
      `${seat.name}${seat.phone ? ": phone" : seat.human ? ": you" : ""}`,
      !seat.phone && el("button", { onclick: swap }, seat.human ? "Hand to a demo player" : "Sit here"),
    ]);
    fill(parts.hand, seat.hand, () => seat.hand.map((each) => card(seat.seat, each)));
    parts.node.classList.toggle("waited", table.waiting.includes(seat.seat));
    parts.panel.node.classList.toggle("large", seat.human);
    parts.panel.node.hidden = !seat.pod;
    if (seat.pod) parts.panel.update(seat.pod, table.spoken);
    buzz(parts, seat.pod?.pulses);
  }
  const advice = coach(table);
  if ($("coach").textContent !== advice) $("coach").textContent = advice;
  speaker.hear(table.sounds);
}

// A socket that comes back by itself, at once when the page wakes.
function connect({ opened, received, lost }) {
  let socket;
  const open = () => {
    if (socket && socket.readyState <= WebSocket.OPEN) return;
    socket = new WebSocket(`ws://${location.host}/socket`);
    socket.onopen = opened;
    socket.onmessage = (event) => received(JSON.parse(event.data));
    socket.onclose = () => {
      lost();
      setTimeout(open, 1000);
    };
  };
  document.addEventListener("visibilitychange", open);
  open();
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}
