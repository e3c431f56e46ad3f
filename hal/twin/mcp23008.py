"""The MCP23008 as seen over I2C, with buttons to ground and a motor on its pins."""

from bisect import insort

from hal.ports import Clock
from hal.wiring import MOTOR_BIT

IODIR, IPOL, GPINTEN, DEFVAL, INTCON, IOCON, GPPU, INTF, INTCAP, GPIO, OLAT = range(11)
_NOT_SEQUENTIAL = 0x20
# Typical of a 10 mm coin motor, Precision Microdrives' 310-103: seconds to come up to strength, and to run down.
MOTOR_RISES, MOTOR_STOPS = 0.087, 0.115


class Mcp23008:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._grounded = 0
        self._to_come: list[tuple[float, int, bool]] = []
        self.pulses: list[float] = []  # as a hand feels them
        self._stopped = float("-inf")
        self.motor_since: float | None = None
        self.power_up()

    def power_up(self) -> None:
        self.registers = [0xFF] + [0] * 10
        self._pointer = 0
        self.motor_since = None

    def ground(self, pin: int, grounded: bool, at: float) -> None:
        insort(self._to_come, (at, pin, grounded), key=lambda change: change[0])

    def _levels(self) -> int:
        """An input without its pull-up floats; here it reads low, so that the mistake shows."""
        r = self.registers
        return (r[GPPU] & ~self._grounded ^ r[IPOL]) & r[IODIR] | r[OLAT] & ~r[IODIR]

    def _interrupt(self, before: int) -> None:
        """The first change is captured. Later ones are not, until INTCAP or GPIO has been read."""
        r, levels = self.registers, self._levels()
        reference = before & ~r[INTCON] | r[DEFVAL] & r[INTCON]
        if not r[INTF] and (changed := (levels ^ reference) & r[GPINTEN] & r[IODIR]):
            r[INTF], r[INTCAP] = changed, levels

    def _catch_up(self) -> None:
        while self._to_come and self._to_come[0][0] <= self._clock.now():
            _, pin, grounded = self._to_come.pop(0)
            before = self._levels()
            if grounded:
                self._grounded |= 1 << pin
            else:
                self._grounded &= ~(1 << pin)
            self._interrupt(before)

    def _advance(self) -> None:
        if not self.registers[IOCON] & _NOT_SEQUENTIAL:
            self._pointer = (self._pointer + 1) % len(self.registers)

    def write(self, data: bytes) -> None:
        self._catch_up()
        if data:
            self._pointer = data[0] % len(self.registers)
        for value in data[1:]:
            if self._pointer not in (INTF, INTCAP):
                self.registers[OLAT if self._pointer == GPIO else self._pointer] = value
            self._advance()
            self._drive_motor()

    def _drive_motor(self) -> None:
        running = (self.registers[OLAT] & ~self.registers[IODIR]) >> MOTOR_BIT & 1
        if running and self.motor_since is None:
            self.motor_since = self._clock.now()
        elif not running and self.motor_since is not None:
            now = self._clock.now()
            if self.pulses and self.motor_since - self._stopped < MOTOR_STOPS:  # it was still turning
                self.pulses[-1], self._stopped = self.pulses[-1] + now - self._stopped, now
            elif now - self.motor_since >= MOTOR_RISES:
                self.pulses, self._stopped = [*self.pulses, now - self.motor_since], now
            self.motor_since = None

    def read(self, count: int) -> bytes:
        self._catch_up()
        values = []
        for _ in range(count):
            values.append(self._levels() if self._pointer == GPIO else self.registers[self._pointer])
            if self._pointer in (INTCAP, GPIO):
                self.registers[INTF] = 0
                if self.registers[INTCON]:
                    self._interrupt(self._levels())
            self._advance()
        return bytes(values)
