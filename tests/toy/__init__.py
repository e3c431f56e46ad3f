"""A toy game, to show that one joins by a folder and a line: one of the crew is a mole, and all name suspects."""

from firmware.api.game import CardKit, Game, MenuEntry
from firmware.api.text import msg

GAME = Game(
    "mole-2",
    MenuEntry(msg("Mole"), "mask", msg("Find the mole."), msg("nobody"), players=range(5, 8), usual=6),
    folder=__name__,
    cards=CardKit(kinds={"gem": msg("gem")}, tagged_kinds=("gem",)),
)
