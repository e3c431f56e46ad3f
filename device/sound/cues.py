"""The whole vocabulary of sounds and vibrations. None of it ever depends on a secret."""

import math
import warnings
from array import array
from functools import cache

from hal.ports import SAMPLE_RATE

with warnings.catch_warnings(action="ignore"):  # it has left Python 3.13, where audioop-lts provides it
    import audioop

TAKEN, REFUSED, YOUR_TURN, TIME_UP, BEAT = "taken", "refused", "your turn", "time is up", "count"

_TONES = {  # hertz and seconds
    TAKEN: ((784, 0.05), (1175, 0.09)),
    REFUSED: ((294, 0.11), (220, 0.18)),
    YOUR_TURN: ((659, 0.09), (784, 0.09), (988, 0.16)),
    TIME_UP: ((523, 0.5),),
    BEAT: ((880, 0.3),),
}
_WAVE = array("h", (int(20_000 * math.sin(math.tau * n / 64)) for n in range(64))).tobytes()
_BLOCK = 32  # bytes at one loudness
BUZZES = {  # seconds on, off, on, off... A coin motor needs 87 ms to come up to strength, and 115 ms to stop
    TAKEN: (0.1, 0.15),
    REFUSED: (0.1, 0.13, 0.1, 0.13, 0.1, 0.13, 0.1, 0.2),
    YOUR_TURN: (0.35, 0.15, 0.35, 0.3),
    "pulse": (0.16, 0.5),
    "throb": (0.9, 0.5),
}
_BEAT, _NOUGHT, _BETWEEN = (0.16, 0.26), (0.9, 0.26), 0.9


def counted(counts: tuple[int, ...]) -> tuple[float, ...]:
    """Even pulses for each count, with a rest between counts. Nought is one long pulse."""
    pattern: list[float] = []
    for count in counts:
        pattern += _BEAT * count or _NOUGHT
        pattern[-1] = _BETWEEN
    return tuple(pattern)


def scaled(samples: bytes, gain: float) -> bytes:
    return bytes(audioop.mul(samples[: len(samples) & ~1], 2, gain))


@cache
def tone(cue: str) -> bytes:
    """Each note dies away like a struck bell, and begins without a click."""
    blocks = []
    for hertz, seconds in _TONES[cue]:
        note, _ = audioop.ratecv(_WAVE * int(hertz * seconds), 2, 1, hertz * len(_WAVE) // 2, SAMPLE_RATE, None)
        for at in range(0, len(note), _BLOCK):
            blocks.append(scaled(note[at : at + _BLOCK], min(1.0, at / 200) * (1 - at / len(note)) ** 1.5))
    return b"".join(blocks)
