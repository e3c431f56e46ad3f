"""Pages that keep a socket open."""

from collections.abc import Mapping
from typing import Generic, Protocol, TypeVar

from device.core.table_thread import TableThread
from device.gateway.threads import on_table_thread
from device.protocol import Connection
from device.protocol.from_pages import PhoneHello, PhoneRequest
from device.remote.phones import Phones, Standing

Hello = TypeVar("Hello", contravariant=True)
Request = TypeVar("Request", contravariant=True)


class _TablesSide(Protocol[Hello, Request]):
    def open(self, connection: Connection, hello: Hello) -> None: ...
    def receive(self, connection: Connection, request: Request) -> None: ...
    def close(self, connection: Connection) -> None: ...


class SocketGateway(Generic[Hello, Request]):
    def __init__(self, thread: TableThread, page: _TablesSide[Hello, Request]) -> None:
        self._thread = thread
        self._page = page

    @on_table_thread
    def open(self, connection: Connection, hello: Hello) -> None:
        self._page.open(connection, hello)

    @on_table_thread
    def receive(self, connection: Connection, request: Request) -> None:
        self._page.receive(connection, request)

    def close(self, connection: Connection) -> None:
        """It is not awaited, so that it happens even for a handler that is being cancelled."""
        self._thread.submit(lambda: self._page.close(connection))


class PhoneGateway(SocketGateway[PhoneHello, PhoneRequest]):
    def __init__(self, thread: TableThread, phones: Phones) -> None:
        super().__init__(thread, phones)
        self._phones = phones

    @property
    def standings(self) -> Mapping[Connection, Standing]:
        """Of each socket that has said hello."""
        return self._phones.standings
