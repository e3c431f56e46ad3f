"""The route from which a page fetches what the speaker says."""

from aiohttp import web

from device.gateway.sounds import SoundGateway
from device.system.errors import InputError
from device.web.server import Handler


def sound_handler(sounds: SoundGateway) -> Handler:
    async def handler(request: web.Request) -> web.Response:
        try:
            wav = await sounds.wav(int(request.match_info["number"]))
        except InputError as error:
            raise web.HTTPServiceUnavailable(text=str(error)) from None
        if wav is None:
            raise web.HTTPNotFound
        return web.Response(body=wav, content_type="audio/wav")

    return handler
