"""The state of a game with a role deck, and its moves."""

from collections import Counter
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from firmware.api.decks import LEARN_ROLE, LEARN_TEAM, PROTECT, REMOVE, Role, RoleDeck
from firmware.api.game import Deal, Setup
from firmware.api.moves import Answer, Move, Refusal, Tap
from firmware.api.packs import Card
from firmware.api.text import BLANK, Text, msg, who
from firmware.games.role_deck.cards import role_on
from firmware.kit.ballots import winner
from firmware.kit.leaving import LEAVING, has_left
from firmware.kit.piles import shuffled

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


class Unmasked(Struct, frozen=True):
    pass


class Over(Struct, frozen=True):
    teams: tuple[str, ...]
    last_out: tuple[int, ...] = ()  # whose going has ended it


Phase = Tapping | Looking | Night | Talk | Vote | Dusk | Unmasked | Over


class Circle(Struct, frozen=True):
    deck: RoleDeck
    setup: Setup
    shuffled: tuple[str, ...]  # the roles, if the box deals
    phase: Phase
    roles: tuple[Role, ...] = ()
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


def _to_deal(deck: RoleDeck, players: int) -> list[str]:
    return [role.name for role, count in deck.counts(players).items() for _ in range(count)]


def shuffle(deck: RoleDeck, setup: Setup, rng: Random) -> Deal:
    return {"roles": shuffled(_to_deal(deck, setup.players), rng)}


def start(deck: RoleDeck, setup: Setup, deal: Deal) -> Circle:
    circle = Circle(deck, setup, deal["roles"], Tapping())
    if setup.untagged:
        return _seat(circle, circle.shuffled)
    if Counter(circle.shuffled) - Counter(role_on(deck, card) for card in setup.pack.cards):
        return replace(_seat(circle, circle.shuffled), news=(msg("Too few role cards have tags, so the box deals."),))
    return circle


def _seat(circle: Circle, names: tuple[str, ...]) -> Circle:
    roles, phase = tuple(map(circle.deck.role, names)), Night() if circle.deck.has_nights else Looking()
    return replace(circle, roles=roles, phase=phase, revealed=msg("The roles are dealt."))


def _tap(circle: Circle, cards: tuple[Card, ...], card: Card) -> Circle:
    if any(card.key == tapped.key for tapped in cards):
        raise Refusal(msg("That card is already tapped."))
    if len(cards := (*cards, card)) < circle.setup.players:
        return replace(circle, phase=Tapping(cards))
    names = tuple(role_on(circle.deck, tapped) for tapped in cards)
    if Counter(names) == Counter(circle.shuffled):
        return _seat(circle, names)
    news = (msg("Those are the wrong role cards. Check the set, then deal again."),)
    return replace(circle, phase=Tapping(), news=news, revealed=msg("The set has been checked."))


def _victims(circle: Circle, picks: Picks) -> tuple[int, ...]:
    """Each team removes one: whoever most of it chose, and among those the choice of its lowest seat."""
    picks = tuple((seat, at) for seat, at in sorted(picks) if {seat, at} <= set(circle.living))
    by_team: dict[str, Counter[int]] = {}
    for seat, at in picks:
        if circle.role(seat).at_night == REMOVE:
            by_team.setdefault(circle.role(seat).team, Counter())[at] += 1
    protected = {at for seat, at in picks if circle.role(seat).at_night == PROTECT}
    return tuple(sorted({votes.most_common(1)[0][0] for votes in by_team.values()} - protected))


def is_out(circle: Circle, seat: int) -> Text:
    if not circle.deck.reveal:
        return msg("{seat} is out.", seat=who(seat))
    return msg("{seat} is out. Role: {role}.", seat=who(seat), role=circle.deck.said(circle.role(seat).name))


def _judged(circle: Circle, last_out: tuple[int, ...] = ()) -> Circle:
    teams = circle.deck.winners([circle.role(seat).team for seat in circle.living])
    over = circle.deck.has_nights and (teams or not circle.living)
    return replace(circle, phase=Over(teams, last_out)) if over else circle


def _closed(circle: Circle, step: Night | Vote, then: Phase) -> Circle:
    revealed = msg("The night is over.") if isinstance(step, Night) else msg("The votes are counted.")
    circle = replace(circle, past=(*circle.past, step), out=circle.out + step.out, phase=then, revealed=revealed)
    return _judged(circle, step.out)


def _go_on(circle: Circle) -> Circle:
    """Once nobody is waited for."""
    match circle.phase:
        case _ if circle.waiting:
            return circle
        case Looking():
            return replace(circle, phase=Talk())
        case Night(picks) as night:
            return _closed(circle, replace(night, out=_victims(circle, picks)), Talk())
        case Vote() as vote if not circle.deck.has_nights:
            return _closed(circle, vote, Talk())
        case Vote(votes=votes) as vote:
            counted = [at for _, at in votes if at in circle.living]
            chosen = winner(counted, strict=False) if counted else None
            return _closed(circle, replace(vote, out=(chosen,) if chosen else ()), Dusk())
    return circle


def _call(circle: Circle, values: tuple[str, ...]) -> Circle:
    match values:
        case ("hands", seat):
            return _closed(circle, Vote((), out=() if seat == "nobody" else (int(seat),)), Dusk())
        case ("few", *seats):
            return replace(circle, phase=Vote(tuple(sorted(map(int, seats))), yes_or_no=True))
    return replace(circle, phase=Vote(circle.living, yes_or_no=values == ("all",)))


def _leave(circle: Circle, seat: int) -> Circle:
    """With nights, whoever leaves is out."""
    was_in = circle.deck.has_nights and seat in circle.living
    circle = replace(circle, gone=tuple(sorted((*circle.gone, seat))), news=(has_left(seat),))
    if was_in:
        circle = replace(circle, out=(*circle.out, seat), news=(is_out(circle, seat),), revealed=has_left(seat))
    return _go_on(_judged(circle))


def apply(circle: Circle, move: Move) -> Circle:
    circle = replace(circle, news=(), revealed=BLANK)
    match circle.phase, move:
        case Tapping(cards), Tap(card):
            return _tap(circle, cards, card)
        case Tapping(), _:
            return _seat(circle, circle.shuffled)
        case _, Answer(_, ask, (seat,)) if ask == LEAVING:
            return _leave(circle, int(seat))
        case _, Answer(ask="ending") | Answer(ask="call", values=("end",)):
            return replace(circle, phase=Unmasked(), revealed=msg("The roles are shown."))
        case _, Answer(ask="nightfall"):
            return replace(circle, phase=Night())
        case Night(picks) as night, Answer(seat, "pick", (at,)):
            told = msg("Something may have been learnt.") if circle.someone_learns else BLANK
            return _go_on(replace(circle, phase=replace(night, picks=(*picks, (seat, int(at)))), revealed=told))
        case (Looking() | Night()) as phase, Answer(seat):
            return _go_on(replace(circle, phase=replace(phase, seen=(*phase.seen, seat))))
        case Talk(), Answer(values=values):
            return _call(circle, values)
        case Vote(votes=votes) as vote, Answer(seat, _, (choice,)):
            return _go_on(replace(circle, phase=replace(vote, votes=tuple(sorted((*votes, (seat, int(choice))))))))
        case Unmasked(), Answer(values=(number,)):
            return replace(
                circle, phase=Over(tuple(t.name for n, t in enumerate(circle.deck.teams, 1) if n == int(number)))
            )
    raise AssertionError("a move that no prompt asks for")
