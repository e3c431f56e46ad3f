"""Sound through one run of ALSA's aplay, which is fed silence between sounds: the amplifier pops at each start."""

import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

from hal.ports import SAMPLE_RATE, Event, HardwareError, PartChanged, Sound

NO_APLAY = "No sound: aplay is missing. Install alsa-utils."
NO_SPEAKER = "No sound: no speaker was found."
_PERIOD = 0.02  # seconds
_CHUNK = 2 * round(_PERIOD * SAMPLE_RATE)  # bytes
_CARD_HOLDS = 3  # periods
_WORKS_AFTER, _STUCK_AFTER, _TRY_AGAIN = 0.5, 5.0, 5.0


def play_command(device: str) -> list[str]:
    """A short buffer, so that sound starts soon and stops soon."""
    raw = ["-t", "raw", "-f", "S16_LE", "-c", "1", "-r", str(SAMPLE_RATE)]
    times = [f"--period-time={_PERIOD * 1e6:.0f}", f"--buffer-time={_CARD_HOLDS * _PERIOD * 1e6:.0f}"]
    return ["aplay", "-q", *raw, *times, f"--device={device}", "-"]


def speaker_trouble(device: str) -> str:
    try:
        played = subprocess.run(play_command(device), input=bytes(512), capture_output=True, timeout=5)
    except FileNotFoundError:
        return NO_APLAY
    except (OSError, subprocess.TimeoutExpired):
        return NO_SPEAKER
    return NO_SPEAKER if played.returncode else ""


def _unread(pipe: IO[bytes]) -> bool:
    import fcntl
    import termios

    return any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))


class AlsaSpeaker:
    """One thread makes the samples, which can take a while, and another keeps the stream fed."""

    def __init__(self, device: str, emit: Callable[[Event], None]) -> None:
        self._device = device
        self._emit = emit
        self._queue: SimpleQueue[tuple[int, Sound] | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._hushes = 0  # a sound queued before the latest hush is dropped
        self._samples = bytearray()
        self._closed = threading.Event()
        self._troubles = {"speaker": "", "voice": ""}
        self._threads = [
            threading.Thread(target=job, name="speaker", daemon=True) for job in (self._make, self._stream)
        ]
        for thread in self._threads:
            thread.start()

    def play(self, sound: Sound) -> None:
        self._queue.put((self._hushes, sound))

    def hush(self) -> None:
        with self._lock:
            self._hushes += 1
            self._samples.clear()

    def close(self) -> None:
        self.hush()
        self._queue.put(None)
        self._closed.set()
        for thread in self._threads:
            thread.join(timeout=3)

    def _report(self, part: str, trouble: str) -> None:
        if trouble != self._troubles[part]:
            self._troubles[part] = trouble
            self._emit(PartChanged(part, trouble))

    def _make(self) -> None:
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
            with self._lock:
                if hushes == self._hushes and not self._troubles["speaker"]:
                    self._samples += samples

    def _stream(self) -> None:
        while not self._closed.is_set():
            try:
                player = subprocess.Popen(
                    play_command(self._device), 0, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
                )
            except OSError:
                trouble = NO_APLAY
            else:
                with player, suppress(BrokenPipeError):
                    try:
                        self._feed(player)
                    finally:
                        player.kill()
                trouble = "" if self._closed.is_set() else NO_SPEAKER
            self._report("speaker", trouble or self._troubles["speaker"])
            self.hush()
            self._closed.wait(_TRY_AGAIN)

    def _feed(self, player: subprocess.Popen[bytes]) -> None:
        """A chunk is written only when aplay has taken the last, so the card's own clock sets the pace and nothing
        piles up in the pipe. Our clock, which is set a little fast, holds back a device that has none."""
        assert player.stdin is not None
        due = taken = started = time.monotonic()
        while player.poll() is None and (now := time.monotonic()) - taken < _STUCK_AFTER:
            if _unread(player.stdin):
                pause = _PERIOD / 2
            else:
                with self._lock:
                    chunk = self._samples[:_CHUNK]
                    del self._samples[:_CHUNK]
                player.stdin.write(chunk.ljust(_CHUNK, b"\0"))
                taken, due = now, max(due, now - (_CARD_HOLDS + 1) * _PERIOD) + 0.99 * _PERIOD
                pause = max(0.001, due - now)
                if now - started > _WORKS_AFTER:
                    self._report("speaker", "")
            if self._closed.wait(pause):
                return
