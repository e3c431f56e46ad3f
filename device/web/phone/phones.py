"""What each phone is sent, and what it may do. Runs on the table's thread."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from device.core.activity import Addon
from device.core.players import ALL_SEATS, with_a_spare
from device.front.seats import Front, Status
from device.panels.menus import MenuItem
from device.panels.offer import Intent, Offer
from device.web.messages import Receipt, Reply
from device.web.phone.calls import Calls
from device.web.phone.door import Door, token_digest
from device.web.phone.presence import Presence
from device.web.pictures import album_data
from device.web.present import phone_data, photo_data, view_data
from device.web.turns import Turns
from firmware.api.moves import TABLE, Refusal
from firmware.api.prompts import YES, Action, Choice, ChooseOne, Page, Prompt, Read
from firmware.api.text import BLANK, Numbered, Text, Verbatim, listed, msg, who

_MOST_UNTOLD = 64


class SeeCode(Action, frozen=True):
    pass


class CallHost(Action, frozen=True):
    seat: int = TABLE


class FreeSeats(Action, frozen=True):
    pass


class LeaveSeat(Action, frozen=True):
    seat: int


class UseTheBox(Action, frozen=True):
    seat: int = 0


@dataclass(eq=False)
class Line:
    """One open socket."""

    post: Callable[[str], None]
    address: str
    key: str = ""
    token: str = ""  # newly made; sent on this line alone
    receipt: Receipt | None = None
    language: str = ""  # with none, the table's


class Phones(Addon):
    def __init__(self, front: Front, address: Callable[[], str]) -> None:
        self.door = Door(front, self._tell)
        self.presence = Presence(front)
        self.calls = Calls(front)
        self._front = front
        self.address = address
        self._lines: list[Line] = []
        self._turns: defaultdict[str, Turns] = defaultdict(lambda: Turns(front))
        self._why: dict[str, Text] = {}  # by key, for a phone that may be asleep

    def attach(self) -> None:
        self._front.join(self, self._push)
        self._front.watch_seats(self._move)
        self._settle()

    def _move(self, seats: Mapping[int, int]) -> None:
        self.door.move(seats)
        self.presence.on_the_box.clear()
        self.calls.move(seats)
        self._front.set_phones(self.presence.keeping(self.door.seats, self.here))

    def seat_of(self, line: Line) -> int:
        return self.door.seat_of(line.key)

    @property
    def here(self) -> set[int]:
        keys = {line.key for line in self._lines}
        return {seat for seat, key in self.door.seats.items() if key in keys}

    def open(self, line: Line, token: str) -> None:
        line.key = token_digest(token)
        self._lines.append(line)
        if self.seat_of(line):
            self._settle(changed=True)
        else:
            self._send(line, self._front.status())

    def close(self, line: Line) -> None:
        if line in self._lines:
            self._lines.remove(line)
            self._settle(changed=bool(self.seat_of(line)))

    def knock(self, line: Line, id: str, seat: int, name: str) -> None:
        """The token is given at once, so that a yes reaches a phone that has locked meanwhile."""
        line.receipt = Receipt(id, True, BLANK)
        if not (self.seat_of(line) or self.door.knock_of(line.key)):
            token = secrets.token_urlsafe(32)
            try:
                self.door.knock(token_digest(token), line.address, seat, name)
                line.key, line.token = token_digest(token), token
            except Refusal as refusal:
                line.receipt = Receipt(id, False, refusal.reason)
        if line.receipt.taken and self.door.knock_of(line.key):
            self._front.interrupt()
        self._settle(changed=True)

    def withdraw(self, line: Line, id: str) -> None:
        line.receipt = Receipt(id, True, BLANK)
        self.door.withdraw(line.key)
        self._front.refresh()

    def answer(self, line: Line, reply: Reply) -> None:
        """The seat comes from the token, never from the message."""
        with self._front.at_once():
            turns = self._turns[line.key] if self.seat_of(line) else None
            line.receipt = turns.take(reply) if turns else Receipt(reply.id, False, msg("Take a seat first."))

    def _tell(self, key: str, why: Text) -> None:
        self._turns.pop(key, None)
        self._why = dict([*self._why.items(), (key, why)][-_MOST_UNTOLD:])

    def part(self) -> None:
        """Every token dies."""
        self.calls.clear()
        self.door.forgive()
        self.door.free(list(self.door.seats), msg("The table has freed every seat."))
        self._settle()

    def _settle(self, *, changed: bool = False) -> None:
        if self._front.set_phones(self.presence.keeping(self.door.seats, self.here)) or changed:
            self._front.refresh()

    def tick(self, now: float) -> None:
        self._settle(changed=self.door.lapse(now) | self.calls.lapse(now))

    def game_started(self) -> None:
        """Tell whose phones will get secrets, and invite those who have no screen."""
        status, self.door.open_until = self._front.status(), 0
        if not self.address():
            return
        if seated := [Numbered(seat, who(seat)) for seat in sorted(self.door.seats) if seat in status.seats]:
            self._front.announce(msg("Players"), msg("Seats with phones: {players}", players=listed(seated)))
        if status.passed and self._front.kit.screen:
            self._front.post(self._invitation())

    def interruption(self) -> Offer | None:
        return self.door.question(self.door.knocks[0]) if self.door.knocks else None

    def entries(self, viewer: int) -> Sequence[MenuItem]:
        if not self.address():
            return ()
        prompts: list[Prompt] = [
            Read(CallHost(viewer), msg("Ask a member of staff to come?"), msg("Call the host"), ok=YES)
        ]
        if viewer != TABLE:
            leave = Read(LeaveSeat(viewer), msg("Give up this phone's seat?"), msg("Leave the seat"), ok=YES)
            prompts += [leave] * (viewer in self.door.seats)
            return [Offer(viewer, prompt, self._take) for prompt in prompts]
        if self._front.kit.screen:
            prompts.insert(0, Read(SeeCode(), label=msg("Join by phone"), aside=True, pages=(self._invitation(),)))
        status = self._front.status()
        if away := sorted(status.phones.intersection(status.seats) - self.here - set(status.pods)):
            choices = tuple(Choice(str(seat), who(seat), "user", action=UseTheBox(seat)) for seat in away)
            prompts.append(
                ChooseOne(UseTheBox(), msg("Who uses the box instead?"), msg("A phone is dead"), choices=choices)
            )
        if self.door.seats:
            prompts.append(Read(FreeSeats(), msg("Send every phone away?"), msg("Free the seats"), ok=YES))
        return [Offer(viewer, prompt, self._take) for prompt in prompts]

    def poster(self) -> Page | None:
        return self._invitation() if self.address() else None

    def _invitation(self) -> Page:
        address = self.address()
        lines = (msg("Scan to join, or open"), Verbatim(address.removeprefix("http://")))
        return Page(msg("Join by phone"), lines, "mobile-screen", code=address)

    def _take(self, intent: Intent) -> None:
        """In mid-game a player who gives up a phone plays on from the box, and keeps the name."""
        in_play = self._front.status().in_play
        match intent:
            case CallHost(seat):
                self.calls.add(seat)
            case FreeSeats():
                self.part() if in_play else self._front.free_the_seats()
            case LeaveSeat(seat):
                self._front.rename({} if in_play else {seat: ""})
                self.door.free([seat], msg("You have left your seat."))
            case UseTheBox(seat):
                self.presence.on_the_box.add(seat)
                self._front.announce(msg("Players"), msg("{seat} now uses the box.", seat=who(seat)))
        self._settle()

    def _push(self) -> None:
        """A phone that is away has its offers renewed too, so that its late answer fits no later question."""
        for seat, key in self.door.seats.items():
            self._turns[key].renew((offer, self._front.face(offer)) for offer in self._front.offers(seat))
        status = self._front.status()
        for line in self._lines:
            self._send(line, status)

    def _send(self, line: Line, status: Status) -> None:
        words, seat, knock = self._front.words(language=line.language), self.seat_of(line), self.door.knock_of(line.key)
        message: dict[str, Any] = {
            "box": status.box,
            "lang": words.language.code,
            "game": words(status.title),
            "names": dict(status.names),
            "seat": seat,
            "token": line.token if seat or knock else "",
            "receipt": line.receipt and line.receipt.data(words),
        }
        if seat:
            message |= self._at_the_table(line, seat, status)
        elif knock:
            held = msg("Seat {number} is taken. The table can still give it to you.", number=knock.seat)
            asked = msg("Now say yes on the box, to confirm that seat {number} is yours.", number=knock.seat)
            message["knocking"] = words(held if knock.seat in self.door.seats else asked)
        else:
            seats = with_a_spare(status.seats, status.names) if status.in_play else ALL_SEATS
            late = [seat for seat in seats if status.in_play and seat not in status.seats]
            message["seats"] = [words(msg("Watch") if n in late else msg("Seat {number}", number=n)) for n in seats]
            message["why"] = words(self._why.get(line.key, BLANK))
        line.post(msgspec.json.encode(message).decode())

    def _at_the_table(self, line: Line, seat: int, status: Status) -> dict[str, Any]:
        view, words = self._front.view(seat), self._front.words(language=line.language)
        named = msg("Seat {number}: {name}", number=seat, name=who(seat))
        offers = self._turns[line.key].offers
        return {
            "who": words(named if seat in dict(status.names) else who(seat)),
            "host": words(self.calls.line),
            "sitting": status.sitting,
            "view": view_data(view, seat, words),
            "album": album_data(self._front),
            "to_photograph": [photo_data(photo, words) for photo in view.to_photograph],
            "asked": view.ask is not None,
            "offers": [phone_data(offer.prompt, words) | {"turn": turn} for turn, offer in offers.items()],
            "teach": status.teach,
            "dark": status.dark,
        }
