"""The host page's PIN. It is made at first start and shown on the box; only a hash of it is kept."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Sequence

from device.panels.menus import Entry
from device.panels.walk import Offer
from device.table import Table
from firmware.prompts import Page, Read
from firmware.protocol import TABLE, Answer

FREE_TRIES = 3
LONGEST_WAIT = 900
SIGNED_IN_FOR = 12 * 3600


def _hash(pin: str, salt: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", pin.encode(errors="replace"), salt.encode(), 20_000).hex()


class Pin:
    def __init__(self, table: Table) -> None:
        self._settings = table.store.settings
        self._unseen = ""
        self._kept: dict[str, str] = self._settings.get("pin", None) or {}
        if not self._kept:
            self._unseen, salt = f"{secrets.randbelow(10**6):06}", secrets.token_hex(16)
            self._kept = {"salt": salt, "hash": _hash(self._unseen, salt), "share": secrets.token_hex(16)}
        self._failures = 0
        self._closed_until = 0.0
        self._sessions: dict[str, float] = {}
        table.extras.insert(0, self)

    def interruption(self) -> Offer | None:
        """Until the owner has seen it, it is not stored, so a restart makes another."""
        if not self._unseen:
            return None
        page = Page("Host PIN", (f"{self._unseen[:3]} {self._unseen[3:]}", "Write it down. It is shown only now."))
        return Offer(
            TABLE,
            Read("@pin", "Owner: see the PIN for the host page.", secret=True, pages=(page,)),
            self._seen,
        )

    def _seen(self, answer: Answer) -> None:
        self._unseen = ""
        self._settings.set("pin", self._kept)

    def entries(self, viewer: int) -> Sequence[Entry]:
        return ()

    def tick(self, now: float) -> None:
        """Nothing here depends on the table's time."""

    def wait(self) -> int:
        """Seconds until another try is heard. It holds for every address, since addresses are cheap."""
        return max(0, int(self._closed_until - time.monotonic() + 0.999))

    def sign_in(self, pin: str) -> str:
        """A session token, or nothing."""
        if self.wait():
            return ""
        now = time.monotonic()
        if not hmac.compare_digest(_hash("".join(pin.split()), self._kept["salt"]), self._kept["hash"]):
            self._failures += 1
            if self._failures >= FREE_TRIES:
                self._closed_until = now + min(LONGEST_WAIT, 5 * 2 ** min(10, self._failures - FREE_TRIES))
            return ""
        self._failures = 0
        token = secrets.token_urlsafe(32)
        self._sessions = {**dict(list(self._sessions.items())[-15:]), token: now + SIGNED_IN_FOR}
        return token

    def is_signed_in(self, token: str) -> bool:
        return self._sessions.get(token, 0) > time.monotonic()

    def sign_out(self, token: str) -> None:
        self._sessions.pop(token, None)

    def share_key(self, game: int) -> str:
        return hmac.new(self._kept["share"].encode(), str(game).encode(), "sha256").hexdigest()[:24]
