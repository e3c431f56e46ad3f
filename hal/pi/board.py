"""Opening a real Raspberry Pi's buses, with the libraries' traps stepped round."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hal.pi import PiHardware
from hal.pi.speaker import AlsaSpeaker
from hal.ports import HardwareError
from hal.readers import OpenReader
from hal.runner import Threads
from hal.wiring import Reader, Wiring

_HEADER_CHIPS = ("pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1")


def connect_reader(wiring: Reader, mfrc522: Any, gpio: Any) -> tuple[Any, Callable[[int], None]]:
    """mfrc522 defaults to BOARD numbers and to a UART pin for reset, and adds a log handler each time."""
    chip = mfrc522(wiring.spi_bus, wiring.spi_device, wiring.spi_hz, pin_mode=gpio.BCM, pin_rst=wiring.reset)
    logging.getLogger("mfrc522Logger").handlers.clear()
    return chip, lambda level: gpio.output(wiring.reset, level)


def header_chip(lgpio: Any) -> int:
    """The gpiochip of the 40-pin header. Its number on a Pi 5 differs between kernels; its label does not."""
    for number in range(32):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            continue
        label = lgpio.gpio_get_chip_info(handle)[3]
        lgpio.gpiochip_close(handle)
        if label in _HEADER_CHIPS:
            return number
    raise HardwareError("No GPIO chip can be opened. Add this user to the gpio group; `letterbox doctor` tells more.")


@contextmanager
def _opening(part: str) -> Iterator[None]:
    try:
        yield
    except HardwareError:
        raise
    except ImportError as error:
        raise HardwareError(f"The library {error.name} is missing. Run systemd/install.sh again.") from error
    except Exception as error:  # the libraries raise OSError, RuntimeError and kinds of their own
        raise HardwareError(f"{part} cannot be opened ({error}). `letterbox doctor` tells why.") from error


class PiBoard:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    def open_pins(self) -> Any:
        """The factory is named, since gpiozero would otherwise fall back to one whose buttons die later."""
        with _opening("The GPIO pins"):
            import lgpio
            from gpiozero.pins.lgpio import LGPIOFactory

            return LGPIOFactory(header_chip(lgpio))

    def open_smbus(self) -> Any:
        with _opening("The I2C bus"):
            import smbus2

            return smbus2.SMBus(self._wiring.panels.i2c_bus)

    def open_reader(self) -> tuple[Any, Callable[[int], None]]:
        with _opening("The reader"):
            import lgpio

            os.environ["RPI_LGPIO_CHIP"] = str(header_chip(lgpio))
            import mfrc522
            from RPi import GPIO

            return connect_reader(self._wiring.reader, mfrc522.MFRC522, GPIO)


def open_pi(wiring: Wiring, sound_device: str, reader: OpenReader | None) -> PiHardware:
    runner = Threads()
    return PiHardware(wiring, PiBoard(wiring), runner, AlsaSpeaker(sound_device, runner.events.put), reader)
