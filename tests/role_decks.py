"""Role decks for tests: one that an owner might write, and any number made up from a seed."""

from contextlib import suppress
from random import Random

from firmware.api.moves import Refusal
from firmware.api.role_deck_file import deck_from
from firmware.api.role_decks import AT_NIGHT, VOTES

WEREWOLF, SPIES = "werewolf", "spies"
MUTINY = """# Ours, for Fridays.
title = "Mutiny"
text = "Café pirates."
players = [4, 8]
vote = "Secret"

[[teams]]
name = "Crew"
wins_without = " mutineers"

[[teams]]
name = "Mutineers"
wins_at_half = true

[[roles]]
name = "Ring Leader"
team = "MUTINEERS"
count = { 4 = 1, 7 = 2 }
sees = "ringleader"
at_night = "Remove"

[[roles]]
name = "Parrot"
team = "Crew"
at_night = "learn_role"

[[roles]]
name = "Sailor"
team = "crew"
count = "Rest"
"""


def _table(rng):
    teams = rng.sample(["Red", "Blue", "Green", "Seer"], rng.randint(2, 4))
    names = rng.sample(["Seer", "Thief", "Queen", "Жук", "Old Monk", "Wolf", "Fool", "Twin"], rng.randint(2, 7))
    nights, low = rng.random() < 0.75, rng.randint(3, 12)
    roles = [
        {
            "name": name,
            "team": rng.choice(teams),
            "text": rng.choice(["", "Trust nobody.", "Speak last, and say as little as you can get away with."]),
            "icon": rng.choice(["", "paw", "crown"]),
            "count": rng.choice([1, 1, 2, {"6": 1, "9": 3}]) if at else "rest",
            "sees": {seen: rng.choice([seen, *names, *teams]) for seen in names if rng.random() < 0.3},
            "at_night": rng.choice(["", "", *AT_NIGHT]) * nights,
            "learnt_as": rng.choice(["", "", *names]),
        }
        for at, name in enumerate(names)
    ]
    ruled = [
        {"wins_without": [o for o in teams if o != team and rng.random() < 0.6], "wins_at_half": rng.random() < 0.3}
        for team in teams
    ]
    return {
        "title": "Made up",
        "players": [low, rng.randint(low, 12)],
        "vote": rng.choice([*VOTES, *VOTES[:2]]),
        "reveal": rng.random() < 0.6,
        "teams": [{"name": team} | (rule if nights else {}) for team, rule in zip(teams, ruled, strict=True)],
        "roles": roles,
        "words": {"de": {"Red": "Rot"}},
    }


def made_up(seed):
    """The first that is not refused."""
    rng = Random(seed)
    while True:
        with suppress(Refusal):
            return deck_from(_table(rng))
