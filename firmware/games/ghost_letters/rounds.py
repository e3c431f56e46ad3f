"""A round: letters, hints, hands and talk."""

import itertools
from collections import Counter

from msgspec.structs import replace

from firmware.api.moves import TABLE, Answer, Move, Refusal, Tap
from firmware.api.packs import UNREAD, Card
from firmware.api.prompts import (
    YES,
    Choice,
    ChooseOne,
    ChooseSeveral,
    EnterNumber,
    Prompt,
    Read,
    View,
    seat_choices,
    tap_a_clue,
)
from firmware.api.text import Text, Varied, listed, msg, plural, run_on, who
from firmware.games.ghost_letters import abilities
from firmware.games.ghost_letters import state as s
from firmware.games.ghost_letters.opening import refuse_if_used
from firmware.games.ghost_letters.roles import letters_each, round_count
from firmware.games.ghost_letters.state import Case, Letter, Round


def letters_due(case: Case) -> int:
    return case.setup.players * letters_each(case.setup.players)


def _unsigned(case: Case, posted: tuple[Letter, ...]) -> Counter[int]:
    """How many letters each seat has not signed for."""
    quota = Counter(dict.fromkeys(case.setup.seats, letters_each(case.setup.players)))
    return quota - Counter(letter.seat for letter in posted if letter.seat)


def radio_candidates(case: Case, posted: tuple[Letter, ...]) -> tuple[int, ...]:
    """Who can have been first to post, the Ghost aside."""
    unsigned = _unsigned(case, posted)
    ghosts_letters = unsigned.pop(case.ghost, 0)
    candidates: set[int] = set()
    for letter in posted:
        if letter.seat is None:
            candidates.update(unsigned)
            if not ghosts_letters:
                break
            ghosts_letters -= 1
        elif letter.seat != case.ghost:
            candidates.add(letter.seat)
            break
    return tuple(sorted(candidates))


def apply(case: Case, move: Move) -> Case:
    match case.phase, move:
        case s.Letters(posted), Answer(seat, "signature"):
            return replace(case, phase=s.Letters(posted, seat))
        case s.Letters(posted, signer), Tap(card):
            refuse_if_used(case, card)
            return _post(case, (*posted, Letter(signer, card)))
        case s.Letters(posted, signer), Answer(seat, "letter"):
            return _post(case, (*posted, Letter(seat or signer, UNREAD)))
        case s.Letters(posted), Answer(ask="post"):
            return _post(case, posted + (Letter(None, UNREAD),) * (letters_due(case) - len(posted)))
        case s.AskRadio(posted), Answer(values=(radio,)):
            return replace(case, phase=s.AllIn(Round(int(radio), posted)))
        case s.AllIn(current), Answer():
            return replace(case, phase=s.Hints(current), revealed=msg("The Ghost has seen the letters."))
        case s.Hints(current, tapped), Tap(card):
            return replace(case, phase=s.Hints(current, _with_tapped(current, tapped, card)))
        case s.Hints(current, tapped), Answer(seat, _, values):
            if case.setup.untagged:
                return _show(case, current, (), int(values[0]))
            keys = tapped if seat == TABLE else values
            return _show(case, current, keys, sum(key.startswith("?") for key in keys))
        case s.Shown(), Answer():
            order = case.setup.clockwise_from(case.rounds[-1].radio)
            return replace(case, phase=s.Talk(tuple(seat for seat in order if seat != case.ghost)))
        case s.Talk(speakers), Answer(ask="radio-pass") if len(speakers) > 1:
            return replace(case, phase=s.Talk(speakers[1:]))
        case s.Talk() as talk, Answer(seat, "ability", values):
            return abilities.use(case, talk, seat, values)
        case s.Talk(), Answer():
            last = len(case.rounds) == round_count(case.setup)
            return replace(case, phase=s.PickVoting() if last else s.Letters())
    raise AssertionError("a move that no prompt asks for")


def _post(case: Case, posted: tuple[Letter, ...]) -> Case:
    if len(posted) < letters_due(case):
        return replace(case, phase=s.Letters(posted))
    candidates = radio_candidates(case, posted)
    if len(candidates) > 1:
        return replace(case, phase=s.AskRadio(posted, candidates))
    return replace(case, phase=s.AllIn(Round(candidates[0], posted)))


def _with_tapped(current: Round, tapped: tuple[str, ...], card: Card) -> tuple[str, ...]:
    if card.key in tapped:
        raise Refusal(msg("That card is already chosen."))
    if all(card.key != letter.card.key for letter in current.letters):
        raise Refusal(msg("That is not one of this round's letters."))
    return (*tapped, card.key)


def _show(case: Case, current: Round, ids: tuple[str, ...], unread_shown: int) -> Case:
    """Unread letters cannot be told apart. If only some are shown, none keeps a sender that might be wrong."""
    unread = [letter for letter in current.letters if not letter.card.id]
    certain = unread_shown in (0, len(unread))
    letters = []
    for letter in current.letters:
        if letter.card.id:
            letters.append(replace(letter, shown=letter.card.key in ids))
        else:
            letters.append(Letter(letter.seat if certain else None, letter.card, unread_shown > 0))
            unread_shown -= 1
    rounds = (*case.rounds, Round(current.radio, tuple(letters)))
    return replace(case, rounds=rounds, phase=s.Shown(), revealed=msg("The hints are shown."))


def _title(case: Case, step: Text, *, closed: bool = False) -> Text:
    number, rounds = len(case.rounds) + (not closed), round_count(case.setup)
    return Varied(
        msg("{step} · round {number}/{rounds}", step=step, number=number, rounds=rounds),
        spoken=msg("{step}, round {number} of {rounds}", step=step, number=number, rounds=rounds),
    )


