"""Effects of cards, rooms and events. They read only what is public, so they can give nothing away."""

from functools import lru_cache

from msgspec.structs import replace

from firmware.api.packs import Card, Effect, field_fault
from firmware.api.prompts import Choice, ChooseOne
from firmware.api.text import BLANK, Capital, Quote, Text, msg, plural, who
from firmware.games.noises_at_night import house_changes
from firmware.games.noises_at_night.state import Choose, GameState, LaidCard, PendingEffect, Room, Turn, is_mystery
from firmware.kit.piles import put

_CHOICES = ("move", "turn", "discard", "move-character")
_ON_PLAY = {
    "play": msg("For each card"),
    "face-up": msg("For a face-up card"),
    "face-down": msg("For a face-down card"),
    "mystery": msg("For a face-up mystery object"),
    "both": msg("For both cards in one room"),
}
_WHO = {
    "": msg("you"),
    "others": msg("everyone else"),
    "all": msg("everyone"),
    "left": msg("the next player"),
    "poorest": msg("whoever has fewest points"),
    "richest": msg("whoever has most points"),
}
_PER = {
    "": BLANK,
    "card": msg("card"),
    "face-down": msg("face-down card"),
    "mystery": msg("face-up mystery object"),
    "character": msg("character"),
}
PASS = "pass"


def effect_fault(card: Card, effect: Effect) -> str:
    at_reading = card.kind == "event" and not effect.when
    places = (
        "anywhere",
        *(() if at_reading else ("",)),
        *(("mystery",) if effect.do in _CHOICES[:3] else ()),
    )
    uses_place = effect.do in _CHOICES or effect.per
    if not (-9 if effect.do == "points" else 1) <= effect.amount <= 9:
        return "amount must be 1 to 9, or down to -9 for points"
    if effect.do == "say" and not effect.text:
        return "say needs a text"
    return (
        field_fault(effect, "do", ("points", "draw", *_CHOICES, "say"))
        or field_fault(effect, "when", ("",) if card.kind == "clue" else ("", *_ON_PLAY))
        or field_fault(effect, "who", _WHO if effect.do in ("points", "draw") else ("",))
        or field_fault(effect, "per", _PER if effect.do == "points" else ("",))
        or field_fault(effect, "on", places if uses_place else ("",))
    )


def _deed(effect: Effect) -> Text:
    where = msg("in the house") if effect.on == "anywhere" else msg("in this room")
    thing = msg("a face-up mystery object") if effect.on == "mystery" else msg("a card {where}", where=where)
    whom, gain = _WHO[effect.who], house_changes.gain(effect.amount)
    match effect.do:
        case "points" if effect.per:
            return msg(
                "{gain} per {thing} {where} to {whom}", gain=gain, thing=_PER[effect.per], where=where, whom=whom
            )
        case "points":
            return msg("{gain} to {whom}", gain=gain, whom=whom)
        case "draw":
            return plural("{n} extra card for {whom}", "{n} extra cards for {whom}", effect.amount, whom=whom)
        case "move":
            return msg("you may move {thing}", thing=thing)
        case "turn":
            return msg("you may turn over {thing}", thing=thing)
        case "discard":
            return msg("you may discard {thing}", thing=thing)
        case "move-character":
            return msg("you may move a character {where}", where=where)
    return Quote(effect.text.rstrip("."))


@lru_cache(maxsize=64)
def describe(effect: Effect) -> Text:
    if effect.when:
        return msg("{when}: {deed}.", when=_ON_PLAY[effect.when], deed=_deed(effect))
    return msg("{deed}.", deed=Capital(_deed(effect)))


def after_play(state: GameState, turn: Turn, laid: LaidCard) -> tuple[PendingEffect, ...]:
    """The card's ability, then the room's effect, then the event's."""
    here = turn.rooms[-1]
    happened = {
        "play": True,
        "face-up": laid.face_up,
        "face-down": not laid.face_up,
        "mystery": laid.face_up and is_mystery(laid.card),
        "both": turn.rooms == (here, here),
    }
    room, event = state.rooms[here].card, state.round.event
    due = [(laid.card, effect) for effect in laid.card.effects if laid.face_up]
    due += [(room, effect) for effect in room.effects if happened[effect.when or "play"]]
    due += [(event, effect) for effect in event.effects if effect.when and happened[effect.when]] if event else []
    return tuple(PendingEffect(effect, source, turn.seat, here) for source, effect in due)


def on_reading(state: GameState) -> tuple[PendingEffect, ...]:
    """An event's effects that happen once. The first player stands for "you"."""
    event = state.round.event
    return tuple(PendingEffect(e, event, state.round.first, None) for e in event.effects if not e.when) if event else ()


def run(state: GameState, jobs: tuple[PendingEffect, ...], resume: Turn) -> GameState:
    """Apply jobs in order, up to the first that needs a choice."""
    for number, job in enumerate(jobs):
        effect, seats, card = job.effect, _whom(state, job), job.source.title
        if effect.do in _CHOICES:
            if _targets(state, job):
                return replace(state, phase=Choose(jobs[number:], resume))
        elif effect.do == "say":
            state = house_changes.tell(state, msg("{card}: {text}", card=card, text=Quote(effect.text)))
        elif effect.do == "draw":
            for seat in seats:
                state = replace(state, hands=put(state.hands, seat - 1, state.hands[seat - 1] + effect.amount))
            line = msg("{card}: {seats}, draw {count} more.", card=card, seats=who(*seats), count=effect.amount)
            state = house_changes.tell(state, line)
        elif amount := effect.amount * _times(state, job):
            for seat in seats:
                state = house_changes.add_points(state, seat, amount)
            line = msg("{card}: {gain} to {seats}.", card=card, gain=house_changes.gain(amount), seats=who(*seats))
            state = house_changes.tell(state, line)
    return replace(state, phase=resume)


def _whom(state: GameState, job: PendingEffect) -> tuple[int, ...]:
    order = tuple(seat for seat in state.setup.clockwise_from(job.seat) if seat not in state.gone)
    if job.effect.who in ("poorest", "richest"):
        points = [state.points(seat) for seat in order]
        mark = min(points) if job.effect.who == "poorest" else max(points)
        return tuple(seat for seat, held in zip(order, points, strict=True) if held == mark)
    return {"": order[:1], "others": order[1:], "all": order, "left": order[1:2]}[job.effect.who]


def _times(state: GameState, job: PendingEffect) -> int:
    rooms: tuple[Room, ...] = state.rooms if job.effect.on or job.room is None else (state.rooms[job.room],)
    cards = [laid for room in rooms for laid in room.column]
    return {
        "": 1,
        "card": len(cards),
        "face-down": sum(not laid.face_up for laid in cards),
        "mystery": sum(laid.face_up and is_mystery(laid.card) for laid in cards),
        "character": sum(len(room.characters) for room in rooms),
    }[job.effect.per]


def _targets(state: GameState, job: PendingEffect) -> tuple[Choice, ...]:
    on = job.effect.on
    return house_changes.targets(state.rooms, job.effect.do, "choice", None if on else job.room, on == "mystery")


def prompt(state: GameState, job: PendingEffect) -> ChooseOne:
    choices = (*_targets(state, job), Choice(PASS, msg("Leave it"), "ban"))
    return ChooseOne("choice", house_changes.QUESTIONS[job.effect.do], choices=choices)


def choose(state: GameState, phase: Choose, values: tuple[str, ...]) -> GameState:
    if values != (PASS,):
        state = house_changes.change(state, phase.jobs[0].effect.do, values)
    return run(state, phase.jobs[1:], phase.resume)
