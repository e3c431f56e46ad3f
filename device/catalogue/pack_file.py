"""Reading a pack, and checking it against its game."""

from device.system.errors import InputError
from device.system.toml_files import toml_text
from firmware.api.game import WithCards
from firmware.api.packs import MAILBOX, Card, Pack, PackError, card_fault, parse_pack


def fault_of(game: WithCards, card: Card) -> str:
    if card.kind not in game.cards.kinds and not game.cards.any_kind:
        return f"the kind {card.kind!r} is not one of {', '.join(game.cards.kinds)}"
    return card_fault(card) or game.cards.card_fault(card)


def read_pack(data: bytes, name: str, game: WithCards) -> Pack:
    return pack_in(toml_text(data, name), name, game)


def pack_in(text: str, name: str, game: WithCards) -> Pack:
    try:
        pack = parse_pack(text)
    except PackError as error:
        raise InputError(f"{name}: {error}.") from None
    if pack.game != game.name:
        if pack.game == MAILBOX:
            raise InputError(f'{name} names no game. Add the line: game = "{game.name}"')
        raise InputError(f"{name} is a pack for {pack.game!r}, not for {game.name}.")
    pack = pack.upgraded(game.cards.by_name)
    for card in pack.cards:
        if fault := fault_of(game, card):
            raise InputError(f"{name}, card {card.name!r}: {fault}.")
    return pack
