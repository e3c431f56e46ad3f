"""The games on the menu. A new one is a folder beside this file and a line here."""

from typing import Any

from firmware import ghost_letters, ghosts, noises_at_night
from firmware.protocol import Game

_ALL: tuple[Game[Any], ...] = (
    ghost_letters.GAME,
    noises_at_night.GAME,
    ghosts.GAME,
)
GAMES = {game.name: game for game in _ALL}
