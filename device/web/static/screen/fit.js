// Everything in an area is measured in em, so one size makes it all as large as there is room for.
import { $, findAll } from "../shared/dom.js";

/**
 * @param {HTMLElement | undefined} area
 * @param {number} most the largest type, in hundredths of the screen's height
 */
function fit(area, most) {
  if (!area?.firstChild || !area.clientHeight) return;
  /** @param {number} size */
  const trySize = (size) => {
    area.style.fontSize = `${size}px`;
    return area.scrollHeight <= area.clientHeight + 1 && area.scrollWidth <= area.clientWidth + 1;
  };
  let low = 4;
  let high = (most * Math.min(innerHeight, innerWidth * 0.75)) / 100;
  if (trySize(high)) return;
  for (let step = 0; step < 7; step++) {
    const middle = (low + high) / 2;
    if (trySize(middle)) low = middle;
    else high = middle;
  }
  trySize(low);
}

/** @type {(place: string) => HTMLElement | undefined} */
const areaOf = (place) => findAll($("board"), `.${place}`)[0];

export function fitAll() {
  const inALesson = document.body.classList.contains("teaching");
  const grid = areaOf("line");
  document.body.classList.add("measuring");
  $("play").classList.remove("strip");
  fit(grid, 5);
  if (grid?.firstChild instanceof HTMLElement) {
    // A grid that is too wide to fill the height leaves room for the players beneath it.
    const used = grid.children.length * grid.firstChild.offsetHeight;
    $("play").classList.toggle("strip", used < 0.8 * grid.clientHeight);
  }
  const isBesideTheMiddle = $("play").dataset.has?.includes("middle") && !inALesson;
  fit(grid, 5);
  fit(areaOf("column"), 3.6);
  fit(areaOf("side"), isBesideTheMiddle ? 3.4 : 6);
  fit(areaOf("tray"), 3.4);
  fit(areaOf("seats"), 4);
  fit($("now"), inALesson ? 5 : 4);
  fit($("scene"), 4.6);
  document.body.classList.remove("measuring");
}
