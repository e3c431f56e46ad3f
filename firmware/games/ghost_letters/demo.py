"""Demo players, and the pretend cardboard in their hands. They match cards by the themes in `symbols`."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from firmware.api.game import Chair
from firmware.api.moves import TABLE, Answer, Move, Tap, answer_to
from firmware.api.packs import Card
from firmware.api.prompts import ChooseOne, ChooseSeveral, Prompt, Read, offered
from firmware.games.ghost_letters import roles as r
from firmware.games.ghost_letters import state as s
from firmware.games.ghost_letters.knowledge import Known
from firmware.games.ghost_letters.state import Case
from firmware.kit.whim import any_answer, pile

_CULPRITS = (r.MURDERER, r.ACCOMPLICE)


def hand(case: Case, seat: int, seed: int) -> tuple[Card, ...]:
    if case.setup.untagged:
        return ()
    if isinstance(case.phase, s.TapRoles):
        roles = r.deal_roles(case.setup, Random(seed))
        cards = [
            card for card in case.setup.pack.of_kind("role") if r.counts_as(card.role, case.setup) == roles[seat - 1]
        ]
        return tuple(cards[roles[: seat - 1].count(roles[seat - 1]) :][:1])
    if isinstance(case.phase, s.Hints) and seat == case.ghost:
        return tuple(card for card in s.cards_of(case.phase.round, shown=False) if card.id)
    own = pile(case.setup, seat, seed)
    used = s.cards_in_play(case)
    size = 1 if isinstance(case.phase, s.LayGrid) else s.HAND if case.true_clues else 0
    if isinstance(case.phase, s.Letters):
        ids = {card.id for card in own}
        size -= sum(letter.seat == seat or letter.card.id in ids for letter in case.phase.posted)
    return tuple(card for card in own if card.id not in used)[:size]


def _likeness(card: Card, others: Iterable[Card]) -> int:
    return sum(theme in other.symbols for other in others for theme in card.symbols)


def _true_cards(known: Known) -> list[Card]:
    return [known.grid[row][position - 1] for row, position in enumerate(known.clues)]


def decide(chair: Chair, rng: Random) -> Move | None:
    view, seat, known = chair.view, chair.seat, chair.view.known
    if seat == TABLE:
        if view.ask is None or view.waiting:
            return None
        if known.phase == "PickVoting":
            return answer_to(view.ask, TABLE, "ballots")
        return any_answer(TABLE, view.ask, rng)
    if known.phase == "Letters":
        return _post(chair, known, rng)
    for action in view.actions:
        if action.id == "ability" and rng.random() < 0.15:
            assert isinstance(action, Read)
            return Answer(seat, "ability", ("1",) if action.then else ())
    if view.tap and seat in view.waiting and chair.hand and known.phase != "Hints":
        best = max(chair.hand, key=lambda card: _likeness(card, _true_cards(known)))
        if view.ask is None or _likeness(best, _true_cards(known)):
            return Tap(best)
    if view.ask is None:
        return None
    values = _answer(chair, view.ask, known, rng)
    return any_answer(seat, view.ask, rng) if values is None else answer_to(view.ask, seat, *values)


def _post(chair: Chair, known: Known, rng: Random) -> Move | None:
    view = chair.view
    if view.tap is None:
        return answer_to(view.ask, chair.seat) if view.ask and chair.has_panel else None
    if len(chair.hand) <= s.HAND - r.letters_each(known.players) or known.signer not in (None, chair.seat):
        return None
    if view.ask and chair.has_panel:
        return answer_to(view.ask, chair.seat)
    if known.clues:
        sign = -1 if known.role in _CULPRITS else 1
        return Tap(max(chair.hand, key=lambda card: sign * _likeness(card, _true_cards(known))))
    grid = [card for row in known.grid for card in row]
    return Tap(max(chair.hand, key=lambda card: min(2, _likeness(card, grid)) + rng.random()))


def _answer(chair: Chair, ask: Prompt, known: Known, rng: Random) -> tuple[str, ...] | None:
    match known.phase, ask:
        case "Hints", ChooseSeveral():
            return tuple(c.id for c in chair.hand if _likeness(c, _true_cards(known)) or rng.random() < 0.03)
        case "Vote", ChooseOne() if known.stage == s.ARREST:
            return (_accuse(ask, known, rng),)
        case "Vote", ChooseOne():
            return (_best_clue(known, s.ROWS.index(known.stage), rng),)
        case "NameClues", _:
            return tuple(_best_clue(known, row, rng, honest=True) for row in range(3))
    return None


def _best_clue(known: Known, row: int, rng: Random, *, honest: bool = False) -> str:
    def appeal(position: int) -> float:
        score = _likeness(known.grid[row][position - 1], known.hints) + rng.uniform(0, 1.5)
        if known.clues and known.clues[row] == position:
            score += -2 if known.role in _CULPRITS else 9
        if known.role == r.BLACKMAILER and not honest:
            score = -score
        return -99 if (row, position) in known.struck else score

    return str(max(range(1, len(known.grid[row]) + 1), key=appeal))


def _accuse(ask: ChooseOne, known: Known, rng: Random) -> str:
    """Suspect whoever voted against the table, unless one knows better."""
    suspicion: Counter[int] = Counter()
    for ballot in known.ballots:
        for voter, vote in ballot.votes:
            suspicion[voter] += ballot.stage != s.ARREST and vote != ballot.outcome
    for seat, _ in known.others:
        suspicion[seat] += 9 if known.role == r.WITNESS else -9
    return max(offered(ask), key=lambda choice: suspicion[int(choice.key)] + rng.uniform(0, 2)).key
