"""Shuffling and changing tuples."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


def shuffled(items: Sequence[Item], rng: Random) -> tuple[Item, ...]:
    return tuple(rng.sample(items, len(items)))


def put(items: Sequence[Item], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])
