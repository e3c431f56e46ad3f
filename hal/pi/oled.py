"""One SSD1306 or SH1106. luma.oled knows how to start each chip; the frames we send ourselves."""

from functools import cache
from typing import Any

from luma.oled import const, device
from smbus2 import i2c_msg

from hal.frames import PAGES, WIDTH
from hal.ports import Light

_COMMANDS, _ONE_COMMAND, _DATA = 0x00, 0x80, 0x40  # control bytes
_SET_PAGE = 0xB0
_PAGE_ADDRESSING = 0x02
_FIRST_COLUMN = {"ssd1306": 0, "sh1106": 2}  # the SH1106 has 132 columns
_CONTRAST = {Light.DIM: 0x01, Light.ON: 0xCF}
_HEADER = 8  # bytes that it costs to start writing somewhere else
_GAP = bytes(_HEADER + 1)
_NAMES = const.ssd1306


class _Recorder:
    """A luma serial interface that keeps the commands."""

    def __init__(self) -> None:
        self.commands: list[int] = []

    def command(self, *codes: int) -> None:
        self.commands += codes


@cache
def _power_up(chip: str) -> bytes:
    """luma's start-up commands for a chip, short of turning it on: its RAM may still hold a secret."""
    recorder = _Recorder()
    dark = type(
        "dark", (getattr(device, chip),), dict.fromkeys(("clear", "show", "cleanup"), lambda self: None)
    )
    dark(recorder)
    if chip == "ssd1306":
        recorder.command(_NAMES.MEMORYMODE, _PAGE_ADDRESSING)  # the only mode that both chips have
    return bytes(recorder.commands)


class Oled:
    def __init__(self, bus: Any, address: int, chip: str) -> None:
        self._bus = bus
        self._address = address
        self._chip = chip
        self._pages: list[bytes | None] = [None] * PAGES  # what the chip's RAM holds, where we know
        self.frame: bytes | None = None  # the frame that is there whole
        self.level = Light.OFF

    def _write(self, data: bytes) -> None:
        self._bus.i2c_rdwr(i2c_msg.write(self._address, data))

    def _command(self, *codes: int) -> None:
        self._write(bytes((_COMMANDS, *codes)))

    def start(self) -> None:
        self._pages, self.frame, self.level = [None] * PAGES, None, Light.OFF
        self._command(*_power_up(self._chip))

    def ping(self) -> None:
        self._command(0xE3)  # no operation

    def set_light(self, level: Light) -> None:
        if level is Light.OFF:
            self._command(_NAMES.DISPLAYOFF)
        else:
            self._command(_NAMES.SETCONTRAST, _CONTRAST[level], _NAMES.DISPLAYON)
        self.level = level

    def send_page(self, frame: bytes) -> None:
        """Send what differs in one page, so that the bus is free again within 3 ms."""
        self.frame = None
        sent = False
        for page, old in enumerate(self._pages):
            new = frame[page * WIDTH : (page + 1) * WIDTH]
            if new != old:
                if sent:
                    return
                self._send_changes(page, old, new)
                self._pages[page], sent = new, True
        self.frame = frame

    def _send_changes(self, page: int, old: bytes | None, new: bytes) -> None:
        changes = (int.from_bytes(old) ^ int.from_bytes(new)).to_bytes(WIDTH) if old else b"\xff" * WIDTH
        last = len(changes.rstrip(b"\0"))
        end = 0
        while end < last:
            start = WIDTH - len(changes[end:].lstrip(b"\0"))
            end = changes.find(_GAP, start, last)
            if end < 0:
                end = last
            column = start + _FIRST_COLUMN[self._chip]
            header = (
                _ONE_COMMAND,
                _SET_PAGE | page,
                _ONE_COMMAND,
                column & 0x0F,
                _ONE_COMMAND,
                0x10 | column >> 4,
                _DATA,
            )
            self._write(bytes(header) + new[start:end])
