"""What a pack may say that an effect does, and how that is told to the players."""

from functools import lru_cache

from firmware.api.packs import Card, Effect, field_fault
from firmware.api.text import BLANK, Capital, Quote, Text, Verbatim, msg, plural

CHOICES = ("move", "turn", "discard", "move-character")
ON_PLAY = {
    "play": msg("For each card"),
    "face-up": msg("For a face-up card"),
    "face-down": msg("For a face-down card"),
    "mystery": msg("For a face-up mystery object"),
    "both": msg("For both cards in one room"),
}

WHO = {
    "": msg("you"),
    "others": msg("everyone else"),
    "all": msg("everyone"),
    "left": msg("the next player"),
    "poorest": msg("whoever has fewest points"),
    "richest": msg("whoever has most points"),
}

PER = {
    "": BLANK,
    "card": msg("card"),
    "face-down": msg("face-down card"),
    "mystery": msg("face-up mystery object"),
    "character": msg("character"),
}


def effect_fault(card: Card, effect: Effect) -> str:
    at_reading = card.kind == "event" and not effect.when
    places = (
        "anywhere",
        *(() if at_reading else ("",)),
        *(("mystery",) if effect.do in CHOICES[:3] else ()),
    )
    uses_place = effect.do in CHOICES or effect.per
    if not (-9 if effect.do == "points" else 1) <= effect.amount <= 9:
        return "amount must be 1 to 9, or down to -9 for points"
    if effect.do == "say" and not effect.text:
        return "say needs a text"
    return (
        field_fault(effect, "do", ("points", "draw", *CHOICES, "say"))
        or field_fault(effect, "when", ("",) if card.kind == "clue" else ("", *ON_PLAY))
        or field_fault(effect, "who", WHO if effect.do in ("points", "draw") else ("",))
        or field_fault(effect, "per", PER if effect.do == "points" else ("",))
        or field_fault(effect, "on", places if uses_place else ("",))
    )


def deed(effect: Effect) -> Text:
    where = msg("in the house") if effect.on == "anywhere" else msg("in this room")
    thing = msg("a face-up mystery object") if effect.on == "mystery" else msg("a card {where}", where=where)
    whom, points_gained = WHO[effect.who], gain(effect.amount)
    match effect.do:
        case "points" if effect.per:
            return msg(
                "{gain} per {thing} {where} to {whom}",
                gain=points_gained,
                thing=PER[effect.per],
                where=where,
                whom=whom,
            )
        case "points":
            return msg("{gain} to {whom}", gain=points_gained, whom=whom)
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
        return msg("{when}: {deed}.", when=ON_PLAY[effect.when], deed=deed(effect))
    return msg("{deed}.", deed=Capital(deed(effect)))


def points(amount: int) -> Text:
    return plural("{n} point", "{n} points", amount)


def gain(amount: int) -> Text:
    return msg("{sign}{points}", sign=Verbatim("+" if amount >= 0 else "-"), points=points(abs(amount)))
