"""The server of a real table: phones, the host page and metrics. docs/cafe.md lists its routes and limits."""

import ipaddress
import socket
from pathlib import Path

import ifaddr

from device.front.archive import Archive
from device.front.box import BoxFront
from device.front.desk import DeskFront
from device.front.host import HostFront
from device.front.seats import Front
from device.system.config import Network
from device.system.textfile import LARGEST_FILE
from device.web.box.panel import BoxPanel
from device.web.box.routes import BOX_FILES, BoxRoutes
from device.web.events import Events, events_token
from device.web.guests import GUEST_FILES, Guests
from device.web.host.desk import DESK_FILES, Desk
from device.web.host.pages import HOST_FILES, HostPages
from device.web.host.pin import Pin
from device.web.host.site import Site
from device.web.metrics import metrics_route
from device.web.server import Server, add_files, new_app
from device.web.wording import own_page

FILES = (*GUEST_FILES, *DESK_FILES, *HOST_FILES)
EVERYWHERE = ("0.0.0.0", "::")
_ADDRESSES_LAST = 5.0  # seconds; a laptop may join the Wi-Fi after the table has started
_NOT_THE_ROOM = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale", "zt", "bridge")
_NOT_THE_ROOM_ON_WINDOWS = ("virtual", "vpn", "tunnel")


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, with the likeliest for phones first: Wi-Fi, then cables, then the rest."""
    found = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.casefold()
        unreal = name.startswith(_NOT_THE_ROOM) or any(word in name for word in _NOT_THE_ROOM_ON_WINDOWS)
        wifi = name.startswith(("wl", "en0")) or any(word in name for word in ("wi-fi", "wireless"))
        addresses = (ipaddress.ip_address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str))
        found += [((ip.is_link_local, unreal, not wifi), str(ip)) for ip in addresses if not ip.is_loopback]
    return [address for _, address in sorted(found)]


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


class Cafe:
    def __init__(
        self,
        front: Front,
        host: HostFront,
        archive: Archive,
        desk: DeskFront,
        box: BoxFront | None,
        network: Network,
        data: Path | None,
    ) -> None:
        self._front, self._network = front, network
        self._port = network.port
        self._own: tuple[float, list[str]] = (float("-inf"), [])
        self.guests = Guests(front, desk, archive, self.address)
        self.phones, self.pin = self.guests.phones, Pin(front)
        self.app = new_app((*network.names, socket.gethostname(), _local_name()), LARGEST_FILE + 65_536)
        site = Site(front, host, self.pin)
        pages = HostPages(site, front, host, desk, archive, self.phones)
        self.app.middlewares.append(site.no_dead_ends)
        card_desk = Desk(front, desk, archive, site.is_signed_in, box.lines if box else None)
        add_files(self.app, own_page(front, "phone.html"), *FILES, *(BOX_FILES if box else ()))
        self.app.add_routes(
            [
                *self.guests.routes(site.is_signed_in),
                *pages.routes(card_desk.socket),
                metrics_route(front, self.phones),
                Events(front, events_token(data)).route(),
            ]
        )
        if box:
            self.app.add_routes(BoxRoutes(front, box, BoxPanel(front, box, self.phones), site).routes())
        self._server = Server(self.app, network.listen, network.port)
        self._port = self._server.port
        self.phones.attach()
        front.join(self.pin)

    def addresses(self) -> list[str]:
        """At which phones may find it, the likeliest first."""
        if self._front.now() - self._own[0] > _ADDRESSES_LAST:
            self._own = self._front.now(), own_addresses() or [_local_name()]
        listen = self._network.listen
        hosts = (*self._network.names[:1], *(self._own[1] if listen in EVERYWHERE else [listen]))
        return [_url(host, self._port) for host in hosts]

    def address(self) -> str:
        return self.addresses()[0]

    def own_address(self) -> str:
        """For a browser on this computer."""
        listen = self._network.listen
        return _url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(listen, listen), self._port)

    def close(self) -> None:
        self._server.close()


def _local_name() -> str:
    return f"{socket.gethostname().removesuffix('.local')}.local"
