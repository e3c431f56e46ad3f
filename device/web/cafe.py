"""The server of a real table: phones, the host page and metrics. docs/cafe.md lists its routes and limits."""

import fcntl
import socket
import struct
from contextlib import suppress

from device.front.archive import Archive
from device.front.host import HostFront
from device.front.seats import Front
from device.system.config import Network
from device.system.textfile import LARGEST_FILE
from device.web.host.pages import HostPages
from device.web.host.pin import Pin
from device.web.metrics import metrics_route
from device.web.phone.phones import Phones
from device.web.phone.sockets import Sockets
from device.web.server import Server, add_files, new_app

PHONE_FILES = ("base.css", "dom.js", "phone.css", "phone.js", "phone-prompt.js")
_GET_ADDRESS = 0x8915  # SIOCGIFADDR


def own_address() -> str:
    """This machine's IPv4 address, Wi-Fi first. It asks the kernel, and sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for name in sorted(
            (name for _, name in socket.if_nameindex() if name != "lo"), key=lambda name: name[0] != "w"
        ):
            with suppress(OSError):
                return socket.inet_ntoa(fcntl.ioctl(probe, _GET_ADDRESS, struct.pack("256s", name.encode()))[20:24])
    return f"{socket.gethostname()}.local"


class Cafe:
    def __init__(self, front: Front, host: HostFront, archive: Archive, network: Network) -> None:
        self._network = network
        self.phones = Phones(front, self.address)
        self.pin = Pin(front)
        machine = socket.gethostname()
        self.app = new_app((*network.names, machine, f"{machine}.local"), LARGEST_FILE + 65_536)
        add_files(self.app, "phone.html", *PHONE_FILES, "host.css", "host.js")
        self.app.add_routes([*Sockets(front, self.phones).routes(), metrics_route(front, self.phones)])
        self.app.add_routes(HostPages(front, host, archive, self.phones, self.pin).routes())
        self._server = Server(self.app, network.listen, network.port)
        self.phones.attach()
        front.join(self.pin)

    def address(self) -> str:
        listen = self._network.listen
        host = next(iter(self._network.names), own_address() if listen in ("0.0.0.0", "::") else listen)
        return f"http://{f'[{host}]' if ':' in host else host}:{self._server.port}"

    def close(self) -> None:
        self._server.close()
