"""What every page's socket has in common."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any, NamedTuple

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import Meta, Struct

from device.locale.words import Words
from device.web.server import Bucket, Outbox
from firmware.api.text import Text

LONGEST_MESSAGE = 2048
MESSAGES_A_SECOND, MESSAGE_BURST = 20, 60
_SILENT = 4.0  # then it is pinged, and has half as long again to reply
Id = Annotated[str, Meta(max_length=40)]


class Message(Struct, forbid_unknown_fields=True):
    pass


class Ping(Message, tag="ping"):
    """A page cannot see the protocol's own pings, so it makes these, and is sent `{}`."""


class Reply(Message, tag="answer"):
    id: Id
    turn: int
    values: tuple[str, ...] = ()


class Receipt(NamedTuple):
    id: str
    taken: bool
    text: Text

    def data(self, words: Words) -> dict[str, Any]:
        return {"id": self.id, "taken": self.taken, "text": words(self.text)}


class Conversation:
    def __init__(self) -> None:
        self.socket = web.WebSocketResponse(heartbeat=_SILENT, max_msg_size=LONGEST_MESSAGE, compress=False)
        self.outbox = Outbox()

    @asynccontextmanager
    async def open(self, request: web.Request) -> AsyncIterator[None]:
        """A page that talks nonsense, or too much, is cut off."""
        await self.socket.prepare(request)
        sending = asyncio.create_task(self.outbox.deliver(self.socket))
        try:
            yield
        except ConnectionError:
            pass
        except (msgspec.DecodeError, TimeoutError):
            await self.socket.close(code=WSCloseCode.POLICY_VIOLATION)
        finally:
            sending.cancel()

    async def first(self, kind: Any) -> Any:
        message = await self.socket.receive(timeout=10)
        return msgspec.json.decode(message.data if message.type is WSMsgType.TEXT else "", type=kind)

    async def rest(self, kinds: Any) -> AsyncIterator[Any]:
        """The caller takes one at a time to the table, so a flood waits here and not in front of the buttons."""
        bucket, decoder = Bucket(MESSAGES_A_SECOND, MESSAGE_BURST), msgspec.json.Decoder(kinds | Ping)
        async for message in self.socket:
            if message.type is not WSMsgType.TEXT or not bucket.take():
                raise TimeoutError
            if isinstance(decoded := decoder.decode(message.data), Ping):
                await self.socket.send_str("{}")
            yield decoded
