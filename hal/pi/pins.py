"""The header's pins, with the libraries' traps stepped round."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hal.ports import HardwareError

_HEADER_CHIPS = ("pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1")


def header_chip(lgpio: Any) -> int:
    """The gpiochip of the 40-pin header. Its number on a Pi 5 differs between kernels; its label does not.
    The handles hold no pin, and are left open, since lgpio sleeps for 100 ms in closing each."""
    for number in range(32):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            continue
        if lgpio.gpio_get_chip_info(handle)[3] in _HEADER_CHIPS:
            return number
    raise HardwareError("No GPIO chip can be opened. Add this user to the gpio group; `letterbox doctor` tells more.")


def release(button: Any) -> None:
    """gpiozero's `close` leaves lgpio's callback, and the pin's next edge would kill lgpio's only thread.
    The pin is busy until that thread has left its poll, and lgpio waits only 2 ms for that."""
    patient_until = time.monotonic() + 5
    while not button.closed:
        try:
            button.pin.when_changed = None
            button.close()
        except Exception as error:  # lgpio has one kind for all
            if "GPIO busy" not in str(error) or time.monotonic() > patient_until:
                raise
            time.sleep(0.002)


@contextmanager
def opening(part: str) -> Iterator[None]:
    try:
        yield
    except HardwareError:
        raise
    except ImportError as error:
        raise HardwareError(f"The library {error.name} is missing. Run systemd/install.sh again.") from error
    except Exception as error:  # the libraries raise OSError, RuntimeError and kinds of their own
        raise HardwareError(f"{part} cannot be opened ({error}). `letterbox doctor` tells why.") from error
