"""Who holds which seat by phone, and what each phone is sent. Runs on the table's thread."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from device.core.activity import Extra
from device.core.roster import ALL_SEATS, LONGEST_PLAYER_NAME
from device.front.seats import MOVED_ON, Front, Status
from device.panels.menus import Entry
from device.panels.offer import Intent, Offer
from device.web.phone.present import prompt_data, view_data
from firmware.api.moves import TABLE, Refusal
from firmware.api.packs import tidy
from firmware.api.prompts import YES, Action, Choice, ChooseOne, Page, Prompt, Read
from firmware.api.text import BLANK, Numbered, Text, Verbatim, listed, msg, who

GRACE = 45.0  # a silent phone keeps its seat's prompts this long; then they move to the box
ASK_FOR = 60.0
ASK_AGAIN_AFTER = 20.0  # after a no, or after walking away from a request
LONGEST_PAUSE = 600.0


class Admit(Action, frozen=True):
    granted: bool = False


class SeeCode(Action, frozen=True):
    pass


class CallHost(Action, frozen=True):
    seat: int = TABLE


class FreeSeats(Action, frozen=True):
    pass


class LeaveSeat(Action, frozen=True):
    seat: int


@dataclass(eq=False)
class Line:
    """One open socket."""

    post: Callable[[str], None]
    address: str
    seat: int = 0
    token: str = ""  # newly granted; sent on this line alone
    note: Text = BLANK
    notes: int = 0
    asked: Prompt | None = None
    turn: int = 0  # counts the seat's questions and answers, so that a late or doubled answer lands on no new question


@dataclass(frozen=True)
class Knock:
    line: Line
    seat: int
    name: str
    until: float


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Phones(Extra):
    def __init__(self, front: Front, address: Callable[[], str]) -> None:
        self._front = front
        self._address = address
        self.seats = front.recall("phones", dict[int, str], {})  # the digests of their tokens
        self.calls: dict[int, float] = {}  # who has called the host, and when
        self._lines: list[Line] = []
        self._knocks: list[Knock] = []
        self._refused: dict[str, float] = {}
        self._noes: Counter[str] = Counter()
        self._heard = dict.fromkeys(self.seats, front.now())

    def attach(self) -> None:
        self._front.join(self, self._push)
        self._settle()

    def open(self, line: Line, token: str) -> None:
        self._lines.append(line)
        line.seat = next((n for n, held in self.seats.items() if secrets.compare_digest(held, token_digest(token))), 0)
        self._settle()
        self._send(line, self._front.status())

    def is_knocking(self, line: Line) -> bool:
        return any(knock.line is line for knock in self._knocks)

    def close(self, line: Line) -> None:
        if line in self._lines:
            self._lines.remove(line)
        if self.is_knocking(line):
            self._knocks = [knock for knock in self._knocks if knock.line is not line]
            self._refused[line.address] = self._front.now() + ASK_AGAIN_AFTER  # or it could pester the box
            self._front.refresh()

    def knock(self, line: Line, seat: int, name: str) -> None:
        now, name = self._front.now(), tidy(name)
        self._refused = {address: until for address, until in self._refused.items() if until > now}
        if self.is_knocking(line):
            return
        try:
            if line.seat or seat not in ALL_SEATS:
                raise Refusal(msg("That seat cannot be taken."))
            if not name:
                raise Refusal(msg("Give a name of 1 to {most} letters.", most=LONGEST_PLAYER_NAME))
            self._front.check_names({seat: name})
            asking = sum(knock.line.address == line.address for knock in self._knocks)
            if line.address in self._refused or asking >= (1 if self._front.status().in_play else len(ALL_SEATS)):
                raise Refusal(msg("Wait a little before you ask again."))
        except Refusal as refusal:
            self._note(line, refusal.reason)
            return
        self._knocks.append(Knock(line, seat, name, now + ASK_FOR))
        self._front.interrupt()

    def answer(self, line: Line, turn: int, key: str, values: tuple[str, ...]) -> None:
        """The seat comes from the token, never from the message."""
        if not line.seat or turn != line.turn:
            self._note(line, MOVED_ON if line.seat else msg("Take a seat first."))
            return
        line.turn += 1  # before the phone hears of the move, and even if the same question comes again
        if refusal := self._front.answer(line.seat, key, values):
            line.turn = turn
            self._note(line, refusal)

    def part(self) -> None:
        """Every token dies."""
        self.calls.clear()
        self._noes.clear()
        if self.seats:
            self.seats.clear()
            self._save()

    def _save(self) -> None:
        self._front.remember("phones", dict(self.seats))
        for line in self._lines:
            if line.seat not in self.seats:
                line.seat, line.token = 0, ""
        self._settle()

    def _settle(self) -> None:
        now = self._front.now()
        self._heard.update((line.seat, now) for line in self._lines)
        self._front.set_phones({seat for seat in self.seats if now - self._heard[seat] < GRACE})

    def tick(self, now: float) -> None:
        self._settle()
        for knock in [knock for knock in self._knocks if knock.until < now]:
            self._refused[knock.line.address] = now + ASK_AGAIN_AFTER
            self._turn_away(knock, msg("Nobody confirmed it on the box. Try again in a moment."))
            self._front.refresh()

    def greet(self) -> None:
        """Tell whose phones will get secrets, and invite those who have no screen."""
        status = self._front.status()
        if seated := [Numbered(seat, who(seat)) for seat in sorted(self.seats) if seat in status.seats]:
            self._front.announce(msg("On phones"), msg("Seats with phones: {players}", players=listed(seated)))
        if status.passed:
            self._front.post(self.poster())

    def interruption(self) -> Offer | None:
        """The cursor starts on no, so that a press meant for the game gives no seat away."""
        if not self._knocks:
            return None
        knock, status = self._knocks[0], self._front.status()
        in_use = knock.seat in self.seats or (status.in_play and knock.seat in status.seats)
        yes = msg("Yes, with its secrets") if in_use else msg("Yes")
        choices = (Choice("no", msg("No"), "xmark"), Choice("yes", yes, "mobile-screen", action=Admit(True)))
        text = msg("Seat {number} to {name}?", number=knock.seat, name=Verbatim(knock.name))
        return Offer(TABLE, ChooseOne(Admit(), text, choices=choices), self._decide)

    def _turn_away(self, knock: Knock, why: Text) -> None:
        self._knocks.remove(knock)
        self._note(knock.line, why)

    def _say_no(self, address: str, why: Text) -> None:
        """One no answers all that an address has asked, and each makes it wait longer."""
        self._refused[address] = self._front.now() + min(LONGEST_PAUSE, ASK_AGAIN_AFTER * 2 ** self._noes[address])
        self._noes[address] = min(10, self._noes[address] + 1)
        for knock in [knock for knock in self._knocks if knock.line.address == address]:
            self._turn_away(knock, why)

    def _decide(self, intent: Intent) -> None:
        """About whoever is first now. A request that went away may have left its twin's question on the screen."""
        if not self._knocks:
            return
        knock = self._knocks[0]
        if intent != Admit(True):
            self._say_no(knock.line.address, msg("The table said no."))
            return
        try:
            self._front.rename({knock.seat: knock.name})
        except Refusal as refusal:  # someone has taken the name meanwhile
            self._turn_away(knock, refusal.reason)
            return
        self._knocks.remove(knock)
        self._noes.pop(knock.line.address, None)
        for rival in [other for other in self._knocks if other.seat == knock.seat]:  # so a yes is never taken twice
            self._turn_away(rival, msg("Someone else got that seat."))
        for line in self._lines:
            if line.seat == knock.seat:
                line.seat, line.token = 0, ""
                self._note(line, msg("The table gave your seat to another phone."))
        knock.line.seat, knock.line.token = knock.seat, secrets.token_urlsafe(32)
        self.seats[knock.seat] = token_digest(knock.line.token)
        self._save()

    def entries(self, viewer: int) -> Sequence[Entry]:
        prompts = [Read(CallHost(viewer), msg("Ask a member of staff to come?"), msg("Call the host"), ok=YES)]
        if viewer == TABLE:
            prompts.insert(0, Read(SeeCode(), label=msg("Join by phone"), aside=True, pages=(self.poster(),)))
            if self.seats:
                prompts.append(Read(FreeSeats(), msg("Send every phone away?"), msg("Free the seats"), ok=YES))
        elif viewer in self.seats:
            prompts.append(Read(LeaveSeat(viewer), msg("Give up this phone's seat?"), msg("Leave the seat"), ok=YES))
        return [Offer(viewer, prompt, self._take) for prompt in prompts]

    def poster(self) -> Page:
        address = self._address()
        lines = (msg("Scan to join, or open"), Verbatim(address.removeprefix("http://")))
        return Page(msg("Join by phone"), lines, "mobile-screen", code=address)

    def _take(self, intent: Intent) -> None:
        """In mid-game a player who gives up a phone plays on from the box, and keeps the name."""
        in_play = self._front.status().in_play
        match intent:
            case CallHost(seat):
                self.calls.setdefault(seat, self._front.now())
                self._front.announce(msg("The host"), msg("The host has been called."))
            case FreeSeats():
                self.part() if in_play else self._front.free_the_seats()
            case LeaveSeat(seat) if self.seats.pop(seat, None):
                self._front.rename({} if in_play else {seat: ""})
                self._save()

    def _note(self, line: Line, note: Text) -> None:
        line.note, line.notes = note, line.notes + 1
        self._send(line, self._front.status())

    def _push(self) -> None:
        if self._lines:
            status = self._front.status()
            for line in self._lines:
                self._send(line, status)

    def _send(self, line: Line, status: Status) -> None:
        front, words = self._front, self._front.words()
        message: dict[str, Any] = {
            "box": status.box,
            "game": words(status.title),
            "names": dict(status.names),
            "knocking": self.is_knocking(line),
            "seat": line.seat,
            "note": (line.notes, words(line.note)),
        }
        if line.seat:
            view, name = front.view(line.seat), dict(status.names).get(line.seat)
            line.turn += view.ask != line.asked
            line.asked = view.ask
            named = msg("Seat {number}: {name}", number=line.seat, name=who(line.seat))
            message |= {
                "who": words(named if name else who(line.seat)),
                "token": line.token,
                "turn": line.turn,
                "sitting": status.sitting,
                "view": view_data(view, line.seat, words),
                "asked": view.ask is not None,
                "offers": [prompt_data(prompt, words) for prompt in front.prompts(line.seat)],
                "teach": status.teach,
                "dark": status.dark,
            }
        else:
            seats = status.seats if status.in_play else ALL_SEATS
            message["seats"] = [words(msg("Seat {number}", number=seat)) for seat in seats]
        line.post(msgspec.json.encode(message).decode())
