"""The people of the City of the Sun."""

from typing import NamedTuple

from firmware.api.text import Text, msg


class Character(NamedTuple):
    name: Text
    icon: str
    introduction: Text


SETTING = msg("The City of the Sun is under siege. Its king is old, and the Prince Regent rules. Sit close.")
CAST = {
    "old-monarch": Character(
        msg("Old Monarch"),
        "crown",
        msg("The nobles are yours, and you are less frail than you look. The Regent is your son."),
    ),
    "general": Character(
        msg("General"), "shield-halved", msg("Every soldier on the walls obeys you. The Regent is your liege.")
    ),
    "dimber-damber": Character(
        msg("Dimber-Damber"), "mask", msg("The city's thieves answer to you. The Regent is your best customer.")
    ),
    "anchorite": Character(
        msg("Anchorite"),
        "hands-praying",
        msg("You lead the old gods' priests, far below. The Regent is a pupil to mould."),
    ),
    "architect": Character(
        msg("Architect"), "compass-drafting", msg("Scholars and reformers follow you. The Regent pays for your plans.")
    ),
    "destroyer": Character(
        msg("Destroyer"), "skull", msg("Your hired blades are feared by all. The Regent is your employer.")
    ),
    "champion": Character(
        msg("Champion"), "hand-fist", msg("Your zealots would die to free the city. The Regent is your enemy.")
    ),
    "magician": Character(
        msg("Magician"), "hat-wizard", msg("Demons and apprentices wait on you. The Regent is your patron.")
    ),
    "grand-slave": Character(
        msg("Grand Slave"), "link", msg("Once a conqueror, you speak for all in chains. The Regent is your master.")
    ),
    "ambassador": Character(
        msg("Ambassador"), "scroll", msg("A foreign court stands behind you. The Regent is your task.")
    ),
}


def recorded(key: str) -> str:
    """As the record has it, whatever the language or the wording."""
    return key.title() if key == "dimber-damber" else key.title().replace("-", " ")
