"""What a pack for Noises at Night holds, and what is printed with it."""

from firmware.api.game import CardKit, Tokens
from firmware.api.packs import Card
from firmware.api.text import Quote, Text, msg
from firmware.games.noises_at_night import effects, house_changes, setting_up, upgrade
from firmware.games.noises_at_night import state as s


def _card_fault(card: Card) -> str:
    if card.role or not set(card.traits) <= {s.TRAITS.get(card.kind), s.PLAIN * (card.kind == "clue")}:
        return "no card has a role; a clue may have the traits mystery and plain, and a room the trait bathroom"
    if card.kind == "character" and (len(card.symbols) > 1 or card.effects):
        return "a character has one symbol, and no effects"
    return next(filter(None, (effects.effect_fault(card, effect) for effect in card.effects)), "")


def _describe(card: Card) -> tuple[Text, ...]:
    lines = [Quote(card.text), *map(effects.describe, card.effects)]
    lines += [msg("A mystery object.")] * s.is_mystery(card)
    lines += [msg("Doubles the symbols of the card above it.")] * card.coin
    return tuple(filter(None, lines))


KIT = CardKit(
    kinds={"clue": msg("clue"), "character": msg("character"), "room": msg("room"), "event": msg("event")},
    tagged_kinds=("clue", "character"),
    named_kinds=("character", "room"),
    card_fault=_card_fault,
    pack_fault=setting_up.pack_fault,
    by_name=upgrade.by_name,
    describe=_describe,
    tokens=(
        Tokens(msg("First player"), "flag"),
        Tokens(msg("Timer"), "hourglass-half"),
        Tokens(house_changes.points(1), "star", 24),
        Tokens(house_changes.points(5), "5", 15),
    ),
    token_kinds=("character",),
    track=(msg("Timer"), range(7, -1, -1)),
    prints_symbols=True,
)
