"""Characters, and the five kinds of effect that their abilities are made of."""

from msgspec.structs import replace

from firmware.ghost_letters import knowledge
from firmware.ghost_letters import state as s
from firmware.ghost_letters.state import Case, Character
from firmware.packs import Effect, field_fault
from firmware.prompts import Choice, ChooseOne, ChooseSeveral, Page, Prompt, Read, View, seat_choices
from firmware.protocol import Answer, Move, Refusal, put

GENERAL = Effect("question", "Private question", "A question for the Ghost, as the card says.", on="anything", amount=3)
_TARGETS = {
    "question": (*s.ROWS, "clues", "hints", "seats", "anything"),
    "test": s.ROWS,
    "strike": s.ROWS,
    "radio": ("now", "last"),
    "swap": ("",),
}


def effect_fault(effect: Effect) -> str:
    if not 0 < len(effect.name) <= 20 or not effect.text:
        return "an ability needs a name of up to 20 letters and a text"
    if not 1 <= effect.amount <= (5 if effect.do == "swap" else 3):
        return "amount must be 1 to 3, or up to 5 for swap"
    return (
        field_fault(effect, "do", _TARGETS)
        or field_fault(effect, "on", _TARGETS[effect.do])
        or field_fault(effect, "who", ("", "all"))
    )


def cast(case: Case, *, from_pack: bool) -> tuple[Character | None, ...]:
    order = iter(case.deal["characters"])
    seated: list[Character | None] = []
    for seat in case.setup.seats:
        if seat == case.ghost:
            seated.append(None)
        elif from_pack:
            card = case.setup.pack.card("character", next(order))
            sides = card.effects or (GENERAL,)
            seated.append(Character(card.name, card.icon, sides, None if len(sides) > 1 else sides[0]))
        else:
            seated.append(Character("Own card", "id-card", (GENERAL,), GENERAL))
    return tuple(seated)


def _held(case: Case, seat: int) -> Character:
    held = case.characters[seat - 1]
    assert held is not None
    return held


def _ability(case: Case, seat: int) -> Effect:
    ability = _held(case, seat).ability
    assert ability is not None
    return ability


def _update(case: Case, seat: int, **changes: object) -> Case:
    return replace(case, characters=put(case.characters, seat - 1, replace(_held(case, seat), **changes)))


def side_prompt(case: Case, seat: int) -> Prompt:
    held = _held(case, seat)
    sides = tuple(Choice(str(n), side.name, held.icon, side.text) for n, side in enumerate(held.sides))
    pick = ChooseOne("side", held.name, choices=sides)
    return Read("side", f"Seat {seat} is the {held.name}.", label="pick a side", then=pick)


def pick_side(case: Case, seat: int, side: int) -> Case:
    return _update(case, seat, ability=_held(case, seat).sides[side])


def prompts(case: Case, viewer: int) -> tuple[Prompt, ...]:
    held = case.characters[viewer - 1] if viewer and case.characters else None
    if held is None or held.ability is None or held.used:
        return ()
    ability, then = held.ability, None
    if ability.do == "test":
        choices = knowledge.clue_choices(case, s.ROWS.index(ability.on))
        then = ChooseSeveral("ability", f"Tick up to {ability.amount}", choices=choices, most=ability.amount)
    page = Page(ability.name, (ability.text,))
    return (Read("ability", "", label="Use my ability", pages=(page,), then=then),)


def use(case: Case, talk: s.Talk, seat: int, values: tuple[str, ...]) -> Case:
    ability = _ability(case, seat)
    case = replace(_update(case, seat, used=True), news=(f"Seat {seat} uses {ability.name}.",))
    match ability.do:
        case "question":
            return replace(case, phase=s.Question(seat, talk))
        case "test":
            if not values:
                raise Refusal("Tick at least one clue.")
            hit = str(case.true_clues[s.ROWS.index(ability.on)]) in values
            tested = f"{ability.on.title()} {', '.join(sorted(values))}:"
            return _tell(case, talk, seat, (tested, "the true clue is here." if hit else "nothing true here."))
        case "strike":
            row = s.ROWS.index(ability.on)
            order = [n for n in case.deal[ability.on] if (row, n) not in case.struck]
            false = [position for position in order if position != case.true_clues[row]][: ability.amount]
            news = [f"{case.clue(row, position)} is false." for position in false] or ["No false clue is left."]
            struck = case.struck + tuple((row, position) for position in false)
            return replace(case, struck=struck, news=(*case.news, *news), revealed="A clue has been ruled out.")
        case "radio":
            speakers = (seat, *talk.speakers) if ability.on == "now" else (*talk.speakers, seat)
            return replace(case, phase=s.Talk(speakers))
        case _:
            who = "Everyone" if ability.who == "all" else f"Seat {seat}"
            return replace(case, news=(*case.news, f"{who} may swap up to {ability.amount} cards with the deck."))


def _tell(case: Case, talk: s.Talk, asker: int, answer: tuple[str, ...]) -> Case:
    case = replace(case, revealed="The answer has been given.")
    if _ability(case, asker).who == "all":
        return replace(case, phase=talk, news=(*case.news, " ".join(answer)))
    return replace(_update(case, asker, answer=answer), phase=s.Reply(asker, talk))


def _pointable(case: Case, on: str) -> tuple[Choice, ...]:
    things: list[Choice] = []
    for row, name in enumerate(s.ROWS):
        if on in (name, "clues", "anything"):
            for position, card in enumerate(case.grid[row], 1):
                things.append(Choice(f"{name}-{position}", case.clue(row, position), card.icon))
    if on in ("hints", "anything"):
        things += [
            Choice(f"hint-{n}", knowledge.hint_name(n, card), card.icon) for n, card in enumerate(case.hints(), 1)
        ]
    if on in ("seats", "anything"):
        things += [replace(choice, key=f"seat-{choice.key}") for choice in seat_choices(case.living)]
    return tuple(things)


def apply(case: Case, move: Move) -> Case:
    match case.phase, move:
        case s.Question(asker, talk), Answer(values=values):
            labels = {thing.key: thing.label for thing in _pointable(case, _ability(case, asker).on)}
            pointed = labels[values[0]] if len(values) == 1 else ", ".join(sorted(values)).title().replace("-", " ")
            return _tell(case, talk, asker, ("The Ghost points at", pointed) if values else ("The Ghost declines.",))
        case s.Reply(_, talk), Answer():
            return replace(case, phase=talk)
    raise AssertionError("a move that no prompt asks for")


def view(case: Case, viewer: int) -> View:
    assert isinstance(case.phase, s.Question | s.Reply)
    asker = case.phase.asker
    ability = _ability(case, asker)
    if isinstance(case.phase, s.Reply):
        page = knowledge.answer_page(case, asker)
        read = Read("look", "See your answer.", secret=True, pages=(page,)) if viewer == asker else None
        help = "Only the asker sees the answer, and may lie about it."
        return View(ability.name, ("An answer has come.",), read, waiting=(asker,), help=help)
    ask = None
    if viewer == case.ghost:
        choices = _pointable(case, ability.on)
        point = ChooseSeveral(
            "answer", f"Up to {ability.amount}, or none", secret=True, choices=choices, most=ability.amount
        )
        ask = Read(
            "answer",
            "Answer a question.",
            secret=True,
            pages=(Page(f"Seat {asker} asks", (ability.text,)),),
            then=point,
        )
    help = "The Ghost answers by pointing, or declines."
    return View(ability.name, (ability.text,), ask, waiting=(case.ghost,), help=help)
