"""A prompt on offer to a seat, and what an answer to it means."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from firmware.api.moves import Answer
from firmware.api.prompts import Action, ChooseOne, ChooseSeveral, EnterNumber, Prompt, Read
from firmware.api.text import Capital, Text

Intent = Answer | Action


def key_of(prompt: Prompt) -> str:
    """Tells prompts apart whatever their wording. A game's id can never be taken for one of the box's actions."""
    return f"game/{prompt.id}" if isinstance(prompt.id, str) else f"box/{type(prompt.id).__name__}"


def label_of(prompt: Prompt) -> Text:
    return Capital(prompt.label or (prompt.ok if isinstance(prompt, Read) and prompt.bare else prompt.text))


def action_for(prompt: Prompt | None, values: tuple[str, ...], action: Action) -> Action:
    """The last action on the way down a chain. A number goes in its field `number`, and ticks in `ticked`."""
    match prompt:
        case Read(then=then):
            return action_for(then, values, action)
        case ChooseOne(choices=choices):
            choice = next(choice for choice in choices if choice.key == values[0])
            return action_for(choice.then, values[1:], choice.action or action)
        case EnterNumber(then=then):
            return action_for(then, values[1:], replace(action, number=int(values[0])))
        case ChooseSeveral():
            return replace(action, ticked=values)
    return action


def _nothing(intent: Intent) -> None:
    """The taker of a prompt that is only read."""


@dataclass(frozen=True)
class Offer:
    seat: int
    prompt: Prompt
    take: Callable[[Intent], None] = field(default=_nothing, compare=False)

    @property
    def key(self) -> tuple[int, str]:
        return self.seat, key_of(self.prompt)

    @property
    def label(self) -> Text:
        return label_of(self.prompt)

    def intent(self, values: tuple[str, ...]) -> Intent:
        id = self.prompt.id
        return Answer(self.seat, id, values) if isinstance(id, str) else action_for(self.prompt, values, id)
