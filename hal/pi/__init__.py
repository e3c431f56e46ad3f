"""The real drivers. Each bus has one worker, which a runner steps."""

from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from hal.pi.buttons import BoxButtons
from hal.pi.panels import PanelBus
from hal.pi.rc522 import Rc522
from hal.pi.reader import Reader
from hal.pi.runner import Runner
from hal.ports import Event, Light, Speaker
from hal.wiring import Wiring


@dataclass(frozen=True)
class Buses:
    """The library objects through which the drivers reach the chips."""

    mfrc522: Any
    set_reader_reset: Callable[[int], None]
    smbus: Any
    pin_factory: Any

    def close(self) -> None:
        self.mfrc522.spi.close()  # not Close_MFRC522, which releases every pin
        self.smbus.close()
        self.pin_factory.close()


class PiHardware:
    def __init__(self, wiring: Wiring, buses: Buses, runner: Runner, speaker: Speaker) -> None:
        self.speaker = speaker
        self._buses = buses
        self._runner = runner
        i2c, spi, pins = runner.lane("i2c"), runner.lane("spi"), runner.lane("pins")
        self._panels = PanelBus(wiring.panels, buses.smbus, buses.pin_factory, i2c)
        self._reader = Reader(Rc522(buses.mfrc522, buses.set_reader_reset, wiring.reader.gain, spi), spi)
        self._buttons = BoxButtons(wiring.buttons, buses.pin_factory, pins)
        i2c.start(self._panels.step)
        spi.start(self._reader.step)
        pins.start(self._buttons.step)

    @property
    def events(self) -> "SimpleQueue[Event]":
        return self._runner.events

    def now(self) -> float:
        return self._runner.now()

    def wait(self, seconds: float) -> Event | None:
        return self._runner.wait(seconds)

    def attend(self, *, cards: bool, buttons: bool) -> None:
        self._reader.attend(cards)
        self._panels.eager = buttons

    def show(self, panel: int, frame: bytes, *, urgent: bool = False) -> None:
        self._panels.show(panel, frame, urgent)

    def light(self, panel: int, level: Light) -> None:
        self._panels.light(panel, level)

    def buzz(self, panel: int, pattern: tuple[float, ...]) -> None:
        self._panels.buzz(panel, pattern)

    def alive(self) -> bool:
        return self._runner.alive()

    def close(self) -> None:
        self._runner.stop()
        self._panels.close()
        self._reader.close()
        self._buttons.close()
        self.speaker.close()
        self._buses.close()
