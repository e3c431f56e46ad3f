"""Sound through ALSA's aplay, on a thread of its own."""

import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

from hal.ports import SAMPLE_RATE, Event, HardwareError, PartChanged, Sound

NO_APLAY = "No sound: aplay is missing. Install alsa-utils."
NO_SPEAKER = "No sound: no speaker was found."


def play_command(device: str) -> list[str]:
    """A short buffer, so that sound starts soon and stops soon."""
    raw = ["-t", "raw", "-f", "S16_LE", "-c", "1", "-r", str(SAMPLE_RATE)]
    return ["aplay", "-q", *raw, "--buffer-time=60000", f"--device={device}", "-"]


def speaker_trouble(device: str) -> str:
    try:
        played = subprocess.run(play_command(device), input=bytes(512), capture_output=True, timeout=5)
    except FileNotFoundError:
        return NO_APLAY
    except (OSError, subprocess.TimeoutExpired):
        return NO_SPEAKER
    return NO_SPEAKER if played.returncode else ""


class AlsaSpeaker:
    def __init__(self, device: str, emit: Callable[[Event], None]) -> None:
        self._device = device
        self._emit = emit
        self._queue: SimpleQueue[tuple[int, Sound] | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._hushes = 0  # a sound queued before the latest hush is dropped
        self._player: subprocess.Popen[bytes] | None = None
        self._troubles = {"speaker": "", "voice": ""}
        self._thread = threading.Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    def play(self, sound: Sound) -> None:
        self._queue.put((self._hushes, sound))

    def hush(self) -> None:
        with self._lock:
            self._hushes += 1
            if self._player:
                self._player.kill()

    def close(self) -> None:
        self.hush()
        self._queue.put(None)
        self._thread.join(timeout=3)

    def _report(self, part: str, trouble: str) -> None:
        if trouble != self._troubles[part]:
            self._troubles[part] = trouble
            self._emit(PartChanged(part, trouble))

    def _run(self) -> None:
        self._report("speaker", speaker_trouble(self._device))
        while queued := self._queue.get():
            hushes, sound = queued
            if hushes != self._hushes:
                continue
            try:
                samples = sound.samples()
            except HardwareError as error:
                self._report("voice", str(error))
                continue
            if sound.speech:
                self._report("voice", "")
            try:
                self._play(hushes, samples)
            except OSError:
                self._report("speaker", NO_APLAY)

    def _play(self, hushes: int, samples: bytes) -> None:
        player = subprocess.Popen(play_command(self._device), stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        with self._lock:
            self._player = player
            if hushes != self._hushes:
                player.kill()
        with suppress(subprocess.TimeoutExpired):
            player.communicate(samples, timeout=len(samples) / SAMPLE_RATE + 5)
        with self._lock:
            self._player = None
        player.kill()
        if player.wait() >= 0:  # not cut short by us
            self._report("speaker", NO_SPEAKER if player.returncode else "")
