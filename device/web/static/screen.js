// The shared screen. It knows no game: it sets out the public view's board as large as it fits, and plays its show.
import { stock } from "./album.js";
import { showBoard } from "./board.js";
import { $, el, fill, icon, same } from "./dom.js";
import { Link, newId } from "./link.js";
import { showLink } from "./view.js";
import { followLanguage } from "./words.js";

const REST = 20; // seconds on the result, between two runs of the show
let table, scenes = [], at = 0, next, frame;

const link = new Link({ path: "/screen/socket", hello: () => ({}), received: receive, changed: () => showLink(link) });

function receive(message) {
  const before = table;
  table = message;
  followLanguage(table.lang);
  document.body.classList.toggle("unlit", Boolean(table.dark));
  document.body.classList.toggle("dim", Boolean(table.dim));
  document.body.classList.toggle("teaching", Boolean(table.view?.lesson));
  $("idle").hidden = !table.games;
  $("play").hidden = !table.view;
  $("host").textContent = table.host ?? "";
  stock(table.album);
  if (table.games) invite();
  const pages = table.over ? table.view.pages.map((page) => ({ seconds: 8, page })) : [];
  const show = table.show?.length ? table.show : pages;
  if (!same([show, table.sitting], [scenes, before?.sitting])) play(0, show);
  else redraw();
}

function invite() {
  $("table-name").textContent = table.box;
  $("invite").hidden = !table.address;
  if ($("address").textContent !== table.address) $("code").src = `/code.svg?${newId()}`;
  $("address").textContent = table.address;
  fill($("games"), table.games, () => table.games.map((game) => el("li", {}, icon(game.icon), el("div", {}, el("h2", {}, game.title), el("p", {}, game.pitch)))));
  $("games").className = table.games.length > 14 ? "shelves" : table.games.length > 5 ? "shelf" : "";
  fill($("names"), table.names, () => table.names.map((name) => el("bdi", {}, name)));
}

function play(index, show = scenes) {
  clearTimeout(next);
  scenes = show;
  at = (index + scenes.length + 1) % (scenes.length + 1);
  if (scenes.length > 0) next = setTimeout(() => play(at + 1), 1000 * (scenes[at]?.seconds ?? REST));
  redraw();
}

// A slow television skips what it has no time to draw.
function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => table.view && draw());
}

function draw() {
  const { view } = table, { caption, page, lit = [], scores } = scenes[at] ?? {};
  const has = (place) => view.board.some((row) => row.place === place);
  const [title, ...lines] = caption ?? [view.title, ...view.lines.slice(0, has("tray") ? 1 : undefined)]; // the tray shows the rest
  const news = caption ? [] : view.news;
  const help = table.teach && !table.over && !view.lesson && view.help, waiting = !has("seats") && view.waiting_for;
  fill($("now"), [title, lines, news, help, waiting], () => [
    el("h1", {}, view.lesson && [icon("graduation-cap"), " "], title),
    el("p", {}, [...news.map((line) => el("span.news", {}, line)), ...[...lines, waiting].filter(Boolean).map((line) => el("span", {}, line))].map((part) => [part, /[.!?:]$/.test(part.textContent) && !view.lesson ? " " : el("br")])),
    help && el("p.lesson", {}, help),
  ]);
  $("figure").textContent = view.figure || table.timer;
  $("figure").className = view.figure ? "large" : "";
  // While the scores are counted, nothing may give the end away.
  const counting = (row) => ({ ...row, pieces: row.pieces.map((piece, seat) => ({ ...piece, marks: [], note: String(scores[seat]) })) });
  showBoard($("board"), view.board.map((row) => (scores && row.place === "seats" ? counting(row) : row)));
  fill($("scene"), page ?? null, () => page && el("div", {}, el("h2", {}, page.title), (page.lines ?? []).map((line) => el("p", {}, line))));
  for (const section of $("board").querySelectorAll("section")) {
    const row = Number(section.dataset.row), seats = view.board[row].place === "seats";
    [...section.lastChild.children].forEach((piece, index) =>
      piece.classList.toggle("lit", seats ? view.waiting.includes(index + 1) : lit.some((spot) => same(spot, [row, index]))));
  }
  $("play").dataset.has = [(has("line") || has("column")) && "middle", has("line") && "line", has("tray") && "tray", (page || has("side")) && "side", page && "scene", view.figure && "figure", scores && "scores"].filter(Boolean).join(" ");
  fitAll();
}

// Everything in an area is measured in em, so one size makes it all as large as there is room for.
function fit(area, most) {
  if (!area?.firstChild || !area.clientHeight) return;
  const fits = (size) => {
    area.style.fontSize = `${size}px`;
    return area.scrollHeight <= area.clientHeight + 1 && area.scrollWidth <= area.clientWidth + 1;
  };
  let low = 4, high = (most * Math.min(innerHeight, innerWidth * 0.75)) / 100;
  if (fits(high)) return;
  for (let step = 0; step < 7; step++) fits((low + high) / 2) ? (low = (low + high) / 2) : (high = (low + high) / 2);
  fits(low);
}

function fitAll() {
  document.body.classList.add("measuring");
  const grid = $("board").querySelector(".line");
  $("play").classList.remove("strip");
  fit(grid, 5);
  // A grid that is too wide to fill the height leaves room for the players beneath it.
  $("play").classList.toggle("strip", grid?.children.length * grid?.firstChild?.offsetHeight < 0.8 * grid?.clientHeight);
  for (const [place, most] of [["line", 5], ["column", 3.6], ["side", /middle/.test($("play").dataset.has) && !table.view?.lesson ? 3.4 : 6], ["tray", 3.4], ["seats", 4]]) fit($("board").querySelector(`.${place}`), most);
  fit($("now"), table?.view?.lesson ? 5 : 4);
  fit($("scene"), 4.6);
  document.body.classList.remove("measuring");
}

for (const change of ["resize", "pictures"]) addEventListener(change, fitAll);
addEventListener("keydown", ({ key }) => (key === "ArrowLeft" ? play(at - 1) : ["ArrowRight", " "].includes(key) && play(at + 1)));
addEventListener("click", ({ target }) => target.closest("img, dialog") || play(at + 1));
addEventListener("dblclick", () => table?.over || document.documentElement.requestFullscreen?.());
