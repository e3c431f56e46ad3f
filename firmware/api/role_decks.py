"""A role deck: a hidden-role game as data. It is stored with each game that is played, so fields may only be added."""

import unicodedata

from msgspec import Struct

from firmware.api.text import Quote

REMOVE, PROTECT, LEARN_TEAM, LEARN_ROLE = AT_NIGHT = ("remove", "protect", "learn-team", "learn-role")
OPEN, SECRET, NO_VOTE = VOTES = ("open", "secret", "none")


def key_of(name: str) -> str:
    """Letter case and spaces do not matter."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


class Team(Struct, frozen=True, omit_defaults=True):
    name: str
    wins_without: tuple[str, ...] = ()  # once all of these teams are gone
    wins_at_half: bool = False  # once it is at least as large as the rest


class Role(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    name: str
    team: str
    text: str = ""
    icon: str = "user"
    counts: tuple[tuple[int, int], ...] = ()  # from so many players on, so many. With none, it fills the other seats
    sees: tuple[tuple[str, str], ...] = ()  # a role, and the role or team as which it appears
    at_night: str = ""
    learnt_as: str = ""  # the role that it passes for at night

    def count_for(self, players: int) -> int:
        return next((count for least, count in reversed(self.counts) if least <= players), 0)


class RoleDeck(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    """Wherever it refers to a role or a team, that is spelt as in its own entry."""

    title: str
    players: tuple[int, int]
    teams: tuple[Team, ...]
    roles: tuple[Role, ...]
    text: str = ""
    icon: str = "masks-theater"
    credit: str = ""
    rules: tuple[str, ...] = ()
    vote: str = OPEN
    reveal: bool = True  # those who are out show their role
    words: tuple[tuple[str, tuple[tuple[str, str], ...]], ...] = ()  # any of its words, by language

    @property
    def sizes(self) -> range:
        return range(self.players[0], self.players[1] + 1)

    @property
    def has_nights(self) -> bool:
        return any(role.at_night for role in self.roles)

    def role(self, name: str) -> Role:
        return next(role for role in self.roles if role.name == name)

    def counts(self, players: int) -> dict[Role, int]:
        """The roles that are dealt to so many."""
        rest = players - sum(role.count_for(players) for role in self.roles)
        counts = {role: role.count_for(players) if role.counts else rest for role in self.roles}
        return {role: count for role, count in counts.items() if count > 0}

    def winners(self, teams_left: list[str]) -> tuple[str, ...]:
        """Given the team of each player who is still in. The last team standing needs no rule."""

        def has_won(team: Team) -> bool:
            size = teams_left.count(team.name)
            alone = bool(team.wins_without) and set(team.wins_without).isdisjoint(teams_left)
            return size > 0 and (
                alone or size == len(teams_left) or (team.wins_at_half and 2 * size >= len(teams_left))
            )

        return tuple(team.name for team in self.teams if has_won(team))

    def said(self, words: str) -> Quote:
        return Quote(words, "deck", dict(self.words).get(key_of(words), ()))
