"""Text to samples: a cached Piper phrase if there is one, or else espeak-ng."""

import hashlib
import re
import subprocess
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from threading import Lock

from device.sound.cues import scaled, tone
from device.system.config import SoundConfig
from firmware.api.packs import tidy
from hal.ports import HardwareError, Sound

NO_VOICE = "No speech: espeak-ng is missing."
BAD_VOICE = "No speech: espeak-ng failed. Check sound.espeak_voice."
VOICE_FOLDER = "voice-1"
_WAV_HEADER = 44
_MOST_CACHED = 4_000_000  # bytes


def plain(text: str) -> str:
    """Both synthesisers read [[...]] as phonemes, and espeak-ng takes control characters as commands."""
    return tidy(re.sub(r"[\[\]<>]", " ", text).replace(" · ", ", "))


def cached_phrase(data: Path, text: str) -> Path:
    return data / VOICE_FOLDER / f"{hashlib.sha256(plain(text).encode()).hexdigest()[:32]}.raw"


class Voice:
    def __init__(self, config: SoundConfig, data: Path | None) -> None:
        self._config = config
        self._data = data
        self._recent: OrderedDict[tuple[str, bool, int], bytes] = OrderedDict()
        self._lock = Lock()

    def phrase(self, text: str, volume: int) -> Sound:
        return Sound(text, True, lambda: self._samples((text, True, volume), self._speak))

    def seconds_for(self, text: str) -> float:
        """An estimate, on the long side, that needs no synthesis."""
        return 1 + len(text) / 5 * 60 / self._config.words_per_minute

    def cue(self, name: str, volume: int) -> Sound:
        return Sound(name, False, lambda: self._samples((name, False, volume), tone))

    def _samples(self, key: tuple[str, bool, int], make: Callable[[str], bytes]) -> bytes:
        with self._lock:
            self._recent[key] = self._recent.pop(key, b"") or scaled(
                make(key[0]), (key[2] / 10) ** 2
            )  # squared: the steps sound even
            while len(self._recent) > 1 and sum(map(len, self._recent.values())) > _MOST_CACHED:
                self._recent.popitem(last=False)
            return self._recent[key]

    def _speak(self, text: str) -> bytes:
        if self._data:
            try:
                return cached_phrase(self._data, text).read_bytes()
            except OSError:
                pass
        command = ["espeak-ng", "--stdin", "--stdout", "-b", "1", "-v", self._config.espeak_voice]
        command += ["-s", str(self._config.words_per_minute)]
        try:
            spoken = subprocess.run(command, input=plain(text).encode(), capture_output=True, timeout=20, check=True)
        except FileNotFoundError:
            raise HardwareError(NO_VOICE) from None
        except (OSError, subprocess.SubprocessError):
            raise HardwareError(BAD_VOICE) from None
        return spoken.stdout[_WAV_HEADER:]
