// The host page, the floor and the sign-in page.
import { ask, keepFresh, patch } from "./live.js";

const [status, floor, past] = ["status", "floor", "past"].map((id) => document.getElementById(id));
let listed = status?.dataset.finished;

async function followGames() {
  const { finished } = status.dataset;
  const { page } = finished === listed ? {} : await ask("/host/past");
  if (!page) return;
  patch(past, page);
  listed = finished;
}

if (floor) keepFresh(floor, "/host/floor");
if (status) {
  keepFresh(status, "/host/status", followGames);
  // A Pi with no network does not know the date.
  fetch("/host/table", { method: "POST", body: new URLSearchParams({ do: "time", now: Date.now() }), redirect: "manual" }).catch(() => {});
}

// Reloading must not send a wrong PIN again.
const then = document.querySelector("[name=then]");
if (then && location.pathname === "/host/sign-in") history.replaceState(null, "", then.value);
