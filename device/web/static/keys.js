// The keyboard of the table's page and the card desk: a reader that types, and the space bar as peek.
const BURST = 300, FORGET = 2000, SHORTEST = 5, FASTER_THAN_FINGERS = 60;
const FIELD = "input:not([type=checkbox])";
const BY_POSITION = { Semicolon: ":", Minus: "-", Space: " " };

// A reader sends the keys' positions, so those are read, whatever the layout has made of them.
const signOf = ({ code, key }) => /^(?:Digit|Numpad|Key)([0-9A-F])$/.exec(code)?.[1] ?? BY_POSITION[code] ?? (key.length === 1 ? key : "");

// In a text field, a reader is told from a person by its speed, and what it has typed there is taken out again.
function watchFields(typed, on) {
  let line = "", last = 0, before;
  addEventListener("keydown", (event) => {
    const field = event.target;
    if (!on() || !field.matches(FIELD) || event.key === "Shift") return;
    if (event.timeStamp - last > FASTER_THAN_FINGERS || !line) [line, before] = ["", field.value];
    last = event.timeStamp;
    if (event.key !== "Enter" && event.key !== "Tab") return (line += signOf(event));
    if (/^[0-9A-F: -]{8,}$/i.test(line)) {
      event.preventDefault();
      field.value = before;
      typed(line);
    }
    line = "";
  }, true);
}

export function watchKeys({ typed, spaceDown = () => false, spaceUp, on = () => true, inFields = false }) {
  let line = "", last = 0, held = false;
  if (inFields) watchFields(typed, on);
  addEventListener("keydown", (event) => {
    if (!on() || event.ctrlKey || event.metaKey || event.target.matches(FIELD)) return;
    const gap = event.timeStamp - last;
    if (gap > FORGET) line = "";
    const reading = line !== "" && gap < BURST;
    if (event.key === "Enter" || event.key === "Tab") {
      if (reading || line.length >= SHORTEST) event.preventDefault(); // or it would press whatever has the focus
      if (line.length >= SHORTEST) typed(line);
      line = "";
    } else if (event.code === "Space" && !reading) {
      if (event.repeat ? held : (held = spaceDown())) event.preventDefault();
    } else if (signOf(event) && !event.repeat) {
      line = (line + signOf(event)).slice(0, 80);
      last = event.timeStamp;
      event.preventDefault();
    }
  }, true);
  const letGo = (event) => {
    if (!held || (event.type === "keyup" && event.code !== "Space")) return;
    held = false;
    event.preventDefault();
    spaceUp();
  };
  addEventListener("keyup", letGo, true);
  addEventListener("blur", letGo);
}
