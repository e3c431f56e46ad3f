"""An I2C bus with TCA9548A multiplexers, standing in for `smbus2.SMBus`, with its time counted."""

import errno
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from hal.ports import Clock
from hal.wiring import CHANNELS

TRANSACTION_OVERHEAD = 30e-6  # an assumed cost of one i2c-dev call on a Pi
STRETCH_LIMIT = 0.035  # after which i2c-bcm2835 gives EIO for a clock that is held low
CALL_LIMIT = 1.0  # after which a controller with no such limit gives ETIMEDOUT
_BLOCK = 32
_READ_FLAG = 0x0001


class Chip(Protocol):
    def write(self, data: bytes) -> None: ...
    def read(self, count: int) -> bytes: ...


@dataclass
class Cable:
    """What hangs on one channel, and what can go wrong with it."""

    chips: dict[int, Chip] = field(default_factory=dict)
    plugged: bool = True
    short: str = ""  # "sda" or "scl" is joined to ground; "scl, no limit" on a controller that waits for it
    shorts_in_a_read: bool = False  # SDA will go low after the first byte of its next read
    pulled_after: int | None = None  # bytes still to get through before someone pulls it out


class Tca9548a:
    def __init__(self) -> None:
        self.cables = [Cable() for _ in range(CHANNELS)]
        self.open: list[Cable] = []
        self._control = 0

    def write(self, data: bytes) -> None:
        if data:
            self._control = data[-1]

    def read(self, count: int) -> bytes:
        return bytes([self._control] * count)

    def stop(self) -> None:
        """Channels switch only at a STOP."""
        self.open = [cable for n, cable in enumerate(self.cables) if self._control >> n & 1]

    def reset(self) -> None:
        self._control = 0
        self.stop()


def _error(code: int) -> OSError:
    return OSError(code, os.strerror(code))


class I2cBus:
    def __init__(self, clock: Clock, hertz: int = 400_000) -> None:
        self.trunk = Cable()
        self.multiplexers: dict[int, Tca9548a] = {}
        self.hertz = hertz
        self.transactions = 0
        self.bus_time = 0.0
        self.clashes = 0  # times that two chips answered at once
        self._clock = clock

    def reset_multiplexers(self) -> None:
        for multiplexer in self.multiplexers.values():
            multiplexer.reset()

    def _spend(self, seconds: float) -> None:
        self.bus_time += seconds
        self._clock.sleep(seconds)

    def transact(self, address: int, *messages: bytes | int) -> bytes:
        """Messages are bytes to write, or a number of bytes to read, joined by repeated STARTs."""
        self.transactions += 1
        cables = [self.trunk]
        for multiplexer in self.multiplexers.values():
            cables += multiplexer.open
        targets = []
        for cable in cables:
            if cable.plugged:
                if cable.short:
                    return self._shorted(cable.short, messages)
                if address in cable.chips:
                    targets.append(cable)
        if not targets:
            self._spend(TRANSACTION_OVERHEAD + 11 / self.hertz)
            raise _error(errno.EREMOTEIO)
        if len(targets) > 1:
            self.clashes += 1
        self._clock_out(messages)
        answer = b""
        for message in messages:
            for cable in targets:
                if isinstance(message, int):
                    answer = cable.chips[address].read(message)
                    if cable.shorts_in_a_read:
                        answer, cable.short, cable.shorts_in_a_read = answer[:1].ljust(message, b"\0"), "sda", False
                else:
                    self._deliver(cable, address, message)
        if address in self.multiplexers:
            self.multiplexers[address].stop()
        return answer

    def _clock_out(self, messages: Sequence[bytes | int]) -> None:
        size = sum(1 + (message if isinstance(message, int) else len(message)) for message in messages)
        self._spend(TRANSACTION_OVERHEAD + (9 * size + len(messages) + 1) / self.hertz)

    def _shorted(self, line: str, messages: Sequence[bytes | int]) -> bytes:
        """With SDA low, the Pi hears every byte acknowledged and reads zeros, and no chip hears anything."""
        if line == "sda":
            self._clock_out(messages)
            return bytes(sum(message for message in messages if isinstance(message, int)))
        self._spend(STRETCH_LIMIT if line == "scl" else CALL_LIMIT)
        raise _error(errno.EIO if line == "scl" else errno.ETIMEDOUT)

    def _deliver(self, cable: Cable, address: int, data: bytes) -> None:
        cable.chips[address].write(data[: cable.pulled_after])
        if cable.pulled_after is not None and len(data) > 1:
            cable.pulled_after -= len(data)
            if cable.pulled_after < 0:
                cable.plugged, cable.pulled_after = False, None
                raise _error(errno.EREMOTEIO)

    def write_byte(self, address: int, value: int) -> None:
        self.transact(address, bytes([value]))

    def read_byte(self, address: int) -> int:
        return self.transact(address, 1)[0]

    def write_byte_data(self, address: int, register: int, value: int) -> None:
        self.transact(address, bytes([register, value]))

    def write_i2c_block_data(self, address: int, register: int, data: Sequence[int]) -> None:
        if len(data) > _BLOCK:
            raise ValueError(f"an SMBus block has at most {_BLOCK} bytes")
        self.transact(address, bytes([register, *data]))

    def read_i2c_block_data(self, address: int, register: int, length: int) -> list[int]:
        return list(self.transact(address, bytes([register]), length))

    def i2c_rdwr(self, *messages: Any) -> None:
        if any(message.flags & _READ_FLAG for message in messages):
            raise _error(errno.EOPNOTSUPP)
        self.transact(messages[0].addr, *map(bytes, messages))

    def close(self) -> None:
        """Nothing is held."""
