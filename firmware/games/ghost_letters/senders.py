"""Who sent which letter. The box sees only that a card went in, so it credits one only when that is certain.

A claim says "that one is mine". A signature says only "mine is not in yet", and people forget to sign, or sign after
they have posted. Either leaves a letter that nobody accounts for. So signatures count only in a round that has none.
"""

from collections import Counter

from firmware.games.ghost_letters.roles import letters_each
from firmware.games.ghost_letters.state import GameState, Letter

Posted = tuple[Letter, ...]


def quota(state: GameState) -> Counter[int]:
    """How many letters each seat posts in this round."""
    return Counter(dict.fromkeys((*state.present, *state.posted_and_left), letters_each(state.setup.players)))


def certain(state: GameState, posted: Posted) -> list[int | None]:
    """Each letter's sender, or None. If all are accounted for, the last is its signer's, who had not posted it before.
    So then is the one before it, and so on."""
    found = [letter.claims[0] if len(letter.claims) == 1 else None for letter in posted]
    due = quota(state)
    if len(posted) < due.total() or any(len(letter.claims) > 1 for letter in posted):
        return found
    if Counter(map(presumed, posted)) == due:
        for at in reversed(range(len(posted))):
            if found[at] is None and posted[at].signer in found[at:]:  # with two letters each, it may be either
                break
            found[at] = presumed(posted[at])
    left = due - Counter(filter(None, found))
    return [seat or next(iter(left)) for seat in found] if len(left) == 1 else found


def settled_key(state: GameState) -> str:
    """Under this, the deal of an older saved game has the senders that this round was closed with."""
    return f"senders of round {len(state.rounds) + 1}"


def credited(state: GameState, posted: Posted) -> list[int | None]:
    """As the round is closed."""
    return list(state.deal.get(settled_key(state)) or certain(state, posted))


def presumed(letter: Letter) -> int | None:
    """Good enough for the radio, and for whom to offer the slot."""
    return letter.claims[-1] if letter.claims else letter.signer


def owing(state: GameState, posted: Posted) -> Counter[int]:
    return quota(state) - Counter(filter(None, map(presumed, posted)))


def radio_candidates(state: GameState, posted: Posted) -> tuple[int, ...]:
    """Who can have been first to post, the Ghost aside."""
    unsigned = owing(state, posted)
    ghosts_letters = unsigned.pop(state.ghost, 0)
    candidates: set[int] = set()
    for sender in map(presumed, posted):
        if sender is None:
            candidates.update(unsigned)
            if not ghosts_letters:
                break
            ghosts_letters -= 1
        elif sender != state.ghost:
            candidates.add(sender)
            break
    return tuple(sorted(candidates))


def clockwise(state: GameState, first: int) -> list[int]:
    return [seat for seat in state.setup.clockwise_from(first) if seat in quota(state)]


def clockwise_starts(state: GameState, radio: int, posted: Posted) -> list[int]:
    """From whom the letters may have gone in clockwise, if that would settle any."""
    if state.setup.untagged or len(posted) != len(quota(state)) or all(certain(state, posted)):
        return []
    starts = [radio]
    if clockwise(state, state.ghost)[1] == radio:  # the Ghost may have posted first, but never takes the radio
        starts.append(state.ghost)
    return [
        first
        for first in starts
        if all(presumed(letter) in (None, seat) for letter, seat in zip(posted, clockwise(state, first), strict=True))
    ]
