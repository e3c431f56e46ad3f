"""Reading a pack, and checking it against its game."""

from typing import Any

from device.system.errors import InputError
from device.system.textfile import decode_toml
from firmware.api.game import Game
from firmware.api.packs import Card, Pack, PackError, card_fault, parse_pack


def fault_of(game: Game[Any], card: Card) -> str:
    if card.kind not in game.cards.kinds:
        return f"the kind {card.kind!r} is not one of {', '.join(game.cards.kinds)}"
    return card_fault(card) or game.cards.card_fault(card)


def read_pack(data: bytes, name: str, game: Game[Any]) -> Pack:
    return pack_in(decode_toml(data, name), name, game)


def pack_in(text: str, name: str, game: Game[Any]) -> Pack:
    try:
        pack = parse_pack(text)
    except PackError as error:
        raise InputError(f"{name}: {error}.") from None
    if pack.game != game.name:
        raise InputError(f"{name} is a pack for {pack.game!r}, not for {game.name}.")
    pack = pack.upgraded(game.cards.by_name)
    for card in pack.cards:
        if fault := fault_of(game, card):
            raise InputError(f"{name}, card {card.name!r}: {fault}.")
    return pack
