// From the camera to cut cards: a photo, four corners dragged onto the layout, and a look at the result.
import { release, unpack } from "./album.js";
import { el, icon } from "./dom.js";
import WORDS from "./words.js";

const LARGEST = 50e6, PATIENCE = 150e3, MARGIN = 0.08, LOUPE = 3;
const dialog = document.body.appendChild(el("dialog.camera"));
const input = document.body.appendChild(el("input", { id: "camera", type: "file", accept: "image/*,.heic,.heif", hidden: true }));
let job, photo, corners, turns, cut, stop;

// `wish` has a title, rows and columns, the `cards` that are expected if any are, and the `query` and `headers` for keeping them.
export function photograph(wish) {
  job = wish;
  input.click();
}

input.onchange = async () => {
  const [file] = input.files;
  if (!file) return;
  if (!dialog.open) dialog.showModal();
  const again = (why) => show(el("p.alert", { role: "alert" }, why), buttons(retake("button.primary")));
  if (file.size > LARGEST) again(WORDS["too-large"]);
  else await send("/photo", file, WORDS.developing, again, async (reply) => {
    if (photo) URL.revokeObjectURL(photo.image.src);
    photo = { blob: await reply.blob(), image: new Image() };
    photo.image.src = URL.createObjectURL(photo.blob);
    await new Promise((loaded) => (photo.image.onload = loaded));
    turns = 0;
    corners = [[MARGIN, MARGIN], [1 - MARGIN, MARGIN], [1 - MARGIN, 1 - MARGIN], [MARGIN, 1 - MARGIN]];
    frame();
  });
  input.value = "";
};

function close() {
  stop?.abort("closed");
  dialog.close();
  dialog.replaceChildren();
}
dialog.oncancel = close;

function show(...nodes) {
  dialog.replaceChildren(el("div", {}, el("h2", { tabindex: -1 }, job.title), nodes));
  dialog.querySelector("h2").focus();
}

const buttons = (...own) => el("div.buttons", {}, own, el("button", { "data-do": "cancel", onclick: close }, WORDS.cancel));
const retake = (tag = "button") => el(tag, { "data-do": "retake", onclick: () => input.click() }, icon("camera"), ` ${WORDS.retake}`);

async function send(url, body, doing, failed, done) {
  show(el("p", { role: "status" }, doing), buttons());
  stop?.abort("closed");
  const own = (stop = new AbortController()), late = setTimeout(() => own.abort(), PATIENCE);
  try {
    const reply = await fetch(url, { method: "POST", body, headers: job.headers, signal: own.signal });
    await (reply.ok ? done(reply) : failed(await reply.text()));
  } catch {
    if (own === stop && dialog.open) failed(WORDS["no-box"]);
  }
  clearTimeout(late);
}

