"""How bright the screens are: dark for a game without eyes, and dim, then asleep, when left alone."""

from device.config import Preferences
from hal.ports import Light


def light_level(idle: float, preferences: Preferences, *, dark: bool) -> Light:
    if dark or is_asleep(idle, preferences):
        return Light.OFF
    return Light.DIM if preferences.dim_minutes and idle >= 60 * preferences.dim_minutes else Light.ON


def is_asleep(idle: float, preferences: Preferences) -> bool:
    return bool(preferences.sleep_minutes) and idle >= 60 * preferences.sleep_minutes
