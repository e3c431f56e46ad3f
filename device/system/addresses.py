"""The addresses at which phones and browsers may find this computer."""

import ipaddress
import socket
from collections.abc import Callable

import ifaddr

from device.system.config import Network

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


def local_name() -> str:
    return f"{socket.gethostname().removesuffix('.local')}.local"


def known_names(network: Network) -> tuple[str, ...]:
    """By which a browser may ask for the table."""
    return *network.names, socket.gethostname(), local_name()


class Addresses:
    def __init__(self, network: Network, port: int, now: Callable[[], float]) -> None:
        self._network = network
        self._port = port
        self._now = now
        self._own: list[str] = []
        self._looked = float("-inf")

    def for_phones(self) -> list[str]:
        """The likeliest is first."""
        if self._now() - self._looked > _ADDRESSES_LAST:
            self._own, self._looked = own_addresses() or [local_name()], self._now()
        listen = self._network.listen
        hosts = self._own if listen in EVERYWHERE else [listen]
        return [_url(host, self._port) for host in (*self._network.names[:1], *hosts)]

    def best(self) -> str:
        return self.for_phones()[0]

    def for_this_computer(self) -> str:
        listen = self._network.listen
        return _url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(listen, listen), self._port)
