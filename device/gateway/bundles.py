"""The gateways that each audience's routes are given."""

from dataclasses import dataclass

from device.gateway.backups import BackupGateway
from device.gateway.history import HistoryGateway
from device.gateway.host import HostGateway
from device.gateway.packs import PackGateway
from device.gateway.pictures import PictureGateway
from device.gateway.role_decks import RoleDeckGateway
from device.gateway.sockets import PhoneGateway, SocketGateway
from device.gateway.sounds import SoundGateway
from device.gateway.table import TableGateway
from device.protocol.from_pages import BoxHello, BoxRequest, DeskHello, DeskRequest, Ping, ScreenHello


@dataclass(frozen=True)
class ForGuests:
    table: TableGateway
    phones: PhoneGateway
    screen: SocketGateway[ScreenHello, Ping]
    pictures: PictureGateway


@dataclass(frozen=True)
class ForTheHost:
    host: HostGateway
    desk: SocketGateway[DeskHello, DeskRequest]
    packs: PackGateway
    role_decks: RoleDeckGateway
    history: HistoryGateway
    backups: BackupGateway


@dataclass(frozen=True)
class ForTheBoxPage:
    socket: SocketGateway[BoxHello, BoxRequest]
    sounds: SoundGateway
