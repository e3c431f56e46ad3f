"""Working through one prompt and its follow-ups with five buttons."""

from collections.abc import Callable
from dataclasses import dataclass, field

from device.panels.screens import Frame, Item, Listing, Screen, Text, leaves
from firmware.prompts import Choice, ChooseOne, ChooseSeveral, EnterNumber, Page, Prompt, Read, offered
from firmware.protocol import Answer, Refusal


@dataclass(frozen=True)
class Offer:
    """A prompt, the seat that it is for, and who takes the answer."""

    seat: int
    prompt: Prompt
    take: Callable[[Answer], None] = field(compare=False)


@dataclass
class Step:
    prompt: Prompt
    before: tuple[str, ...]  # the answers that led here
    secret: bool
    cursor: int = 0
    count: int = 0  # presses counted in the dark
    ticked: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        match self.prompt:
            case ChooseOne(start=start):
                self.cursor = next((n for n, choice in enumerate(self.choices) if choice.key == start), 0)
            case ChooseSeveral(ticked=ticked):
                self.ticked = set(ticked)
                self.cursor = len(self.choices) if ticked or not self.secret else 0
            case EnterNumber(low=low, start=start):
                self.cursor = max(0, start - low)

    @property
    def choices(self) -> tuple[Choice, ...]:
        return offered(self.prompt) if isinstance(self.prompt, ChooseOne | ChooseSeveral) else ()

    def pages(self, title: str = "") -> tuple[Page, ...]:
        assert isinstance(self.prompt, Read)
        pages = self.prompt.pages or (Page(title, (self.prompt.text,)),)
        return pages if self.secret else tuple(leaf for page in pages for leaf in leaves(page))

    @property
    def length(self) -> int:
        match self.prompt:
            case Read():
                return len(self.pages())
            case EnterNumber(low=low, high=high):
                return high - low + 1
        return len(self.choices) + isinstance(self.prompt, ChooseSeveral)


class Walk:
    def __init__(self, offer: Offer) -> None:
        self.offer = offer
        self.secret = offer.prompt.secret
        self.steps = [Step(offer.prompt, (), self.secret)]

    @property
    def step(self) -> Step:
        return self.steps[-1]

    def move(self, by: int) -> None:
        self.step.cursor = (self.step.cursor + by) % self.step.length

    def back(self) -> bool:
        if len(self.steps) == 1:
            return False
        self.steps.pop()
        return True

    def ok(self) -> Answer | None:
        """The answer, once it is whole. The walk stays where it is, in case the answer is refused."""
        step = self.step
        match step.prompt:
            case Read() if step.cursor + 1 < step.length:
                step.cursor += 1
            case Read(then=then):
                return self._go(then)
            case EnterNumber(low=low, then=then):
                return self._go(then, str(low + step.cursor))
            case ChooseOne():
                return self._go(step.choices[step.cursor].then, step.choices[step.cursor].key)
            case ChooseSeveral() if step.cursor == len(step.choices):
                return self._go(None, *(choice.key for choice in step.choices if choice.key in step.ticked))
            case ChooseSeveral(most=most):
                ticked = step.ticked ^ {step.choices[step.cursor].key}
                if most is not None and len(ticked) > most:
                    raise Refusal(f"Pick at most {most}.")
                step.ticked = ticked
        return None

    def ok_by_count(self) -> Answer | None:
        """Choices count as they were read aloud, barred ones too, so that the numbers suit every seat."""
        step = self.step
        count, step.count = step.count, 0
        match step.prompt:
            case EnterNumber(low=low, high=high) if low <= count <= high:
                step.cursor = count - low
            case ChooseSeveral() if count == 0:
                step.cursor = len(step.choices)
            case ChooseOne(choices=choices) | ChooseSeveral(choices=choices) if (
                0 < count <= len(choices) and not choices[count - 1].barred
            ):
                step.cursor = step.choices.index(choices[count - 1])
            case Read():
                pass
            case _:
                raise Refusal("That count is not a choice. Count again.")
        return self.ok()

    def _go(self, then: Prompt | None, *values: str) -> Answer | None:
        path = (*self.step.before, *values)
        if then is None:
            return Answer(self.offer.seat, self.offer.prompt.id, path)
        self.steps.append(Step(then, path, self.secret))
        return None

    def screen(self, title: str, badge: str) -> Screen:
        step, prompt = self.step, self.step.prompt
        place = f"<>{step.cursor + 1}/{step.length}" if step.length > 1 else ""
        match prompt:
            case Read():
                page = step.pages(title)[step.cursor]
                label = prompt.label if prompt.label[:1].islower() else "yes" if prompt.text[-1:] == "?" else ""
                ok = "more" if step.cursor + 1 < step.length else label or ("go on" if prompt.then else "done")
                figure = "" if prompt.count is None else str(prompt.count)
                return Text(Frame(page.title, badge, place, ok, self.secret), page.lines, page.icon, figure, page.code)
            case EnterNumber():
                frame = Frame(title, badge, "<>change", "enter", self.secret)
                return Text(frame, (prompt.text,), figure=str(prompt.low + step.cursor))
            case ChooseOne() if (choice := step.choices[step.cursor]).note:
                return Text(Frame(choice.label, badge, place, "choose", self.secret), (choice.note,))
            case ChooseOne():
                items, ok = [Item(choice.label, choice.icon) for choice in step.choices], "choose"
            case ChooseSeveral():
                items = [Item(c.label, "square-check" if c.key in step.ticked else "square") for c in step.choices]
                items.append(Item(f"{prompt.done} ({len(step.ticked)})" if step.ticked else prompt.done, "play"))
                ok = "tick" if step.cursor < len(step.choices) else "go"
        return Listing(Frame(title, badge, place, ok, self.secret), prompt.text, tuple(items), step.cursor)

    def spoken(self) -> tuple[str, ...]:
        """The question and the option in hand. Never asked of a secret walk."""
        step, prompt = self.step, self.step.prompt
        question = prompt.say or prompt.text
        match prompt:
            case Read():
                page = step.pages()[step.cursor]
                return (page.title, " ".join(page.lines)) if prompt.pages else (question,)
            case EnterNumber():
                return question, str(prompt.low + step.cursor)
            case ChooseSeveral() if step.cursor == len(step.choices):
                return question, prompt.done
        choice = step.choices[step.cursor]
        if isinstance(prompt, ChooseSeveral):
            return question, f"{choice.label}: {'on' if choice.key in step.ticked else 'off'}"
        return question, choice.label, choice.note
