"""What is the same in every viewer's view is worked out once."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

State = TypeVar("State")
Part = TypeVar("Part")


def once_a_state(function: Callable[[State], Part]) -> Callable[[State], Part]:
    """States never change, so the last one is known again by its identity."""
    last: tuple[State, Part] | None = None

    @wraps(function)
    def remembering(state: State) -> Part:
        nonlocal last
        known = last
        if known is None or known[0] is not state:
            last = known = state, function(state)
        return known[1]

    return remembering
