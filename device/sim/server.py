"""`letterbox sim`: the virtual table. It shows every pod, so it listens on this computer only."""

import asyncio
import io
import os
import sys
import time
import wave
import webbrowser
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import msgspec
from aiohttp import WSMsgType, web

from device.app import App
from device.catalogue import Catalogue
from device.sim.stage import Request, Stage
from device.sound.voice import Voice
from device.storage.store import Store
from device.system.backends import open_bench
from device.system.config import Config, Network
from device.system.service import serve
from device.web.server import Mailbox, Server, add_files, new_app, on_table
from hal.ports import MOST_PODS, SAMPLE_RATE, HardwareError

LOOPBACK = "127.0.0.1"
_TURN = 0.015


def sim_app(stage: Stage, pages: set[Mailbox]) -> web.Application:
    async def games(request: web.Request) -> web.Response:
        return web.json_response(await on_table(stage, stage.games))

    async def socket(request: web.Request) -> web.WebSocketResponse:
        page = web.WebSocketResponse(heartbeat=20, max_msg_size=2048)
        await page.prepare(request)
        mailbox = Mailbox()
        sending = asyncio.create_task(mailbox.deliver(page))
        await on_table(stage, lambda: pages.add(mailbox))
        try:
            async for message in page:
                if message.type is not WSMsgType.TEXT:
                    break
                try:
                    wish = msgspec.json.decode(message.data, type=Request)
                except msgspec.DecodeError as error:
                    await page.send_json({"error": f"The page sent something odd: {error}"})
                    continue
                if wrong := await on_table(stage, partial(stage.request, wish)):
                    await page.send_json({"error": wrong})
        finally:
            sending.cancel()
            pages.discard(mailbox)
        return page

    async def sound(request: web.Request) -> web.Response:
        heard = stage.sounds.get(int(request.match_info["number"]))
        if heard is None:
            raise web.HTTPNotFound
        try:
            samples = await asyncio.to_thread(heard.samples)
        except HardwareError as error:
            raise web.HTTPServiceUnavailable(text=str(error)) from None
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            wav.writeframes(samples)
        return web.Response(body=file.getvalue(), content_type="audio/wav")

    app = new_app(())
    add_files(
        app,
        "sim.html",
        "base.css",
        "dom.js",
        "sim.css",
        "sim.js",
        "sim-panel.js",
        "sim-sound.js",
        "sim-setup.js",
    )
    app.add_routes(
        [web.get("/games", games), web.get("/socket", socket), web.get(r"/sound/{number:\d{1,9}}.wav", sound)]
    )
    return app


def run_sim(
    config: Config, data: Path, catalogue: Catalogue, hal: str, port: int, *, phones: bool, browser: bool
) -> None:
    with ExitStack() as stack:
        store = stack.enter_context(Store(data, catalogue, config.table, owner=True, pretend=True))
        bench = stack.enter_context(closing(open_bench(hal, range(1, MOST_PODS + 1), config)))
        app = App(bench, store, voice=Voice(config.sound, data))
        stage = Stage(app, bench)
        pages: set[Mailbox] = set()
        server = stack.enter_context(closing(Server(sim_app(stage, pages), LOOPBACK, port)))
        address = f"http://{LOOPBACK}:{server.port}/"
        print(f"The virtual table is at {address} (Ctrl-C stops it).", flush=True)
        if phones:
            cafe = stack.enter_context(closing(app.cafe(Network(True, LOOPBACK, port and port + 1))))
            print(f"Phones join at {cafe.address()}/ and the host page is at {cafe.address()}/host", flush=True)
        if (
            browser
            and sys.stdout.isatty()
            and (sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
        ):
            webbrowser.open(address)
        last = time.monotonic()

        def turn() -> None:
            nonlocal last
            time.sleep(max(0.001, last + _TURN - time.monotonic()))
            before, last = last, time.monotonic()
            stage.turn(min(last - before, 0.25))
            picture = msgspec.json.encode(stage.picture()).decode()
            for page in tuple(pages):
                page.post(picture)

        serve(bench, turn)
