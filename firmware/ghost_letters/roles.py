"""Who is at the table, by player count and options."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from firmware.protocol import Refusal, Setup, shuffled

GHOST = "ghost"
MURDERER = "murderer"
ACCOMPLICE = "accomplice"
WITNESS = "witness"
EXPERT = "expert"
BLACKMAILER = "blackmailer"
DETECTIVE = "detective"
ROLES = (GHOST, MURDERER, ACCOMPLICE, WITNESS, EXPERT, BLACKMAILER, DETECTIVE)

KNOW_CLUES = {GHOST, MURDERER, ACCOMPLICE, EXPERT}
GHOSTS_SIDE = {GHOST, DETECTIVE, WITNESS, EXPERT}
SEES = {
    GHOST: (MURDERER, ACCOMPLICE, WITNESS, EXPERT, BLACKMAILER),
    MURDERER: (MURDERER, ACCOMPLICE),
    ACCOMPLICE: (MURDERER, ACCOMPLICE),
    BLACKMAILER: (MURDERER, ACCOMPLICE),
    WITNESS: (MURDERER,),
    EXPERT: (),
    DETECTIVE: (),
}

OPTIONS = {
    "coop": "Co-operative",
    "first-game": "First game",
    "blackmailer": "Blackmailer",
    "discard-role": "Discard a role",
    "characters": "Characters",
    "hint-murderer": "Hint at Murderer",
    "strict-majority": "Strict majority",
    "short": "Two rounds only",
    "untagged": "No tags",
}
_COMPETITIVE_FOR = {
    "first-game": range(4, 13),
    "blackmailer": range(8, 13),
    "discard-role": range(4, 7),
    "hint-murderer": range(4, 13),
}


def settle(players: int, options: frozenset[str]) -> frozenset[str]:
    if players < 4:
        options |= {"coop"}
    for option, counts in _COMPETITIVE_FOR.items():
        if option in options and players not in counts:
            raise Refusal(f"{option} needs {counts[0]} to {counts[-1]} players, not {players}.")
        if option in options and "coop" in options:
            raise Refusal(f"{option} is for the competitive game, not coop.")
    if "hint-murderer" in options and "characters" not in options:
        raise Refusal("hint-murderer needs characters too.")
    return options


def round_count(setup: Setup) -> int:
    if "short" in setup.options:
        return 2
    players = setup.players
    return 5 if players <= 4 else 4 if players <= 7 else 3 if players <= 10 else 2


def letters_each(players: int) -> int:
    return 2 if players == 2 else 1


def counts_as(role: str, setup: Setup) -> str:
    return DETECTIVE if "first-game" in setup.options and role in (WITNESS, EXPERT) else role


def role_cards(setup: Setup) -> tuple[str, ...]:
    """The cards to shuffle, Ghost first. Under discard-role there is one more than there are seats."""
    roles = [GHOST]
    if "coop" not in setup.options:
        roles.append(MURDERER)
        if setup.players >= 7:
            roles += [ACCOMPLICE, WITNESS]
        if setup.players >= 10:
            roles += [ACCOMPLICE, EXPERT]
        if "blackmailer" in setup.options:
            roles.append(BLACKMAILER)
    roles += [DETECTIVE] * (setup.players + ("discard-role" in setup.options) - len(roles))
    return tuple(counts_as(role, setup) for role in roles)


def deal_roles(setup: Setup, rng: Random) -> tuple[str, ...]:
    """Roles by seat. A spare card is the last that is not the Ghost's."""
    roles = list(shuffled(role_cards(setup), rng))
    if len(roles) > setup.players:
        del roles[-2 if roles[-1] == GHOST else -1]
    return tuple(roles)


def is_right_set(roles: Sequence[str], setup: Setup) -> bool:
    return GHOST in roles and not Counter(roles) - Counter(role_cards(setup))
