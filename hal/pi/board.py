"""Opening a real Raspberry Pi's buses, with the libraries' traps stepped round."""

import logging
import os
from collections.abc import Callable
from typing import Any

from hal.pi import Buses, PiHardware
from hal.pi.runner import Threads
from hal.pi.speaker import AlsaSpeaker
from hal.ports import HardwareError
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


def open_buses(wiring: Wiring) -> Buses:
    try:
        import lgpio
        from gpiozero.pins.lgpio import LGPIOFactory
        from smbus2 import SMBus

        chip = header_chip(lgpio)
        os.environ.setdefault("RPI_LGPIO_CHIP", str(chip))
        import mfrc522
        from RPi import GPIO

        reader, set_reset = connect_reader(wiring.reader, mfrc522.MFRC522, GPIO)
        # The factory is named, since gpiozero would otherwise fall back to one whose buttons die later.
        return Buses(reader, set_reset, SMBus(wiring.panels.i2c_bus), LGPIOFactory(chip))
    except HardwareError:
        raise
    except ImportError as error:
        raise HardwareError(f"The library {error.name} is missing. Run systemd/install.sh again.") from error
    except Exception as error:  # the libraries raise OSError, RuntimeError and kinds of their own
        raise HardwareError(f"The hardware cannot be opened ({error}). `letterbox doctor` tells why.") from error


def open_pi(wiring: Wiring, sound_device: str) -> PiHardware:
    runner = Threads()
    buses = open_buses(wiring)
    return PiHardware(wiring, buses, runner, AlsaSpeaker(sound_device, runner.events.put))
