// The "new game" dialog.
import { el, icon } from "./dom.js";

const $ = (id) => document.getElementById(id);

export async function setUp(send) {
  const games = await (await fetch("/games")).json();
  let game = games[0];
  const showOptions = () =>
    $("options").replaceChildren(
      ...game.players[$("players").value].map((name) => el("label", {}, el("input", { type: "checkbox", value: name }), ` ${game.options[name]}`)),
    );
  const showPlayers = () => {
    $("players").replaceChildren(...Object.keys(game.players).map((count) => el("option", { selected: count === String(game.usual) }, count)));
    showOptions();
  };
  const tile = (each) =>
    el("label", {},
      el("input.unseen", { type: "radio", name: "game", value: each.name, checked: each === game, onchange: () => { game = each; showPlayers(); } }),
      icon(each.icon), el("strong", {}, each.title), el("span", {}, each.pitch));
  $("games").replaceChildren(...games.map(tile));
  showPlayers();
  $("players").onchange = showOptions;
  $("new-game").onclick = () => $("setup").showModal();
  $("start").onclick = () => {
    const options = [...$("options").querySelectorAll(":checked")].map((box) => box.value);
    send({ type: "start", game: game.name, players: Number($("players").value), options, pods: $("pods").checked, teach: $("teach").checked });
    $("setup-error").textContent = "";
    $("setup").close();
    document.activeElement.blur();
  };
}

export function refuse(reason) {
  $("setup-error").textContent = reason;
  $("setup").showModal();
}
