"""The vocabulary in which a game talks to people. Pods, phones, speech and demo players all read it."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

NO_CARD = "No card is needed now."


class Page(Struct, frozen=True, omit_defaults=True):
    """Something to read. A secret page takes exactly one screen, so its length gives nothing away."""

    title: str
    lines: tuple[str, ...] = ()
    icon: str = ""
    pulses: tuple[int, ...] = ()  # the same secret as counts to feel
    legend: str = ""  # how to read those counts; spoken aloud, so alike for every role
    code: str = ""  # shown as a QR code


class Choice(Struct, frozen=True, omit_defaults=True):
    key: str
    label: str
    icon: str = ""
    note: str = ""
    barred: str = ""  # why it cannot be picked; a barred choice is not offered
    then: "Prompt | None" = None


class Ask(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    """What all prompts share. A chain of follow-ups (`then`) is answered as one move."""

    id: str  # a noun, which the undo label uses; empty if the answer is no move
    text: str
    label: str = ""  # its name in a menu, or on the ok button
    secret: bool = False  # the answer is shown only behind peek
    hidden: bool = False  # the choices are secret too, so they are never read aloud
    optional: bool = False  # nobody waits for it, and the box is not passed for it
    say: str = ""  # spoken in place of `text`


class Read(Ask, frozen=True, tag="read"):
    pages: tuple[Page, ...] = ()
    count: int | None = None  # also counted out in pulses
    then: "Prompt | None" = None


class ChooseOne(Ask, frozen=True, tag="one"):
    choices: tuple[Choice, ...] = ()
    start: str = ""


class ChooseSeveral(Ask, frozen=True, tag="several"):
    choices: tuple[Choice, ...] = ()
    ticked: tuple[str, ...] = ()
    most: int | None = None
    done: str = "Done"


class EnterNumber(Ask, frozen=True, tag="number"):
    low: int = 0
    high: int = 99
    start: int = 0
    then: "Prompt | None" = None


Prompt = Read | ChooseOne | ChooseSeveral | EnterNumber


class TapCard(Struct, frozen=True):
    id: str
    kind: str


class Piece(Struct, frozen=True, omit_defaults=True):
    label: str
    icon: str = ""
    marks: tuple[str, ...] = ()  # small icons on it
    style: str = "card"  # card, back, token or struck


class Row(Struct, frozen=True):
    """Part of what lies open on the table, for screens large enough to picture it."""

    title: str
    pieces: tuple[Piece, ...]


class View(Struct, frozen=True):
    """All that one viewer may know now. Only `secrets`, `felt`, `known` and secret prompts are private."""

    title: str
    lines: tuple[str, ...] = ()
    ask: Prompt | None = None
    tap: TapCard | None = None
    no_tap: str = NO_CARD
    waiting: tuple[int, ...] = ()
    figure: str = ""  # a number to show very large
    pages: tuple[Page, ...] = ()
    secrets: tuple[Page, ...] = ()
    actions: tuple[Prompt, ...] = ()
    board: tuple[Row, ...] = ()
    news: tuple[str, ...] = ()  # what the last move brought about
    revealed: str = ""  # what the last move gave away, which is why it cannot be undone
    help: str = ""
    timed: bool = False  # someone has the floor, so the talk timer may run
    felt: tuple[str, ...] = ()  # touches to pass on through the motor: "pulse" or "throb"
    known: Any = None  # the same knowledge as the game's own data, for its demo players


def offered(prompt: ChooseOne | ChooseSeveral) -> tuple[Choice, ...]:
    return tuple(choice for choice in prompt.choices if not choice.barred)


def chain(prompt: Prompt | None) -> Iterator[Prompt]:
    """A prompt and its follow-ups, by way of each first choice."""
    while prompt is not None:
        yield prompt
        if isinstance(prompt, ChooseSeveral):
            return
        prompt = offered(prompt)[0].then if isinstance(prompt, ChooseOne) else prompt.then


def seat_choices(
    seats: Iterable[int], barred: dict[int, str] | None = None, then: Prompt | None = None
) -> tuple[Choice, ...]:
    reasons = barred or {}
    return tuple(Choice(str(s), f"Seat {s}", "user", barred=reasons.get(s, ""), then=then) for s in seats)


def name_seats(seats: Iterable[int]) -> str:
    """'Seat 3', or 'Seats 1-4, 7' with runs folded to fit a small screen."""
    ordered = sorted(seats)
    runs: list[list[int]] = []
    for seat in ordered:
        if runs and runs[-1][-1] == seat - 1:
            runs[-1].append(seat)
        else:
            runs.append([seat])
    parts = [f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return ("Seat " if len(ordered) == 1 else "Seats ") + ", ".join(parts) if parts else "Nobody"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if abs(count) == 1 else f"{count} {noun}s"
