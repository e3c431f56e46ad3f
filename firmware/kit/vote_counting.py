"""Counting simultaneous votes."""

from collections import Counter
from collections.abc import Iterable


def winner(votes: Iterable[int], *, strict: bool) -> int | None:
    """The one option with most votes, or with more than half of them if strict. None is undecided."""
    ranked = Counter(votes).most_common()
    option, count = ranked[0]
    if strict:
        return option if 2 * count > sum(n for _, n in ranked) else None
    return None if len(ranked) > 1 and ranked[1][1] == count else option
