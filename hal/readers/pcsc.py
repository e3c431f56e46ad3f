"""PC/SC readers, such as the ACR122U, through pyscard. All that are plugged in are watched."""

from pathlib import Path
from typing import Any

from smartcard import scard

from hal.ports import UID_LENGTHS, HardwareError
from hal.readers import NO_PCSC_READER, NO_PCSC_SERVICE

NOT_ALLOWED = "pcscd refuses this user. Run Letterbox at the computer itself, or see docs/readers.md."
CLAIMED = (
    "The kernel's pn533_usb driver has taken the ACR122U. Put the line `blacklist pn533_usb` in "
    "/etc/modprobe.d/letterbox.conf, run `sudo modprobe -r pn533_usb`, and plug the reader in again."
)
_GET_UID, _DONE = [0xFF, 0xCA, 0x00, 0x00, 0x00], [0x90, 0x00]
# ISO 7816-4's warnings and errors of execution, such as the ACR122U's 63 00 for a card at the edge of its field.
# Any other status says that the request was understood, and cannot be met.
_WENT_WRONG = (0x62, 0x63, 0x64, 0x65, 0x6F)
_ASK_AGAIN = 10  # polls
_ACR122U = ("072f", "2200")


def kernel_has_acr122u(root: Path = Path("/")) -> bool:
    """A driver's folder links to each interface that it holds, and an interface lies in its device's folder."""
    devices = (held.resolve().parent for held in (root / "sys/bus/usb/drivers/pn533_usb").glob("*:*"))
    return any(tuple((at / id).read_text().strip() for id in ("idVendor", "idProduct")) == _ACR122U for at in devices)


class Pcsc:
    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root
        self._context: Any = None
        self._read: dict[str, tuple[int, bytes]] = {}  # each reader's state when its card was asked, and the reply
        self._polls = 0

    def open(self) -> str:
        result, context = scard.SCardEstablishContext(scard.SCARD_SCOPE_USER)
        if result != scard.SCARD_S_SUCCESS:
            raise HardwareError(NOT_ALLOWED if result == scard.SCARD_W_SECURITY_VIOLATION else NO_PCSC_SERVICE)
        self._context, self._read = context, {}
        return ", ".join(self._readers())

    def _readers(self) -> list[str]:
        result, readers = scard.SCardListReaders(self._context, [])
        if result not in (scard.SCARD_S_SUCCESS, scard.SCARD_E_NO_READERS_AVAILABLE):
            raise HardwareError(NO_PCSC_SERVICE)
        if not readers:
            raise HardwareError(CLAIMED if kernel_has_acr122u(self._root) else NO_PCSC_READER)
        return list(readers)

    def poll(self) -> list[bytes]:
        """A card with no UID is asked only once, since it may be a security key. A state counts its reader's cards,
        but misses one that takes another's place between two of pcscd's own looks, so the others are asked again."""
        self._polls += 1
        unaware = [(reader, scard.SCARD_STATE_UNAWARE) for reader in self._readers()]
        result, states = scard.SCardGetStatusChange(self._context, 0, unaware)
        if result != scard.SCARD_S_SUCCESS:
            raise HardwareError(NO_PCSC_READER)
        read = {}
        for reader, flags, _ in states:
            if flags & scard.SCARD_STATE_PRESENT:
                before, uid = self._read.get(reader, (None, None))
                if before != flags >> 16:
                    uid = self._ask(reader)
                elif uid and self._polls % _ASK_AGAIN == 0:
                    uid = self._ask(reader) or uid
                if uid is not None:
                    read[reader] = flags >> 16, uid
        self._read = read
        return [uid for _, uid in read.values() if uid]

    def _ask(self, reader: str) -> bytes | None:
        """Empty for a card that has no UID, and None if it is worth asking again."""
        either = scard.SCARD_PROTOCOL_T0 | scard.SCARD_PROTOCOL_T1
        result, card, protocol = scard.SCardConnect(self._context, reader, scard.SCARD_SHARE_SHARED, either)
        if result != scard.SCARD_S_SUCCESS:
            return None
        result, reply = scard.SCardTransmit(card, protocol, _GET_UID)
        scard.SCardDisconnect(card, scard.SCARD_LEAVE_CARD)
        if result != scard.SCARD_S_SUCCESS or len(reply) < 2 or reply[-2] in _WENT_WRONG:
            return None
        return bytes(reply[:-2]) if reply[-2:] == _DONE and len(reply) - 2 in UID_LENGTHS else b""

    def close(self) -> None:
        if self._context is not None:
            scard.SCardReleaseContext(self._context)
            self._context = None
