"""The people of the City of the Sun."""

from typing import NamedTuple


class Character(NamedTuple):
    id: str
    name: str
    icon: str
    introduction: str


SETTING = "The City of the Sun is under siege. Its king is old, and the Prince Regent rules. Sit close."
CAST = (
    Character(
        "old-monarch",
        "Old Monarch",
        "crown",
        "The nobles are yours, and you are less frail than you look. The Regent is your son.",
    ),
    Character("general", "General", "shield-halved", "Every soldier on the walls obeys you. The Regent is your liege."),
    Character(
        "dimber-damber", "Dimber-Damber", "mask", "The city's thieves answer to you. The Regent is your best customer."
    ),
    Character(
        "anchorite",
        "Anchorite",
        "hands-praying",
        "You lead the old gods' priests, far below. The Regent is a pupil to mould.",
    ),
    Character(
        "architect",
        "Architect",
        "compass-drafting",
        "Scholars and reformers follow you. The Regent pays for your plans.",
    ),
    Character("destroyer", "Destroyer", "skull", "Your hired blades are feared by all. The Regent is your employer."),
    Character(
        "champion", "Champion", "hand-fist", "Your zealots would die to free the city. The Regent is your enemy."
    ),
    Character("magician", "Magician", "hat-wizard", "Demons and apprentices wait on you. The Regent is your patron."),
    Character(
        "grand-slave",
        "Grand Slave",
        "link",
        "Once a conqueror, you speak for all in chains. The Regent is your master.",
    ),
    Character("ambassador", "Ambassador", "scroll", "A foreign court stands behind you. The Regent is your task."),
)
