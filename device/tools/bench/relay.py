"""A network that fails: a relay on loopback, between a page and the table."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")


class Relay:
    """A connection that has lost anything stays silent for good, and neither end is told."""

    def __init__(self, port: int) -> None:
        self.up = self.down = True  # whether each way carries anything: to the table, and from it
        self.breaks: Callable[[], bool] = lambda: False  # asked of each packet; if so, its connection is reset
        self._port = port
        self._era = 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="relay", daemon=True)
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._connected, "127.0.0.1", 0))
        self.port: int = self._server.sockets[0].getsockname()[1]

    def _run(self, work: Coroutine[Any, Any, Result]) -> Result:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def cut(self) -> None:
        self.up = self.down = False
        self._era += 1

    def mend(self) -> None:
        self.up = self.down = True

    async def _connected(self, from_page: asyncio.StreamReader, to_page: asyncio.StreamWriter) -> None:
        writers = [to_page]

        async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, way: str) -> None:
            whole = True
            with suppress(OSError):
                while packet := await reader.read(65_536):
                    if self.breaks():
                        break
                    if whole := whole and getattr(self, way) and era == self._era:
                        writer.write(packet)
            if whole and era == self._era:
                for end in writers:
                    end.close()

        try:
            with suppress(OSError, asyncio.CancelledError):
                first, era = await from_page.read(1), self._era  # a connection begins with its first byte
                if not (first and self.up):
                    await from_page.read()
                    return
                from_table, to_table = await asyncio.open_connection("127.0.0.1", self._port)
                to_table.write(first)
                writers.append(to_table)
                await asyncio.gather(carry(from_page, to_table, "up"), carry(from_table, to_page, "down"))
        finally:
            for end in writers:
                end.close()

    def close(self) -> None:
        async def stop() -> None:
            self._server.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        self._run(stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
