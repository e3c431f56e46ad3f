// The shared screen. It knows no game: it sets out the public view's board as large as it fits, and plays its show.
import { stock } from "../shared/album.js";
import { keepAwake } from "../shared/awake.js";
import { showBoard } from "../shared/board.js";
import { $, el, fill, findAll, icon, same } from "../shared/dom.js";
import { Link, newId } from "../shared/link.js";
import { showLink } from "../shared/view.js";
import { followLanguage } from "../shared/words.js";
import { fitAll } from "./fit.js";

const REST = 20; // seconds on the result, between two runs of the show
const FOR_A_PAGE = 8;

/** @type {Protocol.ScreenGame | undefined} */
let game;
/** @type {Protocol.SlideData[]} */
let slides = [];
let at = 0; // the slide. One past the last is the result
let nextSlide = 0;
let nextFrame = 0;

/** @type {Link<Protocol.ScreenHello, Protocol.Ping, Protocol.ScreenState>} */
const link = new Link({
  path: "/screen/socket",
  hello: () => ({ type: "hello" }),
  received: receive,
  changed: () => showLink(link),
});

/** @param {Protocol.ScreenState} state */
function receive(state) {
  const before = game;
  game = state.state === "game" ? state : undefined;
  followLanguage(state.lang);
  keepAwake(state.state === "dark" || (game !== undefined && !game.over));
  document.body.classList.toggle("unlit", state.state === "dark");
  document.body.classList.toggle("dim", Boolean(game?.dim));
  document.body.classList.toggle("teaching", Boolean(game?.view.lesson));
  $("idle").hidden = state.state !== "idle";
  $("play").hidden = !game;
  $("host").textContent = state.state === "dark" ? "" : [...state.bulletin, state.host].filter(Boolean).join("\n");
  stock(game?.album);
  if (state.state === "idle") invite(state);
  const show = game ? showOf(game) : [];
  if (same(show, slides) && game?.game_number === before?.game_number) {
    redraw();
  } else {
    slides = show;
    goTo(0);
  }
}

/** @type {(state: Protocol.ScreenGame) => Protocol.SlideData[]} A game with no show of its own ends with its pages. */
function showOf({ show, over, view }) {
  if (show.length > 0 || !over) return show;
  return view.pages.map((page) => ({ seconds: FOR_A_PAGE, page }));
}

/** @param {Protocol.ScreenIdle} state */
function invite({ box, address, games, names }) {
  $("table-name").textContent = box;
  $("invite").hidden = !address;
  if ($("address").textContent !== address) $("code").setAttribute("src", `/code.svg?${newId()}`);
  $("address").textContent = address;
  fill($("games"), games, () =>
    games.map((one) => el("li", {}, icon(one.icon), el("div", {}, el("h2", {}, one.title), el("p", {}, one.pitch)))),
  );
  $("games").classList.toggle("shelves", games.length > 14);
  $("games").classList.toggle("shelf", games.length > 5 && games.length <= 14);
  fill($("names"), names, () => names.map((name) => el("bdi", {}, name)));
}

/** @param {number} index */
function goTo(index) {
  clearTimeout(nextSlide);
  at = (index + slides.length + 1) % (slides.length + 1);
  if (slides.length > 0) nextSlide = setTimeout(() => goTo(at + 1), 1000 * (slides[at]?.seconds ?? REST));
  redraw();
}

// A slow television skips what it has no time to draw.
function redraw() {
  cancelAnimationFrame(nextFrame);
  nextFrame = requestAnimationFrame(() => {
    if (game) draw(game);
  });
}

/** @type {(view: Protocol.ViewData, place: string) => boolean} */
const has = (view, place) => view.board.some((row) => row.place === place);

/**
 * @param {Protocol.ScreenGame} state
 * @param {Protocol.SlideData["caption"]} caption in place of the view's own words
 */
function drawWords({ view, teach, over }, caption) {
  const ownLines = has(view, "tray") ? view.lines.slice(0, 1) : view.lines; // the tray shows the rest
  const [title, ...lines] = caption ?? [view.title, ...ownLines];
  const news = caption ? [] : view.news;
  const help = teach && !over && !view.lesson && view.help;
  const waiting = !has(view, "seats") && view.waiting_for;
  fill($("now"), [title, lines, news, help, waiting], () => {
    const parts = [
      ...news.map((line) => el("span.news", {}, line)),
      ...[...lines, waiting].filter(Boolean).map((line) => el("span", {}, line)),
    ];
    const runOn = parts.map((part) => [part, /[.!?:]$/.test(part.textContent) && !view.lesson ? " " : el("br")]);
    return [
      el("h1", {}, view.lesson && [icon("graduation-cap"), " "], title),
      el("p", {}, runOn),
      help && el("p.lesson", {}, help),
    ];
  });
}

/**
 * While the scores are counted, nothing may give the end away.
 * @type {(row: Protocol.RowData, scores: number[]) => Protocol.RowData}
 */
const withScoresSoFar = (row, scores) => ({
  ...row,
  pieces: row.pieces.map((piece, seat) => ({ ...piece, marks: [], note: String(scores[seat]) })),
});

/** @param {Protocol.ScreenGame} state */
function draw(state) {
  const { view } = state;
  const { caption, page, lit = [], scores } = slides[at] ?? {};
  drawWords(state, caption);
  $("figure").textContent = view.figure || state.timer;
  $("figure").className = view.figure ? "large" : "";
  const rows = view.board.map((row) => (scores && row.place === "seats" ? withScoresSoFar(row, scores) : row));
  showBoard($("board"), rows);
  const lines = page?.lines ?? [];
  fill(
    $("scene"),
    page,
    () =>
      page &&
      el(
        "div",
        {},
        el("h2", {}, page.title),
        lines.map((line) => el("p", {}, line)),
      ),
  );
  for (const section of findAll($("board"), "section")) {
    const row = Number(section.dataset.row);
    const isSeats = view.board[row].place === "seats";
    findAll(section, ".pieces > li").forEach((piece, index) => {
      const isLit = isSeats ? view.waiting.includes(index + 1) : lit.some((spot) => same(spot, [row, index]));
      piece.classList.toggle("lit", isLit);
    });
  }
  const parts = {
    middle: has(view, "line") || has(view, "column"),
    line: has(view, "line"),
    tray: has(view, "tray"),
    side: page || has(view, "side"),
    scene: page,
    figure: view.figure,
    scores,
  };
  const shown = Object.entries(parts).filter(([, isShown]) => isShown);
  $("play").dataset.has = shown.map(([name]) => name).join(" ");
  fitAll();
}

addEventListener("resize", fitAll);
addEventListener("pictures", fitAll);
addEventListener("keydown", ({ key }) => {
  if (key === "ArrowLeft") goTo(at - 1);
  else if (key === "ArrowRight" || key === " ") goTo(at + 1);
});
addEventListener("click", ({ target }) => {
  if (target instanceof Element && !target.closest("img, dialog")) goTo(at + 1);
});
addEventListener("dblclick", () => {
  if (!game?.over) document.documentElement.requestFullscreen?.();
});
