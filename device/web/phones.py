"""Phones as panels: who holds which seat, and what each phone is sent. Runs on the table's thread."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from device.activities.play import STILL_PLAYING, Play
from device.panels.menus import Entry, label
from device.panels.walk import Offer
from device.table import Table
from firmware.packs import tidy
from firmware.prompts import Choice, ChooseOne, Page, Read
from firmware.protocol import TABLE, Answer
from hal.ports import BOX, MOST_PODS

GRACE = 45.0  # a silent phone keeps its seat's prompts this long; then they move to the box
ASK_FOR = 60.0
ASK_AGAIN_AFTER = 20.0  # after a no, or after walking away from a request
LONGEST_NAME = 16


@dataclass(eq=False)
class Line:
    """One open socket."""

    post: Callable[[str], None]
    address: str
    seat: int = 0
    token: str = ""  # newly granted; sent on this line alone
    note: str = ""
    notes: int = 0
    asked: Offer | None = None
    turn: int = 0  # counts the seat's questions and answers, so that a late or doubled answer lands on no new question


@dataclass(frozen=True)
class Knock:
    line: Line
    seat: int
    name: str
    until: float


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Phones:
    def __init__(self, table: Table, address: Callable[[], str]) -> None:
        self._table = table
        self._address = address
        stored = table.store.settings.get("phones", {})
        self.seats: dict[int, dict[str, str]] = {int(seat): holder for seat, holder in stored.items()}
        self.calls: dict[int, float] = {}  # who has called the host, and when
        self._lines: list[Line] = []
        self._knocks: list[Knock] = []
        self._refused: dict[str, float] = {}
        self._heard = dict.fromkeys(self.seats, table.hardware.now())
        self._stale = False
        self._session = table.session
        table.phones = set(self.seats)
        table.extras.append(self)
        table.watchers.append(self._push)

    def open(self, line: Line, token: str) -> None:
        self._lines.append(line)
        line.seat = next(
            (n for n, held in self.seats.items() if secrets.compare_digest(held["token"], token_digest(token))), 0
        )
        self._settle()
        self._send(line)

    def close(self, line: Line) -> None:
        if line in self._lines:
            self._lines.remove(line)
        if any(knock.line is line for knock in self._knocks):
            self._knocks = [knock for knock in self._knocks if knock.line is not line]
            self._refused[line.address] = self._table.hardware.now() + ASK_AGAIN_AFTER  # or it could pester the box
            self._table.refresh()

    def knock(self, line: Line, seat: int, name: str) -> None:
        now, name = self._table.hardware.now(), tidy(name)
        self._refused = {address: until for address, until in self._refused.items() if until > now}
        if line.seat or not 1 <= seat <= MOST_PODS:
            self._note(line, "That seat cannot be taken.")
        elif not 0 < len(name) <= LONGEST_NAME:
            self._note(line, f"Give a name of 1 to {LONGEST_NAME} letters.")
        elif line.address in self._refused or len(self._knocks) >= MOST_PODS:
            self._note(line, "Wait a little before you ask again.")
        elif all(knock.line is not line for knock in self._knocks):
            self._knocks.append(Knock(line, seat, name, now + ASK_FOR))
            self._table.panels[BOX].notices.clear()
            self._table.touch()
            self._table.refresh()

    def answer(self, line: Line, turn: int, ask: str, values: tuple[str, ...]) -> None:
        """The seat comes from the token, never from the message."""
        if not line.seat:
            self._note(line, "Take a seat first.")
            return
        offer = next((offer for offer in self._offers(line.seat) if ask and offer.prompt.id == ask), None)
        if offer is None or turn != line.turn:
            self._note(line, "The game has moved on. Look again.")
            return
        line.turn += 1  # before the phone hears of the move, and even if the same question comes again
        if refusal := self._table.submit(offer, Answer(line.seat, ask, values), None):
            line.turn = turn
            self._note(line, refusal)

    def _offers(self, seat: int) -> list[Offer]:
        entries = (self._table.offers.own(seat), *self._table.offers.menu(seat))
        return [entry for entry in entries if isinstance(entry, Offer)]

    def reset(self) -> None:
        """Every token dies."""
        self.seats.clear()
        self.calls.clear()
        self._save()

    def _save(self) -> None:
        self._table.store.settings.set("phones", {str(seat): holder for seat, holder in self.seats.items()})
        for line in self._lines:
            if line.seat not in self.seats:
                line.seat, line.token = 0, ""
        self._settle()
        self._table.refresh()

    def _settle(self) -> None:
        now = self._table.hardware.now()
        self._heard.update((line.seat, now) for line in self._lines)
        alive = {seat for seat in self.seats if now - self._heard[seat] < GRACE}
        if alive != self._table.phones:
            self._table.phones = alive
            self._table.refresh()

    def tick(self, now: float) -> None:
        table, activity = self._table, self._table.activity
        self._settle()
        for knock in [knock for knock in self._knocks if knock.until < now]:
            self._knocks.remove(knock)
            self._note(knock.line, "Nobody confirmed it on the box. Try again.")
            table.refresh()
        minutes = table.store.settings.preferences.reset_minutes
        gone = bool(minutes) and table.idle >= 60 * minutes
        if self.seats and not table.in_play and (gone or self._stale):
            self.reset()
        self._stale = isinstance(activity, Play) and activity.paused == STILL_PLAYING
        if table.session is not self._session:
            self._session = table.session
            self._greet()

    def _greet(self) -> None:
        """At a new game, tell whose phones will get secrets, and invite those who have no screen."""
        table = self._table
        if names := [f"{n} {held['name']}" for n, held in sorted(self.seats.items()) if n in table.activity.seats]:
            table.announce("On phones", "Seats with phones: " + ", ".join(names))
        if table.offers.passed and not table.dark:
            table.panels[BOX].notify((self.code(),), table.hardware.now())
        table.refresh()

    def interruption(self) -> Offer | None:
        """The cursor starts on no, so that a press meant for the game gives no seat away."""
        if not self._knocks:
            return None
        knock = self._knocks[0]
        in_use = knock.seat in self.seats or (self._table.in_play and knock.seat in self._table.activity.seats)
        yes = "Yes, with its secrets" if in_use else "Yes"
        choices = (Choice("no", "No", "xmark"), Choice("yes", yes, "mobile-screen"))
        ask = ChooseOne("@phone", f"Seat {knock.seat} to {knock.name}?", choices=choices)
        return Offer(TABLE, ask, lambda answer: self._decide(knock, answer.values == ("yes",)))

    def _decide(self, knock: Knock, granted: bool) -> None:
        self._knocks.remove(knock)
        if not granted:
            self._refused[knock.line.address] = self._table.hardware.now() + ASK_AGAIN_AFTER
            self._note(knock.line, "The table said no.")
            return
        self._knocks = [other for other in self._knocks if other.seat != knock.seat]  # so a yes is never taken twice
        for line in self._lines:
            if line.seat == knock.seat:
                line.seat, line.token = 0, ""
        knock.line.seat, knock.line.token = knock.seat, secrets.token_urlsafe(32)
        self.seats[knock.seat] = {"token": token_digest(knock.line.token), "name": knock.name}
        self._save()

    def entries(self, viewer: int) -> Sequence[Entry]:
        entries: list[Entry] = [
            Offer(viewer, Read("@call", "Ask a member of staff to come?", "Call the host"), self._take)
        ]
        if viewer == TABLE:
            entries.insert(0, Offer(viewer, Read("", "", "Join by phone", pages=(self.code(),)), self._take))
            if self.seats:
                entries.append(Offer(viewer, Read("@free", "Send every phone away?", "Free the seats"), self._take))
        elif viewer in self.seats:
            entries.append(Offer(viewer, Read("@leave", "Give up this phone's seat?", "Leave the seat"), self._take))
        return entries

    def code(self) -> Page:
        address = self._address()
        return Page(
            "Join by phone", ("Scan to join, or open", address.removeprefix("http://")), "mobile-screen", code=address
        )

    def _take(self, answer: Answer) -> None:
        if answer.ask == "@call":
            self.calls.setdefault(answer.seat, self._table.hardware.now())
            self._table.announce("The host", "The host has been called.")
        elif answer.ask == "@free":
            self.reset()
        elif self.seats.pop(answer.seat, None):
            self._save()

    def _note(self, line: Line, note: str) -> None:
        line.note, line.notes = note, line.notes + 1
        self._send(line)

    def _push(self) -> None:
        for line in self._lines:
            self._send(line)

    def _send(self, line: Line) -> None:
        table = self._table
        message: dict[str, Any] = {
            "box": table.store.settings.preferences.name,
            "game": table.session.game.title if table.session else "",
            "seats": len(table.activity.seats) if table.in_play else MOST_PODS,
            "names": {seat: held["name"] for seat, held in self.seats.items()},
            "knocking": any(knock.line is line for knock in self._knocks),
            "seat": line.seat,
            "note": (line.notes, line.note),
        }
        if line.seat:
            own = table.offers.own(line.seat)
            line.turn += own != line.asked
            line.asked, offers = own, self._offers(line.seat)
            message |= {
                "token": line.token,
                "turn": line.turn,
                "view": replace(table.offers.view(line.seat), ask=None, actions=(), known=None),
                "asked": own is not None,
                "offers": [{"label": label(offer), "prompt": offer.prompt} for offer in offers],
                "teach": table.activity.teach,
                "dark": table.activity.dark,
            }
        line.post(msgspec.json.encode(message).decode())
