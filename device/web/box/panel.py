"""What the table's page is sent, and what it may do. Runs on the table's thread."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from device.core.activity import Addon
from device.front.box import BoxFront
from device.front.seats import Front, Status
from device.panels.menus import Group, MenuItem
from device.panels.offer import Intent, Offer
from device.web.messages import Receipt, Reply
from device.web.phone.phones import Phones
from device.web.pictures import album_data
from device.web.present import Data, covered_data, page_data, prompt_data, secret_data, view_data
from device.web.sounds import captions
from device.web.turns import Turns
from firmware.api.moves import TABLE, Refusal
from firmware.api.prompts import Action, Read
from firmware.api.text import BLANK, Text, msg, who

NOTICE_FOR = 8.0


class OpenDoor(Action, frozen=True):
    pass


class ShutDoor(Action, frozen=True):
    pass


@dataclass(eq=False)
class Window:
    """One open socket."""

    post: Callable[[str], None]
    page: str  # the same after a reconnection
    peeked: int = 0  # the turn of the one secret offer that it is shown
    receipt: Receipt | None = None


def _flat(entries: Sequence[MenuItem], group: Text = BLANK) -> Iterator[tuple[Offer, Text]]:
    for entry in entries:
        yield from _flat(entry.entries, entry.label) if isinstance(entry, Group) else [(entry, group)]


class BoxPanel(Addon):
    """One page at a time has the panel, so that nobody can peek from a second one unnoticed."""

    def __init__(self, front: Front, box: BoxFront, phones: Phones) -> None:
        self._front = front
        self._box = box
        self._phones = phones
        self._turns = Turns(front)
        self._windows: list[Window] = []
        self._holder = ""
        self._shown_since: dict[int, float] = {}
        self._ticking: object = None
        front.join(self, self._push)

    def open(self, window: Window, take_over: bool) -> None:
        self._windows = [*(other for other in self._windows if other.page != window.page), window]
        if take_over or not self._holder:
            self._holder = window.page
        self._push()

    def close(self, window: Window) -> None:
        self._windows = [other for other in self._windows if other is not window]

    def peek(self, window: Window, turn: int) -> None:
        window.peeked = turn
        self._push()

    def answer(self, window: Window, reply: Reply) -> None:
        with self._front.at_once():
            window.receipt = self._turns.take(reply) if window.page == self._holder else _elsewhere(reply.id)

    def name(self, window: Window, id: str, seat: int, name: str) -> None:
        self._do(window, id, lambda: self._front.rename({seat: name}))

    def typed(self, window: Window, id: str, line: str) -> None:
        def feed() -> None:
            if self._box.lines is None:
                raise Refusal(msg("Is that a reader that types? Start Letterbox again with --reader keyboard."))
            self._box.lines.feed(line)

        self._do(window, id, feed)

    def _do(self, window: Window, id: str, work: Callable[[], None]) -> None:
        def done() -> Text:
            work()
            return BLANK

        window.receipt = self._turns.once(id, done) if window.page == self._holder else _elsewhere(id)
        self._front.refresh()

    def tick(self, now: float) -> None:
        notices, seen = self._box.notices(), self._shown_since
        notices[:] = [notice for notice in notices if now - seen.get(notice.number, now) < NOTICE_FOR]
        ticking = (list(notices), self._front.timer, next(reversed(self._box.playlist.sounds), 0))
        if ticking != self._ticking:
            self._ticking = ticking
            self._push()

    def _door(self) -> Offer:
        def take(intent: Intent) -> None:
            door.open_until = 0
            if isinstance(intent, OpenDoor):
                door.open()

        door = self._phones.door
        shut = Read(ShutDoor(), label=msg("Ask about each phone"))
        return Offer(TABLE, shut if door.open_until else Read(OpenDoor(), label=msg("Let everyone in")), take)

    def _offers(self, status: Status) -> list[tuple[Offer, str, Text]]:
        """Each with its place on the page, and the group that it is in there."""
        door, question = self._phones.door, self._box.question()
        offers: list[tuple[Offer, str, Text]] = [(question, "ask", BLANK)] if question else []
        offers += [(offer, "seat" if offer.seat else "menu", group) for offer, group in _flat(self._box.menu())]
        offers += [(door.question(knock), "request", BLANK) for knock in door.knocks]
        return offers if status.in_play else [*offers, (self._door(), "door", BLANK)]

    def _push(self) -> None:
        status, words = self._front.status(), self._front.words()
        offers = self._offers(status)
        self._turns.renew((offer, self._front.face(offer, covered=offer.prompt.secret)) for offer, *_ in offers)
        for window in self._windows:
            message: Data = {"box": status.box, "receipt": window.receipt and window.receipt.data(words)}
            if window.page == self._holder:
                message |= self._table(status) | self._peeked(window.peeked)
                message["offers"] = [
                    self._offer_data(offer) | {"turn": turn, "place": place, "group": words(group)}
                    for turn, (offer, place, group) in zip(self._turns.offers, offers, strict=True)
                ]
            else:
                window.peeked = 0
            window.post(msgspec.json.encode(message).decode())

    def _offer_data(self, offer: Offer) -> Data:
        words = self._front.words()
        data = covered_data(offer, words) if offer.prompt.secret else prompt_data(offer.prompt, words)
        return data | {"seat": offer.seat, "who": words(who(offer.seat)) if offer.seat else ""}

    def _peeked(self, turn: int) -> Data:
        """A number is one seat's one question, so a peek that is left on shows nothing of the next."""
        offer, words = self._turns.offers.get(turn), self._front.words()
        if offer is None or not offer.prompt.secret:
            return {}
        secrets = [secret_data(page, words) for page in self._box.secrets(offer.seat)]
        return {"peeked": prompt_data(offer.prompt, words) | {"turn": turn}, "secrets": secrets}

    def _seat(self, seat: int, status: Status) -> Data:
        if status.in_play and (seat not in status.seats or seat in self._front.view(TABLE).gone):
            icon, where = "eye", msg("has left") if seat in status.seats else msg("watching")
        elif seat in self._phones.here:
            icon, where = "mobile-screen", msg("by phone")
        elif seat in status.phones:
            icon, where = "moon", msg("phone asleep")
        else:
            icon, where = "laptop", msg("uses this screen")
        words = self._front.words()
        return {"number": seat, "name": words(who(seat)), "icon": icon, "where": words(where)}

    def _table(self, status: Status) -> dict[str, Any]:
        words, view, notices = self._front.words(), self._front.view(TABLE), self._box.notices()
        self._shown_since = {n.number: self._shown_since.get(n.number, self._front.now()) for n in notices}
        seats = sorted({*dict(status.names), *self._phones.door.seats, *(status.seats if status.in_play else ())})
        return {
            "lang": words.language.code,
            "game": words(status.title),
            "playing": status.in_play,
            "view": view_data(view, TABLE, words),
            "album": album_data(self._front),
            "timer": words(self._front.timer),
            "types": self._box.lines is not None,
            "tap": view.tap is not None,
            "teach": status.teach,
            "dark": self._box.dark,
            "address": self._phones.address(),
            "open": bool(self._phones.door.open_until),
            "seats": [self._seat(seat, status) for seat in seats],
            "notices": [page_data(notice.page, words) | {"refusal": notice.refusal} for notice in notices],
            "host": words(self._phones.calls.line),
            "troubles": words.all(status.troubles),
            "sounds": captions(self._box.playlist),
        }


def _elsewhere(id: str) -> Receipt:
    return Receipt(id, False, msg("The table's panel is open in another window."))
