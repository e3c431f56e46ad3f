"""The server of a real table: phones, the host page and metrics. docs/cafe.md lists its routes and limits."""

import asyncio
import fcntl
import logging
import socket
import struct
from contextlib import suppress
from functools import partial

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import Struct

from device.config import Network
from device.errors import InputError
from device.table import Table
from device.textfile import LARGEST_FILE
from device.web.host import HostPages
from device.web.metrics import metrics_route
from device.web.phones import Line, Phones
from device.web.pin import Pin
from device.web.server import Bucket, Mailbox, Server, add_files, new_app, on_table
from hal.ports import Call

LONGEST_MESSAGE = 2048
MESSAGES_A_SECOND, MESSAGE_BURST = 10, 40
MOST_SOCKETS = 48
PHONE_FILES = ("base.css", "dom.js", "phone.css", "phone.js", "phone-prompt.js")
_GET_ADDRESS = 0x8915  # SIOCGIFADDR

log = logging.getLogger(__name__)


class Hello(Struct, tag="hello", forbid_unknown_fields=True):
    token: str = ""


class Join(Struct, tag="join", forbid_unknown_fields=True):
    seat: int
    name: str


class Reply(Struct, tag="answer", forbid_unknown_fields=True):
    turn: int
    ask: str
    values: tuple[str, ...] = ()


def own_address() -> str:
    """This machine's IPv4 address, Wi-Fi first. It asks the kernel, and sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for name in sorted(
            (name for _, name in socket.if_nameindex() if name != "lo"), key=lambda name: name[0] != "w"
        ):
            with suppress(OSError):
                return socket.inet_ntoa(fcntl.ioctl(probe, _GET_ADDRESS, struct.pack("256s", name.encode()))[20:24])
    return f"{socket.gethostname()}.local"


class Cafe:
    def __init__(self, table: Table, network: Network) -> None:
        self._table = table
        self._network = network
        self._sockets = 0
        self._port = network.port
        self.phones = Phones(table, self.address)
        self.pin = Pin(table)
        machine = socket.gethostname()
        app = new_app((*network.names, machine, f"{machine}.local"), LARGEST_FILE + 65_536)
        add_files(app, "phone.html", *PHONE_FILES, "host.css", "host.js")
        app.add_routes([web.get("/socket", self._socket), metrics_route(table, self.phones)])
        app.add_routes(HostPages(table, self.phones, self.pin).routes())
        try:
            self._server = Server(app, network.listen, network.port)
        except InputError:
            table.extras = [extra for extra in table.extras if extra not in (self.phones, self.pin)]
            table.phones = set()
            raise
        self._port = self._server.port
        table.context.posters.append(self.phones.code)
        if table.session is None:
            table.go(table.context.menu())
        table.refresh()

    def address(self) -> str:
        listen = self._network.listen
        host = next(iter(self._network.names), own_address() if listen in ("0.0.0.0", "::") else listen)
        return f"http://{f'[{host}]' if ':' in host else host}:{self._port}"

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        if self._sockets >= MOST_SOCKETS:
            raise web.HTTPServiceUnavailable(text="Too many phones are connected.")
        phone = web.WebSocketResponse(heartbeat=10, max_msg_size=LONGEST_MESSAGE, compress=False)
        mailbox = Mailbox()
        line = Line(mailbox.post, request.remote or "")
        sending = asyncio.create_task(mailbox.deliver(phone))
        self._sockets += 1
        try:
            await phone.prepare(request)
            await self._converse(phone, line)
        except (msgspec.DecodeError, TimeoutError):
            await phone.close(code=WSCloseCode.POLICY_VIOLATION)
        finally:
            self._sockets -= 1
            sending.cancel()
            self._table.hardware.events.put(Call(partial(self.phones.close, line)))
        return phone

    async def _converse(self, phone: web.WebSocketResponse, line: Line) -> None:
        """One message at a time goes to the table, so a flood waits here and not in front of the buttons."""
        first = await phone.receive(timeout=10)
        hello = msgspec.json.decode(first.data if first.type is WSMsgType.TEXT else "", type=Hello)
        await on_table(self._table, partial(self.phones.open, line, hello.token))
        bucket = Bucket(MESSAGES_A_SECOND, MESSAGE_BURST)
        async for message in phone:
            if message.type is not WSMsgType.TEXT or not bucket.take():
                raise TimeoutError
            match msgspec.json.decode(message.data, type=Join | Reply):
                case Join(seat, name):
                    await on_table(self._table, partial(self.phones.knock, line, seat, name))
                case Reply(turn, ask, values):
                    await on_table(self._table, partial(self.phones.answer, line, turn, ask, values))

    def close(self) -> None:
        self._server.close()


def open_cafe(table: Table, network: Network) -> Cafe | None:
    """If the network cannot be had, the box says so and plays on without it."""
    try:
        return Cafe(table, network)
    except InputError as error:
        log.warning("%s", error)
        table.announce("No phones", str(error))
        table.refresh()
        return None
