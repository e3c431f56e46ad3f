"""Effects of cards, rooms and events. They read only what is public, so they can give nothing away."""

from msgspec.structs import replace

from firmware.noises_at_night import changes
from firmware.noises_at_night.state import Choose, House, Job, Laid, Room, Turn, is_mystery
from firmware.packs import Card, Effect, field_fault
from firmware.prompts import Choice, ChooseOne, name_seats, plural
from firmware.protocol import put

_CHOICES = ("move", "turn", "discard", "move-character")
_ON_PLAY = {
    "play": "For each card",
    "face-up": "For a face-up card",
    "face-down": "For a face-down card",
    "mystery": "For a face-up mystery object",
    "both": "For both cards in one room",
}
_WHO = {
    "": "you",
    "others": "everyone else",
    "all": "everyone",
    "left": "the next player",
    "poorest": "whoever has fewest points",
    "richest": "whoever has most points",
}
_PER = {
    "": "",
    "card": "card",
    "face-down": "face-down card",
    "mystery": "face-up mystery object",
    "character": "character",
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


def describe(effect: Effect) -> str:
    where = "in the house" if effect.on == "anywhere" else "in this room"
    thing = "a face-up mystery object" if effect.on == "mystery" else f"a card {where}"
    per = f" per {_PER[effect.per]} {where}" if effect.per else ""
    text = {
        "points": f"{changes.gain(effect.amount)}{per} to {_WHO[effect.who]}",
        "draw": f"{plural(effect.amount, 'extra card')} for {_WHO[effect.who]}",
        "move": f"you may move {thing}",
        "turn": f"you may turn over {thing}",
        "discard": f"you may discard {thing}",
        "move-character": f"you may move a character {where}",
        "say": effect.text.rstrip("."),
    }[effect.do]
    return f"{_ON_PLAY[effect.when]}: {text}." if effect.when else f"{text[:1].upper()}{text[1:]}."


def after_play(house: House, turn: Turn, laid: Laid) -> tuple[Job, ...]:
    """The card's ability, then the room's effect, then the event's."""
    here = turn.rooms[-1]
    happened = {
        "play": True,
        "face-up": laid.face_up,
        "face-down": not laid.face_up,
        "mystery": laid.face_up and is_mystery(laid.card),
        "both": turn.rooms == (here, here),
    }
    room, event = house.rooms[here].card, house.round.event
    due = [(laid.card, effect) for effect in laid.card.effects if laid.face_up]
    due += [(room, effect) for effect in room.effects if happened[effect.when or "play"]]
    due += [(event, effect) for effect in event.effects if effect.when and happened[effect.when]] if event else []
    return tuple(Job(effect, source.name, turn.seat, here) for source, effect in due)


def on_reading(house: House) -> tuple[Job, ...]:
    """An event's effects that happen once. The first player stands for "you"."""
    event = house.round.event
    return tuple(Job(e, event.name, house.round.first, None) for e in event.effects if not e.when) if event else ()


def run(house: House, jobs: tuple[Job, ...], resume: Turn) -> House:
    """Apply jobs in order, up to the first that needs a choice."""
    for number, job in enumerate(jobs):
        effect, seats = job.effect, _whom(house, job)
        if effect.do in _CHOICES:
            if _targets(house, job):
                return replace(house, phase=Choose(jobs[number:], resume))
        elif effect.do == "say":
            house = changes.tell(house, f"{job.source}: {effect.text}")
        elif effect.do == "draw":
            for seat in seats:
                house = replace(house, hands=put(house.hands, seat - 1, house.hands[seat - 1] + effect.amount))
            house = changes.tell(house, f"{job.source}: {name_seats(seats).lower()}, draw {effect.amount} more.")
        elif amount := effect.amount * _times(house, job):
            for seat in seats:
                house = changes.add_points(house, seat, amount)
            house = changes.tell(house, f"{job.source}: {changes.gain(amount)} to {name_seats(seats).lower()}.")
    return replace(house, phase=resume)


def _whom(house: House, job: Job) -> tuple[int, ...]:
    order = house.setup.clockwise_from(job.seat)
    if job.effect.who in ("poorest", "richest"):
        points = [house.points(seat) for seat in order]
        mark = min(points) if job.effect.who == "poorest" else max(points)
        return tuple(seat for seat, held in zip(order, points, strict=True) if held == mark)
    return {"": order[:1], "others": order[1:], "all": order, "left": order[1:2]}[job.effect.who]


def _times(house: House, job: Job) -> int:
    rooms: tuple[Room, ...] = house.rooms if job.effect.on or job.room is None else (house.rooms[job.room],)
    cards = [laid for room in rooms for laid in room.column]
    return {
        "": 1,
        "card": len(cards),
        "face-down": sum(not laid.face_up for laid in cards),
        "mystery": sum(laid.face_up and is_mystery(laid.card) for laid in cards),
        "character": sum(len(room.characters) for room in rooms),
    }[job.effect.per]


def _targets(house: House, job: Job) -> tuple[Choice, ...]:
    on = job.effect.on
    return changes.targets(house.rooms, job.effect.do, "choice", None if on else job.room, on == "mystery")


def prompt(house: House, job: Job) -> ChooseOne:
    choices = (*_targets(house, job), Choice(PASS, "Leave it", "ban"))
    return ChooseOne("choice", changes.question(job.effect.do), choices=choices)


def choose(house: House, phase: Choose, values: tuple[str, ...]) -> House:
    if values != (PASS,):
        house = changes.change(house, phase.jobs[0].effect.do, values)
    return run(house, phase.jobs[1:], phase.resume)
