// Cards' pictures. A page fetches every picture of the game, whatever it has to show, and shows none until it has
// them all. So neither a request nor a late picture can tell a secret.
const STALLED = 5000, PAUSE = 1000;
const sets = new Map(); // by id: each picture's key and image. A loaded image is drawn at once wherever it is used
let wanted = { sets: [], photos: {} }, byKey = new Map(), photos = {}, fetching = false;

export async function unpack(blob) {
  const head = (await new Response(blob.slice(0, 4096)).text()).split("\n")[0];
  let at = head.length + 1;
  return Promise.all(JSON.parse(head).map(([key, size]) => new Promise((done) => {
    const image = new Image();
    image.onload = () => done({ key, image });
    image.onerror = () => done({ key });
    image.src = URL.createObjectURL(blob.slice(at, (at += size), "image/jpeg"));
  })));
}

export const release = (pictures) => pictures.forEach(({ image }) => image && URL.revokeObjectURL(image.src));

async function download(id) {
  const stop = new AbortController(), chunks = [];
  let watch;
  const progress = () => {
    clearTimeout(watch);
    watch = setTimeout(() => stop.abort(), STALLED);
  };
  progress();
  const reply = await fetch(`/pictures/${id}.set`, { signal: stop.signal });
  if (!reply.ok) throw new Error(reply.statusText);
  for (let reader = reply.body.getReader(), read; !(read = await reader.read()).done; progress()) chunks.push(read.value);
  clearTimeout(watch);
  return unpack(new Blob(chunks));
}

export async function stock(album = { sets: [], photos: {} }) {
  if (JSON.stringify(album) === JSON.stringify(wanted)) return;
  wanted = album;
  if (fetching) return;
  fetching = true;
  for (let id; (id = wanted.sets.find((one) => !sets.has(one))); )
    await download(id).then((pictures) => sets.set(id, pictures), () => new Promise((done) => setTimeout(done, PAUSE)));
  fetching = false;
  for (const [id, pictures] of sets) if (!wanted.sets.includes(id) && sets.delete(id)) release(pictures);
  byKey = new Map([...sets.values()].flat().map(({ key, image }) => [key, image]));
  photos = Object.fromEntries(Object.entries(wanted.photos).map(([photo, id]) => [photo, sets.get(id)]));
  document.querySelectorAll(".pictured").forEach(illustrate);
  dispatchEvent(new Event("pictures"));
}

function illustrate(node) {
  const { picture, spot = "", bare } = node.dataset, [photo, index] = spot.split("/");
  const image = photos[photo]?.[index]?.image ?? byKey.get(picture), old = node.querySelector("img");
  if (image?.src === old?.src) return;
  old?.remove();
  node.classList.toggle("has-picture", Boolean(image));
  node.lastChild.classList.toggle("unseen", Boolean(image && bare));
  if (image) node.prepend(Object.assign(new Image(), { src: image.src, alt: "", decoding: "sync", draggable: false }));
}

// A card's words, and its picture as soon as there is one.
export function pictured({ words, ...source }) {
  const node = Object.assign(document.createElement("span"), { className: "pictured" });
  Object.assign(node.dataset, source);
  node.append(Object.assign(document.createElement("span"), { textContent: words }));
  illustrate(node);
  return node;
}
