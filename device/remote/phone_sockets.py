"""Which of the phones' open sockets has which seat.

A token opens its seat from one address at a time. If it turns up from a second one meanwhile, that is a request for the
seat. A phone may get a new address when it rejoins the Wi-Fi, so once the first has gone, the second is let in. Then
the table is told, and so is the first if it comes back.
"""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from device.core.players import Roster
from device.core.table import Table
from device.protocol import Connection
from device.remote.receipts import Receipt
from device.remote.seat_notices import Notice, SeatNotices
from device.remote.seat_requests import SeatRequests, token_digest
from firmware.api.moves import Refusal
from firmware.api.text import BLANK, Text, msg


@dataclass
class Socket:
    address: str
    phone: str  # its token's digest
    language: str  # with none, the table's
    new_token: str = ""  # it is sent on this socket alone
    copied: str = ""  # the digest of the token that it came with, while that is in use from another address
    refusal: Text = BLANK  # why it may not even ask for that seat
    receipt: Receipt | None = None

    def renew(self, token: str = "") -> str:
        """It becomes another phone. Returns the token."""
        self.new_token = token or secrets.token_urlsafe(32)
        self.phone = token_digest(self.new_token)
        return self.new_token


class PhoneSockets:
    def __init__(self, table: Table, roster: Roster, requests: SeatRequests, notices: SeatNotices) -> None:
        self._table = table
        self._roster = roster
        self._requests = requests
        self._notices = notices
        self._open: dict[Connection, Socket] = {}
        self._last_from: dict[str, str] = {}  # by phone: an address other than the one from which it joined
        requests.on_token_refused = self._change_token
        requests.on_admitted = self._keep_to_one_address

    def __getitem__(self, connection: Connection) -> Socket:
        return self._open[connection]

    def __iter__(self) -> Iterator[tuple[Connection, Socket]]:
        return iter(self._open.items())

    def seat_of(self, socket: Socket) -> int:
        return self._roster.seat_with_phone(socket.phone)

    def _of(self, phone: str) -> list[Socket]:
        return [socket for socket in self._open.values() if socket.phone == phone]

    @property
    def here(self) -> set[int]:
        """The seats whose phones have a socket open."""
        connected = {socket.phone for socket in self._open.values()}
        return {seat for seat, phone in self._roster.phones.items() if phone in connected}

    def seat_for(self, token: str, address: str) -> int:
        """For a request outside a socket. It is 0 unless the token may be used from there."""
        phone = token_digest(token)
        is_elsewhere = any(socket.address != address for socket in self._of(phone))
        return 0 if is_elsewhere else self._roster.seat_with_phone(phone)

    def is_at_home(self, socket: Socket) -> bool:
        """Whether it is where its phone joined from."""
        return socket.address == self._roster.player(self.seat_of(socket)).address

    def open(self, connection: Connection, token: str, language: str) -> Socket:
        socket = Socket(connection.address, token_digest(token), language)
        self._open[connection] = socket
        if self.seat_of(socket):
            self._keep_to_one_address(socket.phone)
        return socket

    def _keep_to_one_address(self, phone: str) -> None:
        """The address from which it joined comes first, and then whichever was here before the others."""
        sockets = sorted(self._of(phone), key=lambda socket: not self.is_at_home(socket))
        for socket in sockets:
            if socket.address == sockets[0].address:
                self._let_in(socket)
            else:
                self._make_it_ask(socket)

    def close(self, connection: Connection) -> Socket | None:
        closed = self._open.pop(connection, None)
        if closed and closed.copied:
            self._requests.drop(closed.phone)
        for socket in self._open.values():
            if self._requests.request_of(socket.phone) and socket.copied and not self._of(socket.copied):
                self._requests.drop(socket.phone)
                socket.phone, socket.copied, socket.new_token = socket.copied, "", ""
                self._let_in(socket)
        return closed

    def _make_it_ask(self, socket: Socket) -> None:
        seat, socket.copied = self.seat_of(socket), socket.phone
        socket.renew()
        try:
            self._requests.ask(socket.phone, socket.address, seat, self._roster.player(seat).name, has_the_token=True)
        except Refusal as refusal:
            socket.refusal = refusal.reason

    def _let_in(self, socket: Socket) -> None:
        seat = self.seat_of(socket)
        if seat and not self._roster.player(seat).address:  # it was seated before addresses were kept
            self._roster.change(seat, address=socket.address)
        if not seat or self.is_at_home(socket):
            self._last_from.pop(socket.phone, None)
        elif self._last_from.get(socket.phone) != socket.address:
            self._last_from[socket.phone] = socket.address
            self._notices.add(socket.phone, Notice.OPENED_ELSEWHERE)
            name = self._roster.title(seat)
            self._table.announce(msg("The seat of {name} is now open from another place on the network.", name=name))

    def _change_token(self, seat: int) -> None:
        """The old one then opens nothing."""
        own, token = self._of(self._roster.player(seat).phone), ""
        for socket in own:
            token = socket.renew(token)
        self._roster.change(seat, phone=token_digest(token))
