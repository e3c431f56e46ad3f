"""Noises at Night."""

from msgspec.structs import replace

from firmware.noises_at_night import closing, demo, effects, knowledge, opening, rounds, scoring, upgrade
from firmware.noises_at_night import state as s
from firmware.noises_at_night.state import House
from firmware.packs import Card
from firmware.prompts import View
from firmware.protocol import Game, Move, Tokens


def _apply(house: House, move: Move) -> House:
    house = replace(house, news=(), revealed="")
    if isinstance(house.phase, s.Opening):
        return opening.apply(house, move)
    return rounds.apply(house, move) if isinstance(house.phase, s.InRound) else closing.apply(house, move)


def _view(house: House, viewer: int) -> View:
    if isinstance(house.phase, s.Over):
        return replace(closing.final_view(house), board=knowledge.board(house))
    if isinstance(house.phase, s.Opening):
        step = opening.view(house, viewer)
    else:
        step = (rounds.view if isinstance(house.phase, s.InRound) else closing.counting_view)(house, viewer)
    return replace(
        step,
        pages=knowledge.open_pages(house),
        secrets=knowledge.secret_pages(house, viewer),
        actions=step.actions + knowledge.face_down(house, viewer),
        board=knowledge.board(house),
        news=house.news,
        revealed=house.revealed,
        known=knowledge.known(house, viewer),
    )


def _card_fault(card: Card) -> str:
    if card.role or not set(card.traits) <= {s.TRAITS.get(card.kind)}:
        return "no card has a role; a clue may have the trait mystery, and a room the trait bathroom"
    if card.kind == "character" and (len(card.symbols) > 1 or card.effects):
        return "a character has one symbol, and no effects"
    return next(filter(None, (effects.effect_fault(card, effect) for effect in card.effects)), "")


def _describe(card: Card) -> tuple[str, ...]:
    coin = ("Doubles the symbols of the card above it.",) if card.coin else ()
    return (*filter(None, (card.text,)), *map(effects.describe, card.effects), *coin)


GAME = Game(
    name="noises-at-night",
    title="Noises at Night",
    icon="moon",
    pitch="Secretly be one of the things that go bump. Leave clues for points, but do not get found out.",
    credit="its designers and publisher",
    players=range(2, 5),
    options={"untagged": "No tags"},
    settle=lambda players, options: options,
    shuffle=opening.shuffle,
    start=opening.start,
    apply=_apply,
    view=_view,
    record=scoring.record,
    demo=demo.decide,
    upgrades=(upgrade.from_1,),
    by_name=upgrade.by_name,
    kinds=("clue", "character", "room", "event"),
    tagged_kinds=("clue", "character"),
    token_kinds=("character",),
    prints_symbols=True,
    card_fault=_card_fault,
    pack_fault=opening.pack_fault,
    describe=_describe,
    hand=demo.hand,
    story=closing.story,
    tokens=(
        Tokens("First player", "flag"),
        Tokens("Timer", "hourglass-half"),
        Tokens("1 point", "star", 24),
        Tokens("5 points", "5", 15),
    ),
    track=("Timer", range(7, -1, -1)),
)
