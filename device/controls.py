"""The box's own settings in the menu: volume, speech, light, the talk timer, and shutting down."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from device.panels.menus import Entry, Group
from device.panels.walk import Offer
from firmware.prompts import Choice, ChooseOne, EnterNumber, Page, Read
from firmware.protocol import TABLE, Answer

if TYPE_CHECKING:
    from device.table import Table

_TALK_TIMES = (0, 30, 45, 60, 90, 120)


class Controls:
    def __init__(self, table: "Table", power_off: Callable[[], None] | None) -> None:
        self._table = table
        self._power_off = power_off

    def interruption(self) -> Offer | None:
        return None

    def tick(self, now: float) -> None:
        """Nothing here depends on time."""

    def entries(self, viewer: int) -> Sequence[Entry]:
        table = self._table
        entries: list[Entry] = []
        if table.spoken:
            entries.append(
                Offer(viewer, Read("@light", "", "Light off" if table.light_asked else "Light on"), self._take)
            )
        if viewer != TABLE:
            return entries
        preferences = table.store.settings.preferences
        times = tuple(Choice(str(n), f"{n} seconds" if n else "No timer") for n in _TALK_TIMES)
        settings = (
            EnterNumber("@volume", "Volume", "Volume", high=10, start=preferences.volume),
            Read("@eyes", "", "Eyes-free off" if preferences.eyes_free else "Eyes-free on"),
            Read("@teach", "", "Teaching off" if preferences.teach else "Teaching on"),
            ChooseOne(
                "@talk",
                "Time for each speaker",
                "Talk timer",
                choices=times,
                start=str(preferences.talk_seconds),
            ),
        )
        entries.append(Group("Settings", tuple(Offer(viewer, prompt, self._take) for prompt in settings)))
        if troubles := table.troubles():
            entries.append(
                Offer(
                    viewer,
                    Read("", "", "What is wrong", pages=(Page("What is wrong", troubles),)),
                    self._take,
                )
            )
        if self._power_off:
            entries.append(
                Offer(
                    viewer,
                    Read("@off", "A game in play is kept. Switch the box off?", "Shut down"),
                    self._take,
                )
            )
        return entries

    def _take(self, answer: Answer) -> None:
        table, settings = self._table, self._table.store.settings
        match answer.ask, answer.values:
            case "@light", _:
                table.light_asked = not table.light_asked
            case "@volume", (volume,):
                settings.prefer(volume=int(volume))
            case "@eyes", _:
                table.set_eyes_free(not settings.preferences.eyes_free)
            case "@teach", _:
                settings.prefer(teach=not settings.preferences.teach)
            case "@talk", (seconds,):
                settings.prefer(talk_seconds=int(seconds))
            case "@off", _ if self._power_off:
                self._power_off()
                table.announce("Shutting down", "Unplug when the green light has stopped.")
