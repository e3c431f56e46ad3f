"""The date, on a Pi that has no clock of its own and no network to ask."""

import time
from pathlib import Path

_SET_FROM_THE_NETWORK = Path("/run/systemd/timesync/synchronized")
_CLOSE_ENOUGH = 120.0
_PLAUSIBLE = (1.7e9, 4.1e9)  # 2023 to 2099


class WallClock:
    """The service has no right to set the system's time, so what it is told lasts until it stops."""

    def __init__(self) -> None:
        self._ahead_of_uptime: float | None = None

    def now(self) -> float:
        if self._ahead_of_uptime is None or _SET_FROM_THE_NETWORK.exists():
            return time.time()
        return time.monotonic() + self._ahead_of_uptime

    def tell(self, now: float) -> float:
        """Returns by how much it was behind, or 0 if it stays as it is."""
        behind = now - self.now()
        if not _PLAUSIBLE[0] < now < _PLAUSIBLE[1] or abs(behind) < _CLOSE_ENOUGH or _SET_FROM_THE_NETWORK.exists():
            return 0
        self._ahead_of_uptime = now - time.monotonic()
        return behind


CLOCK = WallClock()
