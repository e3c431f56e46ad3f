"""The SSD1306 and SH1106 as seen over I2C: control bytes, commands, addressing and display RAM."""

from random import Random
from typing import ClassVar

from hal.frames import PAGES, WIDTH

_FLIPPED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_INVERTED = bytes(255 - byte for byte in range(256))
_HORIZONTAL, _VERTICAL, _BY_PAGE = 0, 1, 2
_BOTH = dict.fromkeys((0x81, 0xA8, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1)


class Sh1106:
    """132 columns, of which the glass shows the middle 128, and page addressing only."""

    COLUMNS = 132
    ARGUMENTS: ClassVar[dict[int, int]] = _BOTH | {0xAD: 1}
    PUMP_AT_RESET = True

    def __init__(self) -> None:
        self.bytes_received = 0
        self.power_up()

    def power_up(self) -> None:
        self.ram = bytearray(Random(0).randbytes(self.COLUMNS * PAGES))
        self.on = False
        self.contrast = 0x7F
        self._pump = self.PUMP_AT_RESET
        self._mirrored = self._upside_down = True  # on these modules, until remapped
        self._inverse = self._all_on = False
        self._page = self._column = 0
        self._pending: list[int] = []

    def write(self, data: bytes) -> None:
        """After a control byte with Co set comes one byte and another control byte; without it, a stream."""
        self.bytes_received += 1 + len(data)
        at = 0
        while at < len(data) - 1:
            control = data[at]
            chunk = data[at + 1 : at + 2] if control & 0x80 else data[at + 1 :]
            at += 1 + len(chunk)
            if control & 0x40:
                self._data(chunk)
                continue
            for byte in chunk:
                self._pending.append(byte)
                if len(self._pending) > self.ARGUMENTS.get(self._pending[0], 0):
                    code, *arguments = self._pending
                    self._pending = []
                    self._command(code, arguments)

    def read(self, count: int) -> bytes:
        return bytes([0x00 if self.on else 0x40] * count)

    def _command(self, code: int, arguments: list[int]) -> None:
        if code < 0x10:
            self._column = self._column & 0xF0 | code
        elif code < 0x20:
            self._column = self._column & 0x0F | (code & 0x0F) << 4
        elif 0xB0 <= code <= 0xB7:
            self._page = code & 0x07
        elif code in (0xAE, 0xAF):
            self.on = code == 0xAF
        elif code in (0xA0, 0xA1):
            self._mirrored = code == 0xA0
        elif code in (0xC0, 0xC8):
            self._upside_down = code == 0xC0
        elif code in (0xA4, 0xA5):
            self._all_on = code == 0xA5
        elif code in (0xA6, 0xA7):
            self._inverse = code == 0xA7
        elif code == 0x81:
            self.contrast = arguments[0]
        elif code == 0xAD and arguments:
            self._pump = bool(arguments[0] & 0x01)

    def _data(self, data: bytes) -> None:
        data = data[: max(0, self.COLUMNS - self._column)]
        start = self._page * self.COLUMNS + self._column
        self.ram[start : start + len(data)] = data
        self._column += len(data)

    def seen(self) -> bytes | None:
        if not (self.on and self._pump):
            return None
        margin = (self.COLUMNS - WIDTH) // 2
        pages = [bytes(self.ram[page * self.COLUMNS + margin :][:WIDTH]) for page in range(PAGES)]
        if self._mirrored:
            pages = [page[::-1] for page in pages]
        if self._upside_down:
            pages = [page.translate(_FLIPPED) for page in reversed(pages)]
        frame = b"\xff" * WIDTH * PAGES if self._all_on else b"".join(pages)
        return frame.translate(_INVERTED) if self._inverse else frame


class Ssd1306(Sh1106):
    """128 columns, three addressing modes, and a charge pump that starts off."""

    COLUMNS = 128
    ARGUMENTS: ClassVar[dict[int, int]] = _BOTH | {
        0x20: 1,
        0x21: 2,
        0x22: 2,
        0x8D: 1,
        0xA3: 2,
        0x26: 6,
        0x27: 6,
    }
    PUMP_AT_RESET = False

    def power_up(self) -> None:
        super().power_up()
        self._mode = _BY_PAGE
        self._columns, self._pages = (0, WIDTH - 1), (0, PAGES - 1)

    def _command(self, code: int, arguments: list[int]) -> None:
        if code == 0x20:
            self._mode = arguments[0] & 0x03
        elif code == 0x21:
            self._columns = (arguments[0] & 0x7F, arguments[1] & 0x7F)
            self._column = self._columns[0]
        elif code == 0x22:
            self._pages = (arguments[0] & 0x07, arguments[1] & 0x07)
            self._page = self._pages[0]
        elif code == 0x8D:
            self._pump = bool(arguments[0] & 0x04)
        elif self._mode == _BY_PAGE or not (code < 0x20 or 0xB0 <= code <= 0xB7):
            super()._command(code, arguments)

    def _data(self, data: bytes) -> None:
        if self._mode == _BY_PAGE and self._column + len(data) <= WIDTH:
            super()._data(data)
            self._column %= WIDTH
            return
        for byte in data:
            self.ram[self._page * WIDTH + self._column % WIDTH] = byte
            last_column, last_page = self._column >= self._columns[1], self._page >= self._pages[1]
            if self._mode != _VERTICAL or last_page:
                self._column = self._columns[0] if last_column else self._column + 1
            if self._mode == _VERTICAL or (self._mode == _HORIZONTAL and last_column):
                self._page = self._pages[0] if last_page else self._page + 1
