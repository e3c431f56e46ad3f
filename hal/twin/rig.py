"""The modelled chips, wired together as a configuration says, and the stand-ins that lead libraries to them."""

import importlib
import sys
from collections.abc import Iterable
from types import ModuleType, SimpleNamespace
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from hal.pi.rc522 import SpiConnection
from hal.ports import BOX, BUTTONS, Clock, HardwareError
from hal.twin.i2c import Cable, I2cBus, Tca9548a
from hal.twin.mcp23008 import Mcp23008
from hal.twin.mfrc522 import Mfrc522
from hal.twin.oled import Sh1106, Ssd1306
from hal.twin.tags import Field
from hal.wiring import CHANNELS, Wiring

_SCREENS = {"ssd1306": Ssd1306, "sh1106": Sh1106}


class _ResetLine(MockPin):  # type: ignore[misc]
    def __init__(self, factory: Any, info: Any, bus: I2cBus) -> None:
        self._bus = bus
        super().__init__(factory, info)

    def _set_state(self, value: int) -> None:
        super()._set_state(value)
        self.clear_states()  # or the mock pin's history would grow all day
        if not value:
            self._bus.reset_multiplexers()


class Rig:
    def __init__(self, wiring: Wiring, pods: Iterable[int], spi_clock: Clock, i2c_clock: Clock) -> None:
        panels, seats = wiring.panels, tuple(pods)
        self.wiring = wiring
        self.field = Field()
        self.reader = Mfrc522(self.field, spi_clock)
        self.i2c = I2cBus(i2c_clock)
        self.pins = MockFactory()
        self.pins.pin(panels.multiplexer_reset, pin_class=_ResetLine, bus=self.i2c)
        self.screens = {n: _SCREENS[panels.pod_chip if n else panels.box_chip]() for n in (BOX, *seats)}
        self.expanders = {seat: Mcp23008(i2c_clock) for seat in seats}
        self.cables = {n: self._cable(n, direct=not seats) for n in self.screens}
        for number, cable in self.cables.items():
            cable.chips[panels.screen_address] = self.screens[number]
            if number != BOX:
                cable.chips[panels.expander_address] = self.expanders[number]

    def _cable(self, channel: int, *, direct: bool) -> Cable:
        if direct:
            return self.i2c.trunk
        address = self.wiring.panels.multiplexers[channel // CHANNELS]
        if address not in self.i2c.multiplexers:
            self.i2c.trunk.chips[address] = self.i2c.multiplexers[address] = Tca9548a()
        return self.i2c.multiplexers[address].cables[channel % CHANNELS]

    def drive(self, pin: int, level: int) -> None:
        if pin == self.wiring.reader.reset:
            self.reader.set_reset_pin(level)
        elif pin == self.wiring.panels.multiplexer_reset and not level:
            self.i2c.reset_multiplexers()

    def gpio(self) -> Any:
        """Enough of the RPi.GPIO interface for a reader's driver."""

        def ignore(*_: object, **__: object) -> None:
            return None

        calls = dict.fromkeys(("getmode", "setmode", "setup", "cleanup"), ignore)
        return SimpleNamespace(BOARD=10, BCM=11, OUT=0, IN=1, output=self.drive, **calls)

    def stock_driver(self, name: str) -> ModuleType:
        """A fresh, unchanged copy of a driver package, whose `spidev` and `RPi.GPIO` lead to this rig."""
        gpio = self.gpio()
        demo_seats: dict[str, Any] = {
            "spidev": SimpleNamespace(SpiDev=lambda: self.reader),
            "RPi": SimpleNamespace(GPIO=gpio),
            "RPi.GPIO": gpio,
        }

        def take_out() -> dict[str, ModuleType]:
            keys = [key for key in sys.modules if key in demo_seats or key.partition(".")[0] == name]
            return {key: sys.modules.pop(key) for key in keys}

        before = take_out()
        sys.modules.update(demo_seats)
        try:
            return importlib.import_module(name)
        except ImportError as error:
            package = name.replace("pirc", "pi-rc")
            raise HardwareError(f"This needs {package}. Run: pip install --no-deps {package}") from error
        finally:
            take_out()
            sys.modules.update(before)

    def open_reader(self) -> SpiConnection:
        return SpiConnection(self.stock_driver("mfrc522").MFRC522, self.gpio(), *self.wiring.reader.wires)

    def open_smbus(self) -> I2cBus:
        return self.i2c

    def open_pins(self) -> Any:
        return self.pins

    def set_button(self, panel: int, button: str, down: bool, at: float) -> None:
        if panel == BOX:
            pin = self.pins.pin(getattr(self.wiring.buttons, button))
            (pin.drive_low if down else pin.drive_high)()
            pin.clear_states()
        elif panel in self.expanders:
            self.expanders[panel].ground(BUTTONS.index(button), down, at)

    def plug(self, panel: int, present: bool) -> None:
        if present and not self.cables[panel].plugged:
            self.screens[panel].power_up()
            if panel in self.expanders:
                self.expanders[panel].power_up()
        self.cables[panel].plugged = present

    def seen(self, panel: int) -> bytes | None:
        return self.screens[panel].seen() if panel in self.screens and self.cables[panel].plugged else None

    def felt(self, panel: int) -> list[float]:
        if panel not in self.expanders:
            return []
        pulses, self.expanders[panel].pulses = self.expanders[panel].pulses, []
        return pulses