// From the unit square to the corners, as the box will cut.
function slant([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const sx = x0 - x1 + x2 - x3, sy = y0 - y1 + y2 - y3, area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (sx * (y3 - y2) - (x3 - x2) * sy) / area, h = ((x1 - x2) * sy - sx * (y1 - y2)) / area;
  return (u, v) => [(x1 - x0 + g * x1) * u + (x3 - x0 + h * x3) * v + x0, (y1 - y0 + g * y1) * u + (y3 - y0 + h * y3) * v + y0].map((n) => n / (g * u + h * v + 1));
}

function turnedPhoto() {
  const { image } = photo, [width, height] = turns % 2 ? [image.height, image.width] : [image.width, image.height];
  const canvas = el("canvas", { width, height }), pen = canvas.getContext("2d");
  pen.translate(width / 2, height / 2);
  pen.rotate((turns * Math.PI) / 2);
  pen.drawImage(image, -image.width / 2, -image.height / 2);
  return canvas;
}

function frame(trouble) {
  const picture = turnedPhoto(), scale = 900 / Math.max(picture.width, picture.height);
  const lines = el("canvas.lines", { width: Math.round(picture.width * scale), height: Math.round(picture.height * scale) });
  const loupe = el("canvas.loupe", { width: 240, height: 240, hidden: true });
  const handles = corners.map((_, at) => el("button.corner", { "aria-label": `${WORDS.corner} ${at + 1}` }));
  const stage = el("div.stage", {}, picture, lines, handles, loupe);
  stage.style.setProperty("--shape", picture.width / picture.height);

  function draw() {
    const pen = lines.getContext("2d"), at = slant(corners.map(([x, y]) => [x * lines.width, y * lines.height]));
    pen.clearRect(0, 0, lines.width, lines.height);
    pen.beginPath();
    for (let n = 0; n <= job.columns; n++) [pen.moveTo(...at(n / job.columns, 0)), pen.lineTo(...at(n / job.columns, 1))];
    for (let n = 0; n <= job.rows; n++) [pen.moveTo(...at(0, n / job.rows)), pen.lineTo(...at(1, n / job.rows))];
    for (const [strokeStyle, lineWidth] of [["#000", 7], ["#f0c060", 3]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    handles.forEach((handle, n) => Object.assign(handle.style, { left: `${corners[n][0] * 100}%`, top: `${corners[n][1] * 100}%` }));
  }

  // A finger hides the corner that it drags, so the loupe shows it on the other side.
  function move(at, x, y) {
    const [u, v] = (corners[at] = [x, y].map((share) => Math.min(1, Math.max(0, share))));
    const span = (picture.width * 120) / stage.clientWidth / LOUPE, pen = loupe.getContext("2d");
    pen.clearRect(0, 0, 240, 240);
    pen.drawImage(picture, u * picture.width - span / 2, v * picture.height - span / 2, span, span, 0, 0, 240, 240);
    Object.assign(pen, { fillStyle: "#f0c060" }).fillRect(119, 0, 2, 240);
    pen.fillRect(0, 119, 240, 2);
    loupe.style.left = u < 0.5 ? "calc(100% - 128px)" : "8px";
    draw();
  }

  handles.forEach((handle, at) => {
    handle.onpointerdown = (down) => {
      const [x, y] = corners[at];
      handle.setPointerCapture(down.pointerId);
      handle.onpointermove = ({ clientX, clientY }) => {
        loupe.hidden = false;
        move(at, x + (clientX - down.clientX) / stage.clientWidth, y + (clientY - down.clientY) / stage.clientHeight);
      };
    };
    handle.onlostpointercapture = () => [(handle.onpointermove = null), (loupe.hidden = true)];
    handle.onkeydown = (event) => {
      const [x, y] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
      if (x === undefined) return;
      event.preventDefault();
      move(at, corners[at][0] + x / 200, corners[at][1] + y / 200);
    };
  });

  const count = (name) => el("label", {}, WORDS[name], el("select", { name, onchange: ({ target }) => draw((job[name] = Number(target.value))) },
    Array.from({ length: 13 }, (_, n) => el("option", { selected: n + 1 === job[name] }, n + 1))));
  const turn = () => {
    turns = (turns + 1) % 4;
    corners = [corners[3], ...corners.slice(0, 3)].map(([x, y]) => [1 - y, x]);
    frame();
  };
  const names = job.cards?.filter(Boolean) ?? [];
  show(
    trouble ? el("p.alert", { role: "alert" }, trouble) : el("p", {}, WORDS.corners),
    job.ordered && names.length > 1 && el("p.quiet", {}, `${WORDS["in-this-order"]} ${names.join(", ")}`),
    stage,
    el("div.buttons", {}, !job.fixed && [count("rows"), count("columns")], el("button", { "data-do": "turn", onclick: turn }, icon("rotate-right"), ` ${WORDS.turn}`)),
    buttons(el("button.primary", { "data-do": "cut", onclick: cutUp }, WORDS.cut), retake()),
  );
  draw();
}

function cutUp() {
  if (job.rows * job.columns < job.cards?.length) return frame(WORDS["too-few"]);
  let points = corners;
  for (let n = 0; n < turns; n++) points = points.map(([x, y]) => [y, 1 - x]);
  const query = new URLSearchParams({ rows: job.rows, columns: job.columns, corners: points.flatMap(([x, y]) => [x * photo.image.width, y * photo.image.height]) });
  send(`/photo/cut?${query}`, photo.blob, WORDS.cutting, frame, async (reply) => {
    release(cut?.pictures ?? []);
    cut = { id: reply.headers.get("X-Cut"), pictures: await unpack(await reply.blob()) };
    look();
  });
}

function look(trouble) {
  const cards = el("ol.cuts", {}, cut.pictures.slice(0, job.cards?.length).map(({ image }, at) => el("li", {}, Object.assign(image, { alt: "" }), job.cards?.[at] || at + 1)));
  cards.style.setProperty("--columns", job.columns);
  const keep = () => send(`/photo/keep?${new URLSearchParams({ ...job.query, cut: cut.id })}`, null, WORDS.sending, look, close);
  show(
    trouble ? el("p.alert", { role: "alert" }, trouble) : el("p", {}, WORDS.right),
    cards,
    buttons(el("button.primary", { "data-do": "keep", onclick: keep }, WORDS.use), el("button", { "data-do": "back", onclick: () => frame() }, WORDS.back)),
  );
}
