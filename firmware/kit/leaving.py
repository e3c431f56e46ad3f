"""How every game is told that someone has gone home."""

from collections.abc import Callable, Iterable

from firmware.api.prompts import YES, Choice, ChooseOne, Deed, Prompt, Read
from firmware.api.text import Text, msg, who

LEAVING = "leaving"


def _confirm(seat: int) -> Prompt:
    return Read(LEAVING, msg("Play on without {seat}?", seat=who(seat)), ok=YES)


def leaving_prompt(seats: Iterable[int], then: Callable[[int], Prompt] = _confirm) -> Prompt:
    choices = tuple(Choice(str(seat), who(seat), "user", then=then(seat)) for seat in seats)
    return ChooseOne(LEAVING, msg("Who has left?"), msg("Someone has left"), choices=choices, deed=Deed.FINAL)


def has_left(seat: int) -> Text:
    return msg("{seat} has left. The game goes on.", seat=who(seat))
