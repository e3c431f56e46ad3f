"""The host page's PIN. It is made at first start and shown on the box; only a hash of it is kept."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Sequence

from device.core.activity import Addon
from device.front.seats import Front
from device.panels.menus import MenuItem
from device.panels.offer import Intent, Offer
from firmware.api.moves import TABLE
from firmware.api.prompts import Action, Page, Read
from firmware.api.text import Text, Verbatim, msg

FREE_TRIES = 3
LONGEST_WAIT = 900
NEW_CODE_AFTER = 60  # so that someone at the table cannot guess quickly either
SIGNED_IN_FOR = 12 * 3600


def _hash(pin: str, salt: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", pin.encode(errors="replace"), salt.encode(), 20_000).hex()


class SeePin(Action, frozen=True):
    pass


class SeeWayIn(Action, frozen=True):
    pass


def _six_digits() -> str:
    return f"{secrets.randbelow(10**6):06}"


def _spaced(digits: str) -> Text:
    return Verbatim(f"{digits[:3]} {digits[3:]}")


class Pin(Addon):
    def __init__(self, front: Front) -> None:
        self._front = front
        self._unseen = ""
        self._kept = front.recall("pin", dict[str, str], {})
        if not {"salt", "hash"} <= self._kept.keys():
            self._unseen, salt = _six_digits(), secrets.token_hex(16)
            self._kept = {"salt": salt, "hash": _hash(self._unseen, salt)}
        self._failures = 0
        self._closed_until = 0.0
        self._code, self._code_tries, self._code_from = _six_digits(), 0, 0.0
        self._sessions: dict[str, float] = {}

    def interruption(self) -> Offer | None:
        """Until the owner has seen it, it is not stored, so a restart makes another."""
        if not self._unseen:
            return None
        page = Page(msg("Host PIN"), (_spaced(self._unseen), msg("Write it down. It is shown only now.")))
        see = Read(SeePin(), msg("Owner: see the PIN for the host page."), secret=True, pages=(page,))
        return Offer(TABLE, see, self._seen)

    def _seen(self, intent: Intent) -> None:
        self.hand_over()

    def hand_over(self) -> str:
        """The PIN, if the owner has yet to see it."""
        unseen, self._unseen = self._unseen, ""
        if unseen:
            self._front.remember("pin", self._kept)
        return unseen

    def entries(self, viewer: int) -> Sequence[MenuItem]:
        """While wrong PINs keep the page locked, whoever stands at the box can still have a few tries."""
        if viewer != TABLE or self._failures < FREE_TRIES:
            return ()
        lines = (_spaced(self._code), msg("Type this code with your PIN."))
        page = Page(
            msg("Host sign-in"), lines if time.monotonic() >= self._code_from else (msg("Look again in a minute."),)
        )
        return (Offer(TABLE, Read(SeeWayIn(), label=page.title, aside=True, pages=(page,))),)

    def _spends_code(self, code: str) -> bool:
        """A wrong code uses nothing up, so only someone who can see the box can spend the owner's tries."""
        if time.monotonic() < self._code_from or not hmac.compare_digest(
            code.encode(errors="replace"), self._code.encode()
        ):
            return False
        self._code_tries += 1
        if self._code_tries == FREE_TRIES:
            self._code, self._code_tries, self._code_from = _six_digits(), 0, time.monotonic() + NEW_CODE_AFTER
        return True

    def wait(self) -> int:
        """Seconds until another try is heard. It holds for every address, since addresses are cheap."""
        return max(0, int(self._closed_until - time.monotonic() + 0.999))

    def sign_in(self, pin: str, code: str = "") -> str:
        """A session token, or nothing."""
        if self.wait() and not self._spends_code("".join(code.split())):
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
