"""What demo players of every game share: a legal answer at random, and pretend piles of cards."""

from functools import lru_cache
from random import Random
from typing import assert_never

from firmware.api.answers import Values, answer_with
from firmware.api.game import Setup
from firmware.api.moves import Answer, answer_to
from firmware.api.packs import CLUE, Card, numbered
from firmware.api.prompts import ChooseOne, ChooseSeveral, EnterNumber, Prompt, Read, offered

_SHOP_BOUGHT = tuple(map(numbered, range(100, 250)))


def any_answer(seat: int, prompt: Prompt, rng: Random) -> Answer:
    steps = answer_with(prompt, lambda step: _any_values(step, rng))
    return answer_to(prompt, seat, *(value for step in steps for value in step.values))


def _any_values(prompt: Prompt, rng: Random) -> Values:
    match prompt:
        case Read():
            return ()
        case ChooseOne():
            return (rng.choice(offered(prompt)).key,)
        case ChooseSeveral():
            keys = [choice.key for choice in offered(prompt)]
            return tuple(rng.sample(keys, rng.randint(prompt.least, min(len(keys), prompt.most or len(keys)))))
        case EnterNumber():
            return (str(rng.randint(prompt.low, prompt.high)),)
        case _:
            assert_never(prompt)


@lru_cache(maxsize=8)
def _order(count: int, seed: int) -> tuple[int, ...]:
    return tuple(Random(seed).sample(range(count), count))


def cards_of_the_pack(setup: Setup) -> tuple[Card, ...]:
    """A pack that learns its clue cards is given some to learn."""
    cards = setup.pack.cards
    if not setup.pack.learns:
        return cards
    held = {card.id for card in cards}
    return (*cards, *(card for card in _SHOP_BOUGHT if card.id not in held))


def pile(setup: Setup, seat: int, seed: int) -> list[Card]:
    """The clue cards that a seat will draw, in order. It needs no memory, so it outlasts a restart."""
    cards = cards_of_the_pack(setup)
    clues = [cards[index] for index in _order(len(cards), seed) if cards[index].kind == CLUE]
    return clues[seat - 1 :: setup.players]
