"""Logging a bug without giving a game away."""

import logging
import traceback
from pathlib import Path

log = logging.getLogger(__name__)


class Faults:
    """An exception's text can hold a secret, so it is never logged. Even the line that failed can hint at a
    role, so that is held back until no game is in play."""

    def __init__(self) -> None:
        self.count = 0
        self._held: dict[str, None] = {}

    def note(self, doing: str, error: Exception) -> None:
        self.count += 1
        frames = traceback.extract_tb(error.__traceback__)[-6:]
        trail = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
        report = f"{type(error).__name__} while {doing}, at {trail}"
        if report not in self._held:
            self._held[report] = None
            log.error("a bug while %s; details follow when no game is in play", doing)

    def release(self) -> None:
        for report in self._held:
            log.error("%s", report)
        self._held.clear()
