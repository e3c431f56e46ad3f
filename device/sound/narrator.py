"""What the speaker says, and when. It is handed only what is public."""

from collections.abc import Callable, Iterable

from device.sound.voice import Voice
from firmware.prompts import ChooseOne, ChooseSeveral, EnterNumber, Prompt, Read, View, chain, name_seats
from hal.ports import Speaker

COUNT_TO_CHOOSE = "To choose, press next that many times, then OK."


def read_out(prompt: Prompt) -> tuple[str, ...]:
    """A secret prompt's questions and numbered options, for all to hear before anyone answers."""
    phrases: list[str] = []
    for step in chain(prompt):
        if step.say and step.say in phrases:  # the same question about each in turn
            continue
        phrases.append(step.say or step.text)
        match step:
            case Read():
                phrases += [page.legend for page in step.pages]
                phrases.append("For each page, press OK to feel it, and again to go on.")
            case ChooseOne(hidden=False) | ChooseSeveral(hidden=False):
                options = (
                    c.label if c.label.startswith(f"{n} ") else f"{n}: {c.label}" for n, c in enumerate(step.choices, 1)
                )
                phrases += [*options, COUNT_TO_CHOOSE]
            case EnterNumber():
                phrases.append(COUNT_TO_CHOOSE)
        if isinstance(step, ChooseSeveral):
            phrases.append("Press OK alone when you have finished.")
    return tuple(phrases)


def situation(table: View, asks: dict[int, Prompt]) -> tuple[str, ...]:
    """Where the game is, and what the seats are asked."""
    phrases = [table.title, *table.lines]
    if table.waiting and not any(f"Seat {seat}" in line for seat in table.waiting for line in table.lines):
        phrases.append(f"Waiting for {name_seats(table.waiting).lower()}.")
    heard: list[tuple[str, ...]] = []
    for prompt in asks.values():
        if prompt.secret and (reading := read_out(prompt)) not in heard:
            heard.append(reading)
            phrases += reading
    return tuple(phrases)


class Narrator:
    def __init__(self, speaker: Speaker, voice: Voice, volume: Callable[[], int]) -> None:
        self._speaker = speaker
        self._voice = voice
        self._volume = volume
        self._said: dict[object, tuple[str, ...]] = {}

    def cue(self, name: str) -> None:
        if self._volume():
            self._speaker.play(self._voice.cue(name, self._volume()))

    def say(self, phrases: Iterable[str]) -> None:
        """Speech is never quite silent, or someone without eyes could not find the volume again."""
        for phrase in filter(None, phrases):
            self._speaker.play(self._voice.phrase(phrase, max(2, self._volume())))

    def follow(self, thread: object, phrases: tuple[str, ...], *, aloud: bool = True) -> None:
        """Say what has changed in one thread of talk, such as one panel's. A new opening renews it all."""
        before, self._said[thread] = self._said.get(thread, ()), phrases
        if aloud:
            self.say(phrase for phrase in phrases if phrase not in before or phrases[:1] != before[:1])

    def forget(self, thread: object = None) -> None:
        self._said = {key: said for key, said in self._said.items() if thread not in (None, key)}

    def hush(self) -> None:
        self._speaker.hush()
