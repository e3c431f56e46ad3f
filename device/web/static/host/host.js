// The host page, the page of all tables, and the sign-in page.
import { fetchPage, keepFresh, patch } from "./live.js";

const [status, tables, past] = ["status", "tables", "past"].map((id) => document.getElementById(id));
let gamesListed = status?.dataset.finished;

async function followGames() {
  const finished = status?.dataset.finished;
  if (finished === gamesListed) return;
  const { page } = await fetchPage("/host/past");
  if (!page || !past) return;
  patch(past, page);
  gamesListed = finished;
}

if (tables) keepFresh(tables, "/host/floor");
if (status) {
  keepFresh(status, "/host/status", followGames);
  // A Pi with no network does not know the date.
  const body = new URLSearchParams({ do: "time", now: String(Date.now()) });
  fetch("/host/table", { method: "POST", body, redirect: "manual" }).catch(() => {});
}

// Reloading must not send a wrong PIN again.
const afterSigningIn = document.querySelector("[name=then]")?.getAttribute("value");
if (afterSigningIn && location.pathname === "/host/sign-in") history.replaceState(null, "", afterSigningIn);
