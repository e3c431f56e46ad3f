// Fingers that fumble: a double tap, and a second finger while the first holds peek.
import { el } from "./dom.js";

const DOUBLE_TAP = 450;
const SLIP = 10; // pixels

/** @type {{x: number, y: number, at: number} | null} */
let lastLifted = null;

/** @param {{clientX: number, clientY: number}} finger */
function noteLifted({ clientX, clientY }) {
  lastLifted = { x: clientX, y: clientY, at: performance.now() };
}

addEventListener(
  "pointerup",
  (event) => {
    if (event.target instanceof Element && event.target.closest("button:not(.peek)")) noteLifted(event);
  },
  true,
);

// Whatever comes up under a finger is covered for a moment, so that the second half of a double tap falls on nothing.
export function shield() {
  if (!lastLifted || performance.now() - lastLifted.at >= DOUBLE_TAP) return;
  const cover = el("div.shield");
  Object.assign(cover.style, { left: `${lastLifted.x}px`, top: `${lastLifted.y}px` });
  document.body.append(cover);
  setTimeout(() => cover.remove(), DOUBLE_TAP);
  lastLifted = null;
}

/**
 * Browsers make no click from a second finger, so while peek is held we make it ourselves, if that finger stayed put.
 * @param {HTMLElement} area
 */
export function clickWithSecondFinger(area) {
  /** @type {Map<number, {x: number, y: number, scroll: number}>} */
  const starts = new Map();
  /** @param {Touch} touch */
  const stayedPut = (touch) => {
    const start = starts.get(touch.identifier);
    return start !== undefined && Math.hypot(touch.screenX - start.x, touch.screenY - start.y) <= SLIP;
  };
  /** @type {(type: "touchstart" | "touchmove" | "touchend", handle: (touch: Touch, event: TouchEvent) => void) => void} */
  const onEach = (type, handle) => {
    /** @param {TouchEvent} event */
    const handleAll = (event) => {
      for (const touch of event.changedTouches) handle(touch, event);
    };
    area.addEventListener(type, handleAll, { passive: true });
  };
  onEach("touchstart", (touch) =>
    starts.set(touch.identifier, { x: touch.screenX, y: touch.screenY, scroll: scrollY }),
  );
  onEach("touchmove", (touch) => {
    if (!stayedPut(touch)) starts.delete(touch.identifier);
  });
  onEach("touchend", (touch, event) => {
    const anotherIsDown = event.touches.length > 0;
    if (!anotherIsDown || !stayedPut(touch) || starts.get(touch.identifier)?.scroll !== scrollY) return;
    noteLifted(touch);
    if (touch.target instanceof Element) touch.target.closest("button")?.click();
  });
}
