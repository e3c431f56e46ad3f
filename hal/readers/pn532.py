"""A PN532 on a serial port. nfcpy makes and checks the frames."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from nfc.clf import pn532, transport

from hal.ports import UID_LENGTHS, HardwareError

_WAKE = b"\x55\x55" + bytes(14)  # on its UART the chip sleeps until it has had a long preamble
_MAX_RETRIES, _TWO_MORE_TRIES = 0x05, b"\xff\x01\x02"  # or it looks for a card for ever, and never replies
_LIST_PASSIVE_TARGET, _ONE_CARD_OF_TYPE_A = 0x4A, b"\x01\x00"
_IC = 0x32

log = logging.getLogger(__name__)
log.disabled = True  # nfcpy writes to it of every poll that fails


class _Chip(pn532.Chipset):  # type: ignore[misc]
    """nfcpy waits 100 ms for a command to be acknowledged. Its own start-up allows a Pi 1.5 s for the first."""

    _at_least = 1500  # ms

    def read_frame(self, timeout: int) -> Any:
        timeout, self._at_least = max(timeout, self._at_least), 0
        return super().read_frame(timeout)


class Pn532:
    def __init__(self, port: str) -> None:
        self._port = port
        self._chip: Any = None

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a broken frame or a vanished port raises anything from IndexError to termios.error
            number = getattr(error, "errno", None)
            if self._chip is None and number == errno.EACCES:
                trouble = f"This user may not use {self._port}. Run: sudo adduser $USER dialout; then log in again."
            elif self._chip is None:
                trouble = f"There is no serial port {self._port}. Plug the reader in, or name another port."
            else:
                trouble = f"No PN532 answers on {self._port}. Set its switches to HSU, and cross TX with RX."
            raise HardwareError(trouble) from error

    def open(self) -> str:
        with self._talking():
            self._chip = _Chip(transport.TTY(self._port), log)
            self._chip.write_frame(_WAKE)
            self._chip.sam_configuration("normal")
            ic, version, revision, _ = self._chip.get_firmware_version()
            if ic != _IC:
                raise ValueError(ic)
            self._chip.rf_configuration(_MAX_RETRIES, _TWO_MORE_TRIES)
        return f"PN532 on {self._port}, firmware {version}.{revision}"

    def poll(self) -> list[bytes]:
        """A reply is the number of cards, and for one: its number, ATQA, SAK, the UID's length, and the UID."""
        with self._talking():
            reply = self._chip.command(_LIST_PASSIVE_TARGET, _ONE_CARD_OF_TYPE_A, timeout=0.5)
            uid = bytes(reply[6 : 6 + reply[5]]) if reply[0] else b""
        return [uid] if len(uid) in UID_LENGTHS else []

    def close(self) -> None:
        chip, self._chip = self._chip, None
        if chip:
            with suppress(OSError):
                chip.transport.tty.close()  # nfcpy's own close flushes first, which fails on a port that has gone
