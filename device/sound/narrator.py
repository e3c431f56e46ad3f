"""What the speaker says, and when. It is handed only what is public."""

from collections.abc import Callable, Iterable

from device.sound.phrases import Phrases
from device.sound.voice import Voice
from firmware.api.text import Native, Text
from hal.ports import Speaker


class Narrator:
    def __init__(
        self,
        speaker: Speaker,
        voice: Voice,
        words: Callable[[Text], str],
        language: Callable[[], str],
        volume: Callable[[], int],
    ) -> None:
        self._speaker = speaker
        self._voice = voice
        self._words = words
        self._language = language
        self._volume = volume
        self._said: dict[object, Phrases] = {}

    @property
    def muted(self) -> bool:
        return not self._volume()

    def cue(self, name: str) -> None:
        if not self.muted:
            self._speaker.play(self._voice.cue(name, self._volume()))

    def say(self, phrases: Iterable[Text]) -> None:
        """Speech is never quite silent, or someone without eyes could not find the volume again."""
        for phrase in phrases:
            if words := self._words(phrase):
                language = phrase.code if isinstance(phrase, Native) else self._language()
                self._speaker.play(self._voice.phrase(words, max(2, self._volume()), language))

    def time_to_say(self, phrase: Text) -> float:
        return self._voice.seconds_for(self._words(phrase))

    def follow(self, thread: object, phrases: Phrases, *, aloud: bool = True) -> None:
        """Say what has changed in one thread of talk, such as one panel's. A new opening renews it all."""
        before, self._said[thread] = self._said.get(thread, ()), phrases
        if aloud:
            self.say(phrase for phrase in phrases if phrase not in before or phrases[:1] != before[:1])

    def forget(self, thread: object = None) -> None:
        self._said = {key: said for key, said in self._said.items() if thread not in (None, key)}

    def hush(self) -> None:
        self._speaker.hush()
