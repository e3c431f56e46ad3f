"""The speaker's sounds, for a page to play."""

import asyncio
import io
import wave

from aiohttp import web

from device.web.server import Handler
from hal.computer import Playlist
from hal.ports import SAMPLE_RATE, HardwareError


def captions(playlist: Playlist) -> list[tuple[int, str | None, bool]]:
    """Each one's number, its words, and whether it is speech."""
    return [(n, sound.caption if sound else None, bool(sound and sound.speech)) for n, sound in playlist.sounds.items()]


def sound_handler(playlist: Playlist) -> Handler:
    async def handler(request: web.Request) -> web.Response:
        sound = playlist.sounds.get(int(request.match_info["number"]))
        if sound is None:
            raise web.HTTPNotFound
        try:
            samples = await asyncio.to_thread(sound.samples)
        except HardwareError as error:
            raise web.HTTPServiceUnavailable(text=str(error)) from None
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            wav.writeframes(samples)
        return web.Response(body=file.getvalue(), content_type="audio/wav")

    return handler
