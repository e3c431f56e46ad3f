"""From the deal to the first hint: roles, characters, the grid and the open-eyed night."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from msgspec.structs import replace

from firmware.api.game import Deal, Setup
from firmware.api.moves import TABLE, Answer, Move, Refusal, Tap
from firmware.api.packs import UNREAD, Card
from firmware.api.prompts import (
    ON_THE_BOX,
    YES,
    Choice,
    ChooseOne,
    Prompt,
    Read,
    TapCard,
    View,
    seat_choices,
    tap_a_clue,
)
from firmware.api.text import BLANK, Varied, msg, who
from firmware.games.ghost_letters import abilities, knowledge
from firmware.games.ghost_letters import roles as r
from firmware.games.ghost_letters import state as s
from firmware.games.ghost_letters.state import Case
from firmware.kit.piles import put, shuffled

_DEAD_TAG = Read("unread-card", msg("Go on without its tag?"), msg("Card will not read"), ok=YES)
_LAID = Read("reading-order", label=msg("The grid is laid already"))
_IN_USE = {
    "posted": msg("That card is already posted."),
    "grid": msg("That card is already on the grid."),
    "hint": msg("That card is already a hint."),
}
_DRAW = msg("All draw 5. Hands stay secret.")
_PICK = (msg("Pick the Reason"), msg("Pick the Place"), msg("Pick the Means"))


def shuffle(setup: Setup, rng: Random) -> Deal:
    return {
        "roles": r.deal_roles(setup, rng),
        "characters": shuffled([card.id for card in setup.pack.of_kind("character")], rng),
        **{row: shuffled(range(1, 6), rng) for row in s.ROWS},  # the order in which abilities strike false clues
    }


def start(setup: Setup, deal: Deal) -> Case:
    case = Case(setup, deal, s.PickDealing(), picks=((),) * setup.players)
    if case.has("coop") or case.has("classic"):
        return replace(case, phase=s.PickGhost())
    owned = Counter(r.counts_as(card.role, setup) for card in setup.pack.of_kind("role"))
    if setup.untagged or Counter(r.role_cards(setup)) - owned:
        return _seat(case, deal["roles"])
    return case


def refuse_if_used(case: Case, card: Card) -> None:
    if place := s.cards_in_play(case).get(card.key):
        raise Refusal(_IN_USE[place])


def apply(case: Case, move: Move) -> Case:
    match case.phase, move:
        case s.PickGhost(), Answer(values=(ghost,)):
            return _seat(case, tuple(r.GHOST if n == int(ghost) else r.DETECTIVE for n in case.setup.seats))
        case s.PickDealing(), Answer(values=("tap",)):
            return replace(case, phase=s.TapRoles())
        case s.PickDealing() | s.TapRoles(), Answer():
            return _seat(case, case.deal["roles"])
        case s.TapRoles(cards), Tap(card):
            return _tap_role(case, cards, card)
        case s.PickCast(), Answer(values=(cast,)):
            return _cast(case, from_pack=cast == "pack")
        case s.PickSides(), Answer(seat, _, (side,)):
            return _after_sides(abilities.pick_side(case, seat, int(side)))
        case s.LayGrid(), Answer(ask="grid"):
            return _nightfall(replace(case, grid=((UNREAD,) * case.row_length,) * 3))
        case s.LayGrid(), Answer(ask="reading-order"):
            return replace(case, phase=s.LayGrid(in_order=True))
        case s.LayGrid(None, in_order), _:
            return _draw(case, move.card if isinstance(move, Tap) else UNREAD, in_order)
        case s.LayGrid(Card() as drawn), Answer(values=(row,)):
            return _lay(case, drawn, s.ROWS.index(row), False)
        case s.Night(), Answer(seat, _, values):
            return _night(replace(case, picks=put(case.picks, seat - 1, tuple(map(int, values)))))
        case s.Dawn(waiting), Answer(seat):
            return _dawn(case, [other for other in waiting if other != seat])
        case s.FirstHint(), Tap(card):
            refuse_if_used(case, card)
            return _first_hint(case, card)
        case s.FirstHint(), Answer(_, ask, values):
            return _first_hint(case, UNREAD if ask == _DEAD_TAG.id or values == ("yes",) else None)
    raise AssertionError("a move that no prompt asks for")


def without(case: Case, seat: int) -> Case:
    """Whatever was waiting for a seat that has just gone goes on."""
    match case.phase:
        case s.PickSides():
            return _after_sides(case)
        case s.Night():
            return _night(case)
        case s.Dawn(waiting):
            return _dawn(case, waiting)
    return case


def _first_hint(case: Case, card: Card | None) -> Case:
    news = [msg("First hint: {card}", card=card.title)] if card and card.id else []
    news += [msg("Ghost: draw another card.")] if card else []
    news.append(msg("Say nothing of your letter until the talk."))
    return replace(case, first_hint=card, phase=s.Letters(), news=tuple(news))


def _nightfall(case: Case) -> Case:
    if not case.has("classic"):
        return replace(case, phase=s.Night())
    return replace(case, phase=s.Telling(()) if case.has("coop") else s.Dusk())


def _night(case: Case) -> Case:
    """Chance picks for anyone who has left, so that the night ends alike whether or not that was the Murderer."""
    if not all(case.picks[seat - 1] for seat in case.present):
        return case
    chance = tuple(next(n for n in reversed(case.deal[row]) if n <= case.row_length) for row in s.ROWS)
    return _daybreak(replace(case, picks=tuple(picks or chance for picks in case.picks)))


def _dawn(case: Case, waiting: Iterable[int]) -> Case:
    rest = tuple(seat for seat in waiting if seat not in case.gone)
    return replace(case, phase=s.Dawn(rest) if rest else s.FirstHint())


def _tap_role(case: Case, cards: tuple[Card, ...], card: Card) -> Case:
    if any(card.key == tapped.key for tapped in cards):
        raise Refusal(msg("That card is already tapped."))
    cards += (card,)
    if len(cards) < case.setup.players:
        return replace(case, phase=s.TapRoles(cards))
    roles = tuple(r.counts_as(tapped.role, case.setup) for tapped in cards)
    if r.is_right_set(roles, case.setup):
        return _seat(case, roles)
    news = (msg("Those are the wrong role cards. Check the set, then deal again."),)
    return replace(case, phase=s.TapRoles(), news=news, revealed=msg("The set has been checked."))


def _seat(case: Case, roles: tuple[str, ...]) -> Case:
    news = msg("{seat} is the Ghost.", seat=who(roles.index(r.GHOST) + 1))
    case = replace(case, roles=roles, phase=s.LayGrid(in_order=case.has("classic")), news=(news,))
    if not (case.has("coop") or case.has("classic")):
        case = replace(case, revealed=msg("The roles are dealt."))
    if not case.has("characters"):
        return case
    if len(case.deal["characters"]) >= len(case.living):
        return replace(case, phase=s.PickCast())
    return _cast(case, from_pack=False)


def _cast(case: Case, *, from_pack: bool) -> Case:
    return _after_sides(replace(case, characters=abilities.cast(case, from_pack=from_pack)))


def _after_sides(case: Case) -> Case:
    return replace(case, phase=s.PickSides() if _undecided(case) else s.LayGrid(in_order=case.has("classic")))


def _undecided(case: Case) -> tuple[int, ...]:
    return tuple(seat for seat in case.present if (held := case.characters[seat - 1]) and not held.ability)


def _open_rows(case: Case) -> list[int]:
    return [row for row in range(3) if len(case.grid[row]) < case.row_length]


def _draw(case: Case, card: Card, in_order: bool) -> Case:
    refuse_if_used(case, card)
    rows = _open_rows(case)
    return _lay(case, card, rows[0], in_order) if in_order or len(rows) == 1 else replace(case, phase=s.LayGrid(card))


def _lay(case: Case, card: Card, row: int, in_order: bool) -> Case:
    case = replace(case, grid=put(case.grid, row, (*case.grid[row], card)))
    return replace(case, phase=s.LayGrid(None, in_order)) if _open_rows(case) else _nightfall(case)


def _daybreak(case: Case) -> Case:
    """If any hidden role has the clues to learn, everyone must look, or the lookers would stand out."""
    case = replace(case, revealed=msg("The true clues are set."))
    if case.has("coop"):
        return replace(case, phase=s.FirstHint())
    everyone = r.ACCOMPLICE in r.role_cards(case.setup)
    return _dawn(case, case.setup.seats if everyone else (case.ghost,))


def pick_clues(case: Case, ask: str, *, secret: bool) -> Prompt:
    """One clue from each row, as a single answer."""
    prompt: Prompt | None = None
    for row in (2, 1, 0):
        choices = knowledge.clue_choices(case, row, then=prompt)
        prompt = ChooseOne(ask, _PICK[row], secret=secret, choices=choices)
    assert prompt is not None
    return prompt


def view(case: Case, viewer: int) -> View:
    table = viewer == TABLE
    match case.phase:
        case s.PickGhost():
            ghost: Prompt = ChooseOne("ghost", msg("Who is the Ghost?"), choices=seat_choices(case.setup.seats))
            if not case.has("coop"):
                cards = knowledge.role_set(case.setup)
                deal = replace(cards, title=msg("Deal, face down"))
                ghost = Read("ghost", pages=(deal,), ok=msg("dealt"), then=ghost)
            help = msg("The Ghost knows the true clues and may only hint with cards. Everyone else works them out.")
            return View(msg("The Ghost"), (ON_THE_BOX,), ghost if table else None, help=help)
        case s.PickDealing():
            ways = (Choice("deal", msg("The box deals"), "shuffle"), Choice("tap", msg("Tap role cards"), "id-card"))
            dealing = ChooseOne("deal", msg("How do you get roles?"), choices=ways)
            help = msg("One of you will be the Ghost and one the Murderer. Only the Ghost is known to all.")
            return View(msg("Roles"), (ON_THE_BOX,), dealing if table else None, help=help)
        case s.TapRoles(cards):
            seat = len(cards) + 1
            return View(
                msg("Roles"),
                (msg("{seat}: tap your role card, face down.", seat=who(seat)),),
                tap=TapCard("role-card", "role", msg("That is not a role card.")),
                waiting=(seat,),
                pages=(knowledge.role_set(case.setup),),
                actions=(Read("deal", msg("Let the box deal instead?"), msg("The box deals"), ok=YES),)
                if table
                else (),
                help=msg("Deal the role cards face down. Every tap looks and sounds alike."),
            )
        case s.PickCast():
            casts = (Choice("pack", msg("The box deals"), "shuffle"), Choice("own", msg("Our own cards"), "id-card"))
            cast = ChooseOne("cast", msg("Which characters?"), choices=casts)
            help = msg("Each player but the Ghost gets a character with an ability to use once.")
            return View(msg("Characters"), (ON_THE_BOX,), cast if table else None, help=help)
        case s.PickSides():
            waiting = _undecided(case)
            side = abilities.side_prompt(case, viewer) if viewer in waiting else None
            help = msg("Your character has two sides. Pick the ability that you want; everyone may know it.")
            return View(msg("Characters"), (msg("Pick your sides."),), side, waiting=waiting, help=help)
        case s.LayGrid(drawn, in_order):
            return _grid_view(case, viewer, drawn, in_order)
        case s.Night():
            waiting = tuple(seat for seat in case.present if not case.picks[seat - 1])
            picks = None
            if viewer in waiting:
                pages = knowledge.role_pages(case, viewer)
                then = pick_clues(case, "pick", secret=True)
                picks = Read("pick", msg("See your role, then pick three clues."), secret=True, pages=pages, then=then)
            decider = r.ROLES[r.GHOST if case.has("coop") else r.MURDERER].name
            help = msg(
                "Everyone picks, so nobody stands out. The {role}'s picks are true; the rest are hunches.", role=decider
            )
            return View(msg("Night"), (msg("Everyone picks clues."),), picks, waiting=waiting, help=help)
        case s.Dawn(waiting):
            look = None
            if viewer in waiting:
                look = Read("look", msg("See what you know."), secret=True, pages=knowledge.clue_pages(case, viewer))
            help = msg("Some roles now learn the true clues. You can peek again at any time.")
            return View(msg("Dawn"), (msg("The clues are set."),), look, waiting=waiting, help=help)
        case _:
            return _first_hint_view(case, viewer)


def _grid_view(case: Case, viewer: int, drawn: Card | None, in_order: bool) -> View:
    help = msg("Lay clue cards in three rows: why, where and how it happened. Tell a little story for each.")
    if case.setup.untagged:
        lines = (msg("From the Ghost on, lay {count} clues in each row.", count=case.row_length),)
        done = Read("grid", ok=msg("all laid")) if viewer == TABLE else None
        return View(msg("The grid"), lines, done, help=help)
    laid = sum(map(len, case.grid))
    seat = case.round_the_table(case.ghost)[laid % len(case.present)]
    title = msg("Grid {number} of {all}", number=laid + 1, all=3 * case.row_length)
    rows = _open_rows(case)
    if in_order:
        place = s.place(rows[0], len(case.grid[rows[0]]) + 1)
        how = msg("Lay 3 rows of {count}. Tap them as you read.", count=case.row_length) if not laid else BLANK
        steps = tuple(filter(None, (how, msg("Next: {place}", place=place))))
        return View(title, steps, tap=tap_a_clue("clue"), actions=(_DEAD_TAG,) * (viewer == TABLE), help=help)
    if drawn is None:
        first = (_LAID,) if viewer == TABLE and not laid else ()
        line = msg("{seat}: draw a clue and tap it.", seat=who(seat))
        if len(rows) == 1:
            line = msg("{seat}: draw a clue for {row} and tap it.", seat=who(seat), row=s.ROW_NAMES[rows[0]])
        return View(
            title,
            (line, *(Varied(msg("Laid already? See the menu."), BLANK),) * len(first)),
            tap=tap_a_clue("clue"),
            waiting=(seat,),
            actions=(*first, _DEAD_TAG) if viewer in (TABLE, seat) else (),
            help=help,
        )
    choices = tuple(
        Choice(
            s.ROWS[row],
            s.ROW_NAMES[row],
            s.ROW_ICONS[row],
            barred=BLANK if row in rows else msg("That row is full."),
        )
        for row in range(3)
    )
    ask = ChooseOne("row", drawn.title, say=msg("Which row for {card}?", card=drawn.title), choices=choices)
    return View(
        title,
        (msg("{seat} lays {card}.", seat=who(seat), card=drawn.title),),
        ask if viewer in (TABLE, seat) else None,
        no_tap=msg("Pick a row first."),
        waiting=(seat,),
        help=help,
    )


def _first_hint_view(case: Case, viewer: int) -> View:
    help = msg("The Ghost may show a card that recalls a true clue. From now on the Ghost is silent.")
    acts = viewer in (TABLE, case.ghost)
    base = View(msg("First hint"), waiting=(case.ghost,), help=help)
    if case.setup.untagged:
        choices = (Choice("yes", msg("Shows a card"), "eye"), Choice("no", msg("No hint"), "eye-slash"))
        ask = ChooseOne("first-hint", msg("All draw 5, unseen. Ghost:"), choices=choices)
        return replace(base, lines=(_DRAW, msg("The Ghost may show a card.")), ask=ask if acts else None)
    return replace(
        base,
        lines=(
            _DRAW,
            Varied(
                msg("Ghost: tap one to show it, if you like."),
                msg("Ghost: tap one on the box to show it, if you like."),
            ),
        ),
        ask=Read("first-hint", ok=msg("no hint")) if acts else None,
        tap=tap_a_clue("first-hint"),
        actions=(_DEAD_TAG,) if acts else (),
    )
