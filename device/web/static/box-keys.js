// The keyboard of the table's page: a reader that types, and the space bar as peek.
const BURST = 300, FORGET = 2000, SHORTEST = 5;
const BY_POSITION = { Semicolon: ":", Minus: "-", Space: " " };

// A reader sends the keys' positions, so those are read, whatever the layout has made of them.
const signOf = ({ code, key }) => /^(?:Digit|Numpad|Key)([0-9A-F])$/.exec(code)?.[1] ?? BY_POSITION[code] ?? (key.length === 1 ? key : "");

export function watchKeys({ typed, spaceDown, spaceUp }) {
  let line = "", last = 0, held = false;
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.target.matches("input:not([type=checkbox])")) return;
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
