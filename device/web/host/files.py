"""Files in the host's forms and downloads."""

from typing import IO
from urllib.parse import quote

from aiohttp import web

from device.locale.words import refusing
from firmware.api.text import msg


def download(name: str, body: bytes | IO[bytes], kind: str) -> web.Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return web.Response(body=body, content_type=kind, headers=headers)


def chosen_file(field: object) -> web.FileField:
    if not isinstance(field, web.FileField):
        raise refusing(msg("Choose a file."))
    return field
