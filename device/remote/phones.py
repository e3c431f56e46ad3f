"""What each phone is sent, and what it may do."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple, assert_never

from msgspec.structs import asdict, replace

from device.activities import Context
from device.core.activity import Addon
from device.core.language_menu import SetLanguage
from device.core.offers import LookAtTable
from device.core.players import ALL_SEATS, Player, with_a_spare
from device.core.table import Table
from device.locale.words import Surface, Words
from device.panels.offer import Offer
from device.protocol import Connection
from device.protocol.from_pages import AskForSeat, PhoneHello, PhoneRequest, SendAnswer, Withdraw
from device.protocol.to_pages import PhoneAsking, PhoneChoosing, PhoneHeading, PhoneSeated, PhoneState
from device.remote.absent_phones import AbsentPhones
from device.remote.album import Album
from device.remote.host_calls import HostCalls
from device.remote.numbered_offers import NumberedOffers
from device.remote.page_data import offer_data, photo_request_data, view_data
from device.remote.receipts import Receipt, receipt_data
from device.remote.seat_requests import SeatRequests, token_digest
from device.remote.status import Status, StatusTracker
from firmware.api.answers import needs_cover
from firmware.api.moves import Refusal
from firmware.api.text import BLANK, Text, msg, who

_MOST_UNTOLD = 64


class Standing(NamedTuple):
    """What the web needs to know of a socket when it has to close one."""

    seat: int
    is_asking: bool


@dataclass
class _Socket:
    phone: str  # its token's digest
    language: str  # with none, the table's
    new_token: str = ""  # it is sent on this socket alone
    receipt: Receipt | None = None


class Phones(Addon):
    def __init__(
        self,
        table: Table,
        context: Context,
        status: StatusTracker,
        album: Album,
        calls: HostCalls,
        new_offers: Callable[[], NumberedOffers],
    ) -> None:
        self.requests = SeatRequests(table, context.roster, context.now, self._tell)
        self.absent = AbsentPhones(table, context.now)
        self.standings: Mapping[Connection, Standing] = {}  # replaced whole, so any thread may read it
        self._table = table
        self._roster = context.roster
        self._status = status
        self._album = album
        self._calls = calls
        self._sockets: dict[Connection, _Socket] = {}
        self._offers: defaultdict[str, NumberedOffers] = defaultdict(new_offers)  # by phone
        self._why: dict[str, Text] = {}  # by phone, for one that may be asleep
        self._roster.on_move.append(self._move)

    @property
    def here(self) -> set[int]:
        """The seats whose phones have a socket open."""
        connected = {socket.phone for socket in self._sockets.values()}
        return {seat for seat, phone in self._roster.phones.items() if phone in connected}

    def _seat_of(self, socket: _Socket) -> int:
        return self._roster.seat_with_phone(socket.phone)

    def open(self, connection: Connection, hello: PhoneHello) -> None:
        self._sockets[connection] = socket = _Socket(token_digest(hello.token), hello.lang)
        if self._seat_of(socket):
            self.settle(changed=True)
        else:
            self._note_standings()
            connection.send(self._state(socket, self._status.now()))

    def close(self, connection: Connection) -> None:
        if socket := self._sockets.pop(connection, None):
            self._note_standings()
            self.settle(changed=bool(self._seat_of(socket)))

    def receive(self, connection: Connection, request: PhoneRequest) -> None:
        socket = self._sockets[connection]
        match request:
            case AskForSeat():
                self._ask_for_seat(socket, connection.address, request)
            case Withdraw():
                socket.receipt = Receipt(request.id, True, BLANK)
                self.requests.withdraw(socket.phone)
                self._table.refresh()
            case SendAnswer():
                self._answer(socket, request)
            case _:
                assert_never(request)

    def _ask_for_seat(self, socket: _Socket, address: str, request: AskForSeat) -> None:
        """The token is given at once, so that a yes reaches a phone that has locked meanwhile."""
        socket.receipt = Receipt(request.id, True, BLANK)
        if not (self._seat_of(socket) or self.requests.request_of(socket.phone)):
            token = secrets.token_urlsafe(32)
            try:
                self.requests.ask(token_digest(token), address, request.seat, request.name)
                socket.phone, socket.new_token = token_digest(token), token
            except Refusal as refusal:
                socket.receipt = Receipt(request.id, False, refusal.reason)
        if socket.receipt.taken and self.requests.request_of(socket.phone):
            self._table.interrupt()
        self.settle(changed=True)

    def _answer(self, socket: _Socket, answer: SendAnswer) -> None:
        """The seat comes from the token, never from the message."""
        with self._table.at_once():
            if self._seat_of(socket):
                socket.receipt = self._offers[socket.phone].take(answer)
            else:
                socket.receipt = Receipt(answer.id, False, msg("Take a seat first."))

    def _tell(self, phone: str, why: Text) -> None:
        self._offers.pop(phone, None)
        self._why = dict([*self._why.items(), (phone, why)][-_MOST_UNTOLD:])

    def _move(self, seats: Mapping[int, int], gone: list[Player]) -> None:
        for player in gone:
            if player.phone:
                self._tell(player.phone, msg("You have left your seat."))
        self.absent.on_the_box.clear()
        self._calls.move(seats)
        self._table.phones = self.absent.seats_on_phones(self._roster.phones, self.here)

    def players_left(self) -> None:
        """Every token dies."""
        self._calls.clear()
        self.requests.forgive()
        self.requests.free(list(self._roster.phones), msg("The table has freed every seat."))
        self.settle()

    def settle(self, *, changed: bool = False) -> None:
        """Tell the table which seats' questions go to phones, and refresh it if anything is new."""
        seats = self.absent.seats_on_phones(self._roster.phones, self.here)
        if changed or seats != self._table.phones:
            self._table.phones = seats
            self._table.refresh()

    def tick(self, now: float) -> None:
        expired = (self.requests.expire(now), self._calls.expire(now))
        self.settle(changed=any(expired))

    def game_started(self) -> None:
        self.requests.ask_about_each_phone()

    def interruption(self) -> Offer | None:
        return self.requests.question(self.requests.waiting[0]) if self.requests.waiting else None

    def offers_for(self, seat: int) -> list[Offer]:
        """The seat's question first, if it has one. A page shows what lies open, and has its own switch of language."""
        items = (self._table.offers.own(seat), *self._table.offers.menu(seat))
        offers = (item for item in items if isinstance(item, Offer))
        return [offer for offer in offers if not isinstance(offer.prompt.id, LookAtTable | SetLanguage)]

    def table_changed(self) -> None:
        """A phone that is away has its offers renewed too, so that its late answer fits no later question."""
        for seat, phone in self._roster.phones.items():
            self._offers[phone].renew(self.offers_for(seat), in_public=False)
        self._note_standings()
        status = self._status.now()
        for connection, socket in self._sockets.items():
            connection.send(self._state(socket, status))

    def _note_standings(self) -> None:
        self.standings = MappingProxyType(
            {
                connection: Standing(self._seat_of(socket), self.requests.request_of(socket.phone) is not None)
                for connection, socket in self._sockets.items()
            }
        )

    def _state(self, socket: _Socket, status: Status) -> PhoneState:
        words = self._roster.words(Surface.WHOLE, socket.language)
        seat, request = self._seat_of(socket), self.requests.request_of(socket.phone)
        heading = PhoneHeading(
            box=status.box,
            lang=words.language.code,
            game=words(status.title),
            names=dict(status.names),
            seat=seat,
            token=socket.new_token if seat or request else "",
            receipt=receipt_data(socket.receipt, words),
        )
        if seat:
            return self._seated(heading, socket, status, words)
        if request:
            if request.seat in self._roster.phones:
                asking = msg("Seat {number} is taken. The table can still give it to you.", number=request.seat)
            else:
                asking = msg("Now say yes on the box, to confirm that seat {number} is yours.", number=request.seat)
            return PhoneAsking(**asdict(heading), asking=words(asking))
        why = words(self._why.get(socket.phone, BLANK))
        return PhoneChoosing(**asdict(heading), seats=words.all(_seats_to_choose(status)), why=why)

    def _seated(self, heading: PhoneHeading, socket: _Socket, status: Status, words: Words) -> PhoneSeated:
        seat = heading.seat
        view = self._table.offers.view(seat)
        named = msg("Seat {number}: {name}", number=seat, name=who(seat))
        return PhoneSeated(
            **asdict(heading),
            who=words(named if seat in heading.names else who(seat)),
            host=words(self._calls.line),
            game_number=self._table.game_number,
            view=view_data(view, seat, words),
            album=self._album.data(),
            to_photograph=tuple(photo_request_data(photo, words) for photo in view.to_photograph),
            asked=view.ask is not None,
            offers=tuple(
                replace(offer_data(turn, offer.prompt, words), secret=needs_cover(offer.prompt))
                for turn, offer in self._offers[socket.phone].by_number.items()
            ),
            teach=status.teach,
            dark=status.dark,
        )


def _seats_to_choose(status: Status) -> list[Text]:
    if not status.in_play:
        return [msg("Seat {number}", number=seat) for seat in ALL_SEATS]
    seats = with_a_spare(status.seats, status.names)
    return [msg("Seat {number}", number=seat) if seat in status.seats else msg("Watch") for seat in seats]