def view(case: Case, viewer: int) -> View:
    table = viewer == TABLE
    match case.phase:
        case s.Letters() as letters:
            return _letters_view(case, viewer, letters)
        case s.AskRadio(_, candidates):
            ask = ChooseOne("radio", msg("Who posted first?"), choices=seat_choices(candidates))
            return View(
                _title(case, msg("Radio")),
                (msg("Who posted first? Tell the box."),),
                ask if table else None,
                no_tap=msg("All the letters are in."),
                help=msg("The first to post, the Ghost aside, takes the radio and will speak first."),
            )
        case s.AllIn(current):
            return View(
                _title(case, msg("All in")),
                (msg("{seat} has the radio.", seat=who(current.radio)), msg("Ghost: take the letters and mix them.")),
                Read("opening", ok=msg("open")) if viewer in (TABLE, case.ghost) else None,
                no_tap=msg("All the letters are in."),
                waiting=(case.ghost,),
                help=msg("The Ghost reads the letters in private, without knowing who sent which."),
            )
        case s.Hints() as hints:
            return _hints_view(case, viewer, hints)
        case s.Shown():
            shown = s.cards_of(case.rounds[-1], shown=True)
            names = listed(card.title for card in shown) if shown else msg("Nothing is shown")
            if case.setup.untagged:
                names = plural("{n} hint", "{n} hints", len(shown))
            return View(
                _title(case, msg("Hints"), closed=True),
                (msg("{hints}.", hints=names), msg("You may discard one. Draw back to 5.")),
                Read("reading", ok=msg("talk")) if table else None,
                help=msg("These letters reminded the Ghost of a true clue. What vanished tells you something too."),
            )
        case s.Talk(speakers):
            actions: tuple[Prompt, ...] = abilities.prompts(case, viewer)
            if table:
                actions += (Read("end-of-talk", msg("End the talk now?"), msg("Skip the talk"), ok=YES),)
            after = msg("Then {seat}.", seat=who(speakers[1])) if len(speakers) > 1 else msg("The last to speak.")
            return View(
                _title(case, msg("Talk"), closed=True),
                (msg("{seat} has the radio.", seat=who(speakers[0])), after),
                Read("radio-pass", ok=msg("pass it on")) if viewer in (TABLE, speakers[0]) else None,
                waiting=speakers[:1],
                actions=actions,
                timed=True,
                help=msg("Say what you sent and what you make of the hints. Culprits may lie."),
            )
    raise AssertionError("not a phase of a round")


def _letters_view(case: Case, viewer: int, letters: s.Letters) -> View:
    count = msg("{posted} of {due} are in.", posted=len(letters.posted), due=letters_due(case))
    owes = viewer in _unsigned(case, letters.posted)
    base = View(
        _title(case, msg("Letters")),
        help=msg("Post a card that resembles a clue you want to test. The Ghost will show those that fit."),
    )
    if case.setup.untagged:
        ask = Read("post", ok=msg("all are in")) if viewer == TABLE else None
        if owes:
            ask = Read("letter", ok=msg("I posted"), optional=True)
        return replace(base, lines=(msg("Post a card face down.") if ask else msg("Yours is in."), count), ask=ask)
    dead_tag = (Read("letter", msg("Post it without its tag?"), msg("Card will not read"), ok=YES),)
    base = replace(base, tap=tap_a_clue("letter"))
    if viewer == TABLE:
        two = case.setup.players == 2
        each = msg("Everyone: post two cards face down.") if two else msg("Everyone: post a card face down.")
        return replace(base, lines=(each, count), actions=dead_tag)
    if not owes:
        return replace(base, lines=(msg("Yours is in."), count), tap=None)
    if letters.signer == viewer:
        return replace(base, lines=(msg("Signed. Post your card now."), count), actions=dead_tag)
    sign = Read("signature", ok=msg("sign"), optional=True)
    how = Varied(msg("Press ok to sign, then post a card."), msg("Sign, then post a card."))
    return replace(base, lines=(how, count), ask=sign, actions=dead_tag)


def _hints_view(case: Case, viewer: int, hints: s.Hints) -> View:
    help: Text = msg("The Ghost shows the letters that recall a true clue, and lets the others vanish.")
    if case.has("hint-murderer"):
        help = run_on(help, msg("A hint may also allude to the Murderer's character."))
    base = View(_title(case, msg("Hints")), (msg("The Ghost is reading."),), waiting=(case.ghost,), help=help)
    if case.setup.untagged:
        count = EnterNumber("hints", msg("How many are shown?"), high=len(hints.round.letters))
        return replace(base, ask=count if viewer in (TABLE, case.ghost) else None)
    base = replace(base, tap=tap_a_clue("hint"))
    if viewer == TABLE:
        lines = (msg("Ghost: tap or tick the cards to show."), msg("{count} tapped.", count=len(hints.tapped)))
        return replace(base, lines=lines, ask=Read("hints", ok=msg("show them")) if hints.tapped else None)
    if viewer != case.ghost:
        return base
    cards, unread = s.cards_of(hints.round, shown=False), itertools.count(1)
    choices = tuple(Choice(card.key or f"?{next(unread)}", card.title, card.icon) for card in cards)
    ticks = ChooseSeveral(
        "hints",
        Varied(msg("Tap or tick the hints"), msg("Tick the hints, or tap them on the box")),
        secret=True,
        hidden=True,
        choices=choices,
        ticked=hints.tapped,
        done=msg("Show these"),
    )
    return replace(base, ask=ticks)
