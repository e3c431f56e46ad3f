"""How long the table has been left alone."""

from collections.abc import Callable

from device.system.config import Preferences
from hal.ports import Light


class Idle:
    def __init__(self, now: Callable[[], float]) -> None:
        self.now = now
        self.touch()

    def touch(self) -> None:
        self._touched = self.now()

    @property
    def seconds(self) -> float:
        return self.now() - self._touched

    def over(self, minutes: int) -> bool:
        """A limit of 0 is never reached."""
        return bool(minutes) and self.seconds >= 60 * minutes

    def light(self, preferences: Preferences) -> Light:
        """Screens that are left alone dim, and then sleep."""
        if self.over(preferences.sleep_minutes):
            return Light.OFF
        return Light.DIM if self.over(preferences.dim_minutes) else Light.ON
