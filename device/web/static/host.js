// Keeps the table's status fresh, and asks before anything drastic.
const status = document.getElementById("status");
let shown = "";

async function refresh() {
  const response = await fetch(`/host/status?lang=${document.documentElement.lang}`);
  if (response.status === 401) return location.assign("/host");
  const html = await response.text();
  if (!response.ok || html === shown) return;
  status.innerHTML = shown = html; // made and escaped by the box's own template
  document.title = document.title.replace(/^(🔔 )?/, status.querySelector("[value=answered]") ? "🔔 " : "");
}

setInterval(() => refresh().catch(() => {}), 1000);
addEventListener("click", (event) => {
  const question = event.target.dataset?.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A Pi with no network does not know the date.
fetch("/host/table", { method: "POST", body: new URLSearchParams({ do: "time", now: Date.now() }), redirect: "manual" }).catch(() => {});
