"""Who may do what. Every answer from a panel or a page is held to this, and nobody is offered what they may not do.

The host is not here. The host page has no prompts: it is behind the PIN, and is given no secret of a game in play.
"""

from enum import Enum, auto

from msgspec.structs import replace

from device.panels.offer import Offer, chosen
from firmware.api.answers import Values, walk
from firmware.api.moves import TABLE
from firmware.api.prompts import ChooseOne, Deed, Prompt


class Person(Enum):
    WATCHER = auto()  # also a player who is out, or has left
    PLAYER = auto()
    LEAD = auto()
    PANEL = auto()  # whoever is at the box, in sight of the table


class Leave(Enum):
    NO = auto()
    YES = auto()
    WITH_A_SECOND_YES = auto()


_GRAVEST_ALONE = {
    Person.WATCHER: Deed.PERSONAL,
    Person.PLAYER: Deed.SHARED,
    Person.LEAD: Deed.LEADING,
    Person.PANEL: Deed.OWNING,
}


def may(person: Person, deed: Deed) -> Leave:
    if deed <= _GRAVEST_ALONE[person]:
        return Leave.YES
    if person is Person.LEAD and deed is Deed.FINAL:
        return Leave.WITH_A_SECOND_YES
    return Leave.NO


def is_announced(person: Person, deed: Deed) -> bool:
    """Whether every screen says who did it. What is done at the panel is seen by all, so only the gravest is told."""
    if person is Person.PANEL:
        return deed is Deed.FINAL
    return deed >= Deed.SHARED


def deed_of(offer: Offer) -> Deed:
    """Before it is answered."""
    if offer.prompt.aside:
        return Deed.PERSONAL
    return offer.prompt.deed or (Deed.LEADING if offer.seat == TABLE else Deed.MOVE)


def deed_of_answer(offer: Offer, values: Values) -> Deed:
    """The last deed that is named on the way down the chain."""
    deed = deed_of(offer)
    for step in walk(offer.prompt, values):
        for named in (step.prompt.deed, *(choice.deed for choice in chosen(step))):
            deed = named or deed
    return deed


def without_forbidden_choices(prompt: Prompt, person: Person) -> Prompt:
    if not isinstance(prompt, ChooseOne):
        return prompt
    allowed = tuple(choice for choice in prompt.choices if not choice.deed or may(person, choice.deed) is not Leave.NO)
    return prompt if len(allowed) == len(prompt.choices) else replace(prompt, choices=allowed)
