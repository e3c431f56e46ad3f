"""Twelve phones against the real service, from another process, over loopback."""

import asyncio
import json
import socket
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import aiohttp

from device.catalogue import HOUSE, installed_games
from device.demo.run import demo_table
from device.locale.words import typed
from device.panels.icons import svg_path
from device.storage.store import Store
from device.tools.bench import percentile_99
from device.tools.bench.process import resident_megabytes, service, started
from device.web.cafe import PHONE_FILES
from device.web.phone.phones import token_digest
from device.web.phone.present import PHRASES
from device.web.phone.sockets import MESSAGES_A_SECOND
from device.web.server import STATIC

_SEATS = range(1, 13)
_ICONS_ON_A_PAGE = 45  # a full grid, every hint, and the buttons


def page_bytes() -> int:
    """The page with its scripts and styles, and the largest icons that one game could show."""
    paths = {svg_path(card.icon) for card in installed_games().packs("ghost-letters")[HOUSE].cards}
    icons = sorted(path.stat().st_size for path in paths if path)[-_ICONS_ON_A_PAGE:]
    words = len(json.dumps({name: typed(text) for name, text in PHRASES.items()}))
    return sum((STATIC / name).stat().st_size for name in ("phone.html", *PHONE_FILES)) + words + sum(icons)


def _seat_phones(data: Path) -> int:
    with Store(data, installed_games(), owner=True, pretend=True) as store:
        players = demo_table(store, "mock", 12, Random(0))
        players.start("ghost-letters", 12, ())
        for talking in (True, False, True):  # to the second round's talk
            players.play_on(until=lambda: players.table.offers.view(0).timed == talking)  # noqa: B023
        store.settings.set("phones", {seat: token_digest(str(seat)) for seat in _SEATS})
        store.settings.set("roster", {seat: f"Guest {seat}" for seat in _SEATS})
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
    (data / "config.toml").write_text(f'[network]\nenabled = true\nlisten = "127.0.0.1"\nport = {port}\n')
    return port


async def _flood(session: aiohttp.ClientSession, url: str, requests: int) -> None:
    for _ in range(requests):
        async with session.get(f"{url}/metrics") as response:
            await response.read()


async def _moves(port: int, moves: int, flooded: bool) -> list[float]:
    """The speaker passes the radio on and takes that back, in turn. Each changes what every phone shows."""
    url = f"http://127.0.0.1:{port}"
    async with aiohttp.ClientSession(headers={"Origin": url}) as session:
        phones = [await session.ws_connect(f"{url}/socket") for _ in _SEATS]
        for seat, phone in zip(_SEATS, phones, strict=True):
            await phone.send_json({"type": "hello", "token": str(seat)})

        async def all_hear() -> list[Any]:
            return [
                json.loads(text) for text in await asyncio.gather(*(phone.receive_str(timeout=5) for phone in phones))
            ]

        states = await all_hear()

        async def answer(at: int, ask: str, *values: str) -> float:
            start = time.perf_counter()
            await phones[at].send_json({"type": "answer", "turn": states[at]["turn"], "ask": ask, "values": values})
            states[:] = await all_hear()
            return time.perf_counter() - start

        if not states[0]["view"]["waiting"]:
            await answer(0, "box/CarryOn", "on")
        floods = [asyncio.create_task(_flood(session, url, 40 * moves)) for _ in range(20 * flooded)]
        latencies = []
        for _ in range(moves // 2):
            speaker = states[0]["view"]["waiting"][0] - 1
            latencies += [await answer(speaker, "game/radio-pass"), await answer(speaker, "box/Undo")]
            await asyncio.sleep(2 / MESSAGES_A_SECOND)
        for flood in floods:
            flood.cancel()
        await asyncio.gather(*floods, *(phone.close() for phone in phones), return_exceptions=True)
        return latencies


def figures(scale: float) -> Iterator[tuple[object, ...]]:
    with tempfile.TemporaryDirectory() as scratch:
        port, moves = _seat_phones(Path(scratch)), max(20, int(300 * scale))
        with started(*service(Path(scratch)), pods=0) as (pid, _):
            time.sleep(1.5)
            for flooded, label in ((False, ""), (True, ", during a flood of requests")):
                latency = percentile_99(asyncio.run(_moves(port, moves, flooded)))
                yield f"a move reaches 12 phones{label}, 99th percentile", f"{latency * 1e3:.0f} ms", "100 ms"
            yield "resident memory with 12 phones", f"{resident_megabytes(pid):.0f} MB", "90 MB"
    yield "the phone's page, with a game's icons", f"{page_bytes() / 1e3:.0f} KB", "150 KB"
