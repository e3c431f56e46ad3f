"""The TCA9548As. All pods share two addresses, so only one channel may be open at a time."""

from typing import Any

from gpiozero import DigitalOutputDevice

from hal.ports import Clock
from hal.wiring import CHANNELS, PanelWiring


class HeldLow(OSError):
    """The bus reads as zeros: something holds SDA low."""


class Multiplexers:
    def __init__(self, wiring: PanelWiring, bus: Any, pin_factory: Any, clock: Clock) -> None:
        self._addresses = wiring.multiplexers
        self._bus = bus
        self._clock = clock
        self._reset = DigitalOutputDevice(wiring.multiplexer_reset, initial_value=True, pin_factory=pin_factory)
        self.channel: int | None = None
        self._unchecked: dict[int, int] = {}  # settings that have not been read back
        self.found: set[int] = set()

    def reset(self) -> None:
        """Close every channel, which frees the bus from a pod that holds it, and see which chips answer."""
        self._reset.off()
        self._clock.sleep(0.000_1)
        self._reset.on()
        self.channel, self._unchecked = None, {}
        for index, address in enumerate(self._addresses):
            try:
                self._bus.write_byte(address, 0)
                self.found.add(index)
            except OSError:
                self.found.discard(index)

    def reaches(self, channel: int) -> bool:
        """With no multiplexer at all, the box's screen (channel 0) is straight on the bus."""
        return channel // CHANNELS in self.found or (channel == 0 and not self.found)

    def open(self, channel: int) -> None:
        if channel == self.channel or not self.found:
            return
        settings = {channel // CHANNELS: 1 << channel % CHANNELS}
        if self.channel is not None and self.channel // CHANNELS not in settings:
            settings = {self.channel // CHANNELS: 0} | settings
        self._unchecked |= settings
        for index, setting in settings.items():
            self._bus.write_byte(self._addresses[index], setting)
        self.channel = channel

    @property
    def sure(self) -> bool:
        return not self._unchecked

    def make_sure(self) -> None:
        """Before anything is written to a channel, or believed from it. With SDA held low, a Pi takes every write
        for acknowledged, and the next frame would go to whichever pod was open before."""
        for index, setting in sorted(self._unchecked.items(), key=lambda item: -item[1]):
            if self._bus.read_byte(self._addresses[index]) != setting:
                raise HeldLow
        self._unchecked = {}

    def close(self) -> None:
        self._reset.close()
