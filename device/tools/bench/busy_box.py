"""`letterbox run` for `bench drops`. It always expects a card, prints each one, and never stops talking."""

import os
import runpy
import sys
import threading
import time
from itertools import count

from device.sound.voice import Voice
from device.system.config import SoundConfig
from hal.pi.hardware import PiHardware
from hal.ports import Event, TagSeen

_attend, _wait = PiHardware.attend, PiHardware.wait
_talking = threading.Lock()


def _talk(hardware: PiHardware) -> None:
    """No phrase comes twice, so each is synthesised and scaled."""
    voice = Voice(SoundConfig(), None)
    for number in count():
        hardware.speaker.play(voice.phrase(f"Letter {number} is in. Seat two has the radio, and then seat three.", 7))
        time.sleep(1)


def attend(self: PiHardware, *, cards: bool, buttons: bool) -> None:
    if _talking.acquire(blocking=False):
        threading.Thread(target=_talk, args=(self,), daemon=True).start()
    _attend(self, cards=True, buttons=True)


def wait(self: PiHardware, seconds: float) -> Event | None:
    if not isinstance(event := _wait(self, seconds), TagSeen):
        return event
    os.write(1, f"{event.uid.hex()}\n".encode())
    return None


if __name__ == "__main__":
    PiHardware.attend, PiHardware.wait = attend, wait  # type: ignore[method-assign]
    sys.argv.insert(1, "run")
    runpy.run_module("device")
