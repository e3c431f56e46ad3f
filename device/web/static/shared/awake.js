// Keeps the computer from going to sleep. Browsers allow that only on the table's own computer, or over TLS.

let isWanted = false;
/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;

function follow() {
  if (isWanted && !document.hidden) {
    lock ??= navigator.wakeLock?.request("screen").catch(() => null) ?? null;
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}

/** @param {boolean} wanted */
export function keepAwake(wanted) {
  isWanted = wanted;
  follow();
}

document.addEventListener("visibilitychange", follow); // a page that is hidden loses its lock
