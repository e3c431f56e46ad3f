"""The two ways off the web's thread: to the table's, and to a worker for what is slow."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from device.core.table_thread import TableThread


class _HasTableThread(Protocol):
    _thread: TableThread


class _HasWorker(Protocol):
    _worker: "SlowWork"


Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
WithThread = TypeVar("WithThread", bound=_HasTableThread)
WithWorker = TypeVar("WithWorker", bound=_HasWorker)


async def run_on(thread: TableThread, work: Callable[[], Result]) -> Result:
    return await asyncio.wrap_future(thread.submit(work))


def on_table_thread(
    method: Callable[Concatenate[WithThread, Arguments], Result],
) -> Callable[Concatenate[WithThread, Arguments], Coroutine[Any, Any, Result]]:
    async def call(self: WithThread, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return await run_on(self._thread, partial(method, self, *args, **kwargs))

    return call


class SlowWork:
    """One piece at a time, since a small Pi has little memory."""

    def __init__(self) -> None:
        self._one_at_a_time = asyncio.Lock()

    async def run(self, work: Callable[[], Result]) -> Result:
        async with self._one_at_a_time:
            return await asyncio.to_thread(work)


def on_worker_thread(
    method: Callable[Concatenate[WithWorker, Arguments], Result],
) -> Callable[Concatenate[WithWorker, Arguments], Coroutine[Any, Any, Result]]:
    async def call(self: WithWorker, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return await self._worker.run(partial(method, self, *args, **kwargs))

    return call
