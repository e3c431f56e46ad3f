"""A pod's MCP23008: five buttons and the motor."""

import errno
from collections import deque
from collections.abc import Callable
from typing import Any

from hal.pi.buttons import Contact
from hal.ports import BUTTONS
from hal.wiring import MOTOR_BIT

_IODIR, _GPPU, _GPIO, _OLAT = 0x00, 0x06, 0x09, 0x0A
_BUTTON_PINS = (1 << len(BUTTONS)) - 1
_MOTOR = 1 << MOTOR_BIT
_PULL_UPS = 0xFF ^ _MOTOR  # the spare pins too, so that they do not float


class Expander:
    def __init__(self, bus: Any, address: int) -> None:
        self._bus = bus
        self._address = address
        self._contacts = [Contact(False) for _ in BUTTONS]
        self._down = 0
        self._read_at = 0.0
        self.pattern: deque[tuple[bool, float]] = deque()  # the motor's states to come, and their lengths
        self._motor = False
        self._motor_until = 0.0

    def start(self) -> None:
        self.stop_motor()
        # IODIR, IPOL, GPINTEN, DEFVAL, INTCON (interrupt on any change), IOCON, GPPU
        self._bus.write_i2c_block_data(self._address, _IODIR, [0xFF ^ _MOTOR, 0, _BUTTON_PINS, 0, 0, 0, _PULL_UPS])
        self._down = ~self._bus.read_i2c_block_data(self._address, _GPIO, 1)[0] & _BUTTON_PINS
        self._check()
        self._contacts = [Contact(bool(self._down >> pin & 1)) for pin in range(len(BUTTONS))]

    def _check(self) -> None:
        """A short that begins in mid-read gives zeros, and so does a press."""
        if self._bus.read_i2c_block_data(self._address, _GPPU, 1) != [_PULL_UPS]:
            raise OSError(errno.ENXIO, "the pod is shorted")

    def stop_motor(self) -> None:
        self.pattern.clear()
        self._motor, self._motor_until = False, 0.0
        self._bus.write_byte_data(self._address, _OLAT, 0)

    def held(self) -> list[str]:
        return [name for pin, name in enumerate(BUTTONS) if self._down >> pin & 1]

    @property
    def buzzing(self) -> bool:
        return self._motor or bool(self.pattern)

    def poll(self, now: float, make_sure: Callable[[], None]) -> list[tuple[str, bool]]:
        """Work the motor, and return the buttons that moved. The chip latches a press between polls."""
        if now >= self._motor_until and self.buzzing:
            make_sure()
            self._motor, seconds = self.pattern.popleft() if self.pattern else (False, 0.0)
            self._motor_until = now + seconds
            self._bus.write_byte_data(self._address, _OLAT, _MOTOR if self._motor else 0)
        pull_ups, flags, captured, levels = self._bus.read_i2c_block_data(self._address, _GPPU, 4)
        down = ~levels & _BUTTON_PINS
        if pull_ups != _PULL_UPS:
            raise OSError(errno.ENXIO, "the pod has lost power, or is shorted")
        if flags or down != self._down:
            make_sure()
            self._check()
        before, self._read_at = self._read_at, now
        if not flags and down == self._down:
            return []
        moved = []
        for pin, contact in enumerate(self._contacts):
            latched = (flags & ~captured) >> pin & 1 and not contact.down and before >= contact.deaf_until
            if contact.changes_to(bool(latched or down >> pin & 1), now):
                self._down ^= 1 << pin
                moved.append((BUTTONS[pin], contact.down))
        return moved
