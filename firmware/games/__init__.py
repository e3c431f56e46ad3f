"""The games on the menu. A new one is a folder beside this file and a line here."""

FOLDERS = [
    "firmware.games.ghost_letters",
    "firmware.games.noises_at_night",
    "firmware.games.ghosts",
    "firmware.games.role_deck",
]
