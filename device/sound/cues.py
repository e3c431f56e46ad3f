"""The whole vocabulary of sounds and vibrations. None of it ever depends on a secret."""

import math
from array import array
from functools import cache

from hal.ports import SAMPLE_RATE

TAKEN, REFUSED, YOUR_TURN, TIME_UP, BEAT = "taken", "refused", "your turn", "time is up", "count"

_TONES = {  # hertz and seconds
    TAKEN: ((784, 0.05), (1175, 0.09)),
    REFUSED: ((294, 0.11), (220, 0.18)),
    YOUR_TURN: ((659, 0.09), (784, 0.09), (988, 0.16)),
    TIME_UP: ((523, 0.5),),
    BEAT: ((880, 0.3),),
}
BUZZES = {  # seconds on, off, on, off...
    TAKEN: (0.05, 0.15),
    REFUSED: (0.05, 0.05, 0.05, 0.05, 0.05, 0.05, 0.05, 0.2),
    YOUR_TURN: (0.35, 0.1, 0.35, 0.3),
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


@cache
def tone(cue: str) -> bytes:
    samples = array("h")
    for hertz, seconds in _TONES[cue]:
        length = int(seconds * SAMPLE_RATE)
        for n in range(length):
            swell = min(1.0, n / 100) * (1 - n / length) ** 1.5  # like a struck bell, and without clicks
            samples.append(int(20_000 * swell * math.sin(math.tau * hertz * n / SAMPLE_RATE)))
    return samples.tobytes()
