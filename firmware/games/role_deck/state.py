"""The state of a game with a role deck: one small type for each phase."""

from msgspec import Struct

from firmware.api.game import Setup
from firmware.api.packs import Card
from firmware.api.role_decks import LEARN_ROLE, LEARN_TEAM, Role, RoleDeck
from firmware.api.text import BLANK, Text, msg, who

Picks = tuple[tuple[int, int], ...]  # a seat, and the seat that it points at
AYE, NAY = 1, 0


class Tapping(Struct, frozen=True):
    cards: tuple[Card, ...] = ()


class Looking(Struct, frozen=True):
    seen: tuple[int, ...] = ()


class Night(Struct, frozen=True):
    picks: Picks = ()
    seen: tuple[int, ...] = ()  # those who have read what they learn
    out: tuple[int, ...] = ()


class Talk(Struct, frozen=True):
    pass


class Vote(Struct, frozen=True):
    voters: tuple[int, ...]  # none, if it was by hand
    yes_or_no: bool = False
    votes: Picks = ()  # for a seat, or AYE or NAY
    out: tuple[int, ...] = ()


class Dusk(Struct, frozen=True):
    pass


class RolesShown(Struct, frozen=True):
    pass


class Over(Struct, frozen=True):
    teams: tuple[str, ...]
    last_out: tuple[int, ...] = ()  # whose going has ended it


Phase = Tapping | Looking | Night | Talk | Vote | Dusk | RolesShown | Over


class GameState(Struct, frozen=True):
    deck: RoleDeck
    setup: Setup
    shuffled: tuple[str, ...]  # the roles, if the box deals
    phase: Phase
    roles: tuple[Role, ...] = ()
    ballots_that_stay: tuple[int, ...] = ()  # of a saved game: seats that left in a vote that was then counted
    past: tuple[Night | Vote, ...] = ()
    out: tuple[int, ...] = ()  # in the order in which they went
    gone: tuple[int, ...] = ()
    news: tuple[Text, ...] = ()
    revealed: Text = BLANK

    @property
    def living(self) -> tuple[int, ...]:
        return tuple(seat for seat in self.setup.seats if seat not in self.out and seat not in self.gone)

    @property
    def nights(self) -> tuple[Night, ...]:
        """Tonight too."""
        return tuple(step for step in (*self.past, self.phase) if isinstance(step, Night))

    @property
    def someone_learns(self) -> bool:
        """By the deal, which all know, and not by who is left."""
        return any(role.at_night in (LEARN_TEAM, LEARN_ROLE) for role in self.roles)

    @property
    def waiting(self) -> tuple[int, ...]:
        match self.phase:
            case Tapping(cards):
                return (len(cards) + 1,)
            case Looking(seen):
                return tuple(seat for seat in self.living if seat not in seen)
            case Night(picks, seen):
                return tuple(seat for seat in self.living if seat not in (seen if self.someone_learns else dict(picks)))
            case Vote(voters, _, votes):
                return tuple(seat for seat in self.living if seat in voters and seat not in dict(votes))
        return ()

    def role(self, seat: int) -> Role:
        return self.roles[seat - 1]


def is_out(state: GameState, seat: int) -> Text:
    if not state.deck.reveal:
        return msg("{seat} is out.", seat=who(seat))
    return msg("{seat} is out. Role: {role}.", seat=who(seat), role=state.deck.said(state.role(seat).name))
