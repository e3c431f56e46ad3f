"""A reader that types, on a Linux machine with no terminal, through evdev. Keys come by position, in any layout."""

from contextlib import suppress
from typing import Any

import evdev
from evdev import ecodes

from hal.ports import HardwareError

_KEYS = {ecodes.ecodes[f"KEY_{key}"]: key for key in "0123456789ABCDEF"}
_KEYS |= {ecodes.ecodes[f"KEY_KP{key}"]: key for key in "0123456789"}
_ENDS = (ecodes.KEY_ENTER, ecodes.KEY_KPENTER, ecodes.KEY_TAB)
_DOWN = 1


class EvdevKeyboard:
    def __init__(self, path: str) -> None:
        self._path = path
        self._device: Any = None
        self._line = ""

    def open(self) -> str:
        """It is grabbed, or the console would take each card for someone's login."""
        try:
            self._device, self._line = evdev.InputDevice(self._path), ""
            self._device.grab()
        except PermissionError:
            fix = "Run: sudo adduser $USER input; then log in again."
            raise HardwareError(f"This user may not use {self._path}. {fix}") from None
        except OSError as error:
            raise self._gone(error) from None
        return f"{self._device.name}, which types"

    def _gone(self, error: OSError) -> HardwareError:
        return HardwareError(
            f"The reader {self._path} cannot be used: {error.strerror}. Plug it in, or see /dev/input/by-id."
        )

    def poll(self) -> list[str]:
        lines = []
        try:
            while True:
                for event in self._device.read():
                    if event.type == ecodes.EV_SYN and event.code == ecodes.SYN_DROPPED:
                        self._line = "?"  # keys were lost, and what is left must not pass for another card
                    elif event.type == ecodes.EV_KEY and event.value == _DOWN:
                        self._line += _KEYS.get(event.code, "")
                        if event.code in _ENDS:
                            lines.append(self._line)
                            self._line = ""
        except BlockingIOError:
            return lines
        except OSError as error:
            raise self._gone(error) from None

    def close(self) -> None:
        device, self._device = self._device, None
        if device:
            with suppress(OSError):
                device.close()
