"""From another computer, the host's pages and the table's panel are served only over TLS. Guests' pages need none."""

import ipaddress

from aiohttp import web

from device.web.server import Handler

_BY_PROXY = ("Forwarded", "X-Forwarded-For", "X-Real-IP")
_BEHIND_THE_PIN = ("host", "box")


def from_this_computer(request: web.Request) -> bool:
    """A proxy on this computer speaks for others."""
    ours = request.get_extra_info("sockname")
    if not (ours and request.remote) or any(header in request.headers for header in _BY_PROXY):
        return False
    return ipaddress.ip_address(request.remote) == ipaddress.ip_address(ours[0])


def is_private(request: web.Request) -> bool:
    """Whether nobody on the network can listen to it."""
    return request.secure or from_this_computer(request)


@web.middleware
async def tls_for_the_pin(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A form that was sent in the clear is not read."""
    top = request.path.split("/")[1] if request.path.startswith("/") else ""
    if top in _BEHIND_THE_PIN and not is_private(request):
        page = request.raw_path if request.method in ("GET", "HEAD") else f"/{top}"
        raise web.HTTPSeeOther(f"https://{request.host}{page}")
    return await handler(request)
