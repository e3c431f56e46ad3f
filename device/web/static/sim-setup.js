// The "new game" dialog.
import { $, el, icon } from "./dom.js";
import WORDS from "./words.js";

const games = await (await fetch("/sim/games")).json();

// Keeps what was chosen, if it is still there.
function offer(select, options, usual) {
  const chosen = [select.value, usual].map(String).find((value) => options.some(([one]) => String(one) === value));
  select.replaceChildren(...options.map(([value, label]) => el("option", { value, selected: String(value) === chosen }, label)));
}

export class Setup {
  constructor(send, closed) {
    this.game = games[0];
    const tile = (game) =>
      el("label", {},
        el("input.unseen", { type: "radio", name: "game", value: game.name, checked: game === this.game, onchange: () => this.pick(game) }),
        icon(game.icon), el("strong", {}, game.title));
    $("games").replaceChildren(...games.map(tile));
    $("guide").onchange = $("players").onchange = $("seat").onchange = () => this.refresh();
    $("new-game").onclick = () => this.open();
    $("setup").onclose = closed;
    $("start").onclick = () => {
      const options = [...$("options").querySelectorAll(":checked")].map((box) => box.value);
      const [players, seat] = [$("players"), $("seat")].map((select) => Number(select.value));
      send({ type: "start", game: this.game.name, players, options, seat, kit: $("own-kit").value, guide: $("guide").value });
      $("setup").close();
      closed();
    };
  }

  follow(table, first) {
    this.table = table;
    $("in-play").hidden = !table.playing;
    $("start").textContent = WORDS[table.playing ? "abandon-and-start" : "start"];
    $("stay").textContent = WORDS[table.playing ? "play-on" : "own-menu"];
    if (first) this.open();
  }

  open() {
    if (!this.table) return;
    $("setup-error").textContent = "";
    this.refresh();
    $("setup").showModal();
    if (this.table.playing) $("stay").focus();
  }

  refuse(reason) {
    this.open();
    $("setup-error").textContent = reason;
  }

  pick(game) {
    this.game = game;
    $("guide").value = $("players").value = "";
    this.refresh();
  }

  refresh() {
    const { game } = this, lesson = ({ key, title }) => [key, game.guides.length > 1 ? `${WORDS["with-lesson"]}: ${title}` : WORDS["with-lesson"]];
    $("pitch").textContent = game.pitch;
    offer($("guide"), [["", WORDS["plain-game"]], ...game.guides.map(lesson)], "");
    const guide = game.guides.find(({ key }) => key === $("guide").value);
    offer($("players"), (guide?.players ?? Object.keys(game.players)).map((count) => [count, count]), game.usual);
    const free = Array.from({ length: $("players").value }, (_, at) => at + 1).filter((seat) => !this.table.seats[seat - 1]?.guest);
    offer($("seat"), [...free.map((seat) => [seat, `${WORDS.seat} ${seat}`]), [0, WORDS["no-seat"]]], 1);
    const ticked = new Set([...$("options").querySelectorAll(":checked")].map((box) => box.value));
    const option = (name) => el("label", {}, el("input", { type: "checkbox", value: name, checked: ticked.has(name) }), ` ${game.options[name]}`);
    $("options").replaceChildren(...(guide ? [] : game.players[$("players").value]).map(option));
  }
}
