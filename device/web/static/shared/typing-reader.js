// The keyboard of the table's page and the card desk: a reader that types, and the space bar as peek.
const BURST = 300;
const FORGET = 2000;
const SHORTEST = 5;
const LONGEST = 80;
const FASTER_THAN_FINGERS = 60;
const FIELD = "input:not([type=checkbox])";
/** @type {Record<string, string | undefined>} */
const BY_POSITION = { Semicolon: ":", Minus: "-", Space: " " };

/**
 * A reader sends the keys' positions, so those are read, whatever the layout has made of them.
 * @param {KeyboardEvent} event
 */
function signOf({ code, key }) {
  const hexDigit = /^(?:Digit|Numpad|Key)([0-9A-F])$/.exec(code)?.[1];
  return hexDigit ?? BY_POSITION[code] ?? (key.length === 1 ? key : "");
}

/** @param {KeyboardEvent} event */
const endsALine = (event) => event.key === "Enter" || event.key === "Tab";

/** @param {KeyboardEvent} event */
const fieldOf = ({ target }) => (target instanceof HTMLInputElement && target.matches(FIELD) ? target : null);

/**
 * In a text field, a reader is told from a person by its speed, and what it has typed there is taken out again.
 * @param {(line: string) => void} typed
 * @param {() => boolean} isOn
 */
export function watchFields(typed, isOn) {
  let line = "";
  let before = "";
  let lastKeyAt = 0;
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const field = fieldOf(event);
    if (!isOn() || !field || event.key === "Shift") return;
    if (!line || event.timeStamp - lastKeyAt > FASTER_THAN_FINGERS) {
      line = "";
      before = field.value;
    }
    lastKeyAt = event.timeStamp;
    if (!endsALine(event)) {
      line += signOf(event);
      return;
    }
    if (/^[0-9A-F: -]{8,}$/i.test(line)) {
      event.preventDefault();
      field.value = before;
      typed(line);
    }
    line = "";
  };
  addEventListener("keydown", onKey, true);
}

/**
 * Outside text fields.
 * @param {object} page
 * @param {(line: string) => void} page.typed
 * @param {() => boolean} [page.isOn]
 * @param {() => boolean} [page.spaceDown] returns whether the space bar now holds peek
 * @param {() => void} [page.spaceUp]
 */
export function watchKeys({ typed, isOn = () => true, spaceDown = () => false, spaceUp }) {
  let line = "";
  let lastKeyAt = 0;
  let held = false;
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (!isOn() || event.ctrlKey || event.metaKey || fieldOf(event)) return;
    const gap = event.timeStamp - lastKeyAt;
    if (gap > FORGET) line = "";
    const isReading = line !== "" && gap < BURST;
    if (endsALine(event)) {
      if (isReading || line.length >= SHORTEST) event.preventDefault(); // or it would press whatever has the focus
      if (line.length >= SHORTEST) typed(line);
      line = "";
    } else if (event.code === "Space" && !isReading) {
      if (!event.repeat) held = spaceDown();
      if (held) event.preventDefault();
    } else if (signOf(event) && !event.repeat) {
      line = (line + signOf(event)).slice(0, LONGEST);
      lastKeyAt = event.timeStamp;
      event.preventDefault();
    }
  };
  /** @param {Event} event */
  const letGo = (event) => {
    if (!held || (event instanceof KeyboardEvent && event.code !== "Space")) return;
    held = false;
    event.preventDefault();
    spaceUp?.();
  };
  addEventListener("keydown", onKey, true);
  addEventListener("keyup", letGo, true);
  addEventListener("blur", letGo);
}
