"""One data folder, opened."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Self

from device.catalogue import Catalogue
from device.locale.languages import Languages
from device.storage.database import SET_ASIDE, Database
from device.storage.journal import Journal
from device.storage.library import Library
from device.storage.restore_steps import finish_any_restore
from device.storage.settings import Settings
from device.system.config import Preferences
from device.system.errors import InputError
from firmware.api.text import plural


class Store:
    def __init__(
        self,
        place: Path | Database | None,
        catalogue: Catalogue,
        defaults: Preferences | None = None,
        *,
        owner: bool = False,
        pretend: bool = False,
    ) -> None:
        self.database = place if isinstance(place, Database) else Database(place, owner=owner)
        finish_any_restore(self.database)
        self.settings = Settings(self.database, defaults or Preferences())
        self.journal = Journal(self.database)
        self.catalogue = catalogue.with_own(self.database.folder)
        self.library = Library(self.database, self.catalogue, pretend=pretend)
        self._generation = self.database.generation
        if SET_ASIDE in self.database.notices:
            self._after_a_rescue()

    def _after_a_rescue(self) -> None:
        """A game whose copy of its pack was lost can have it again, if the pack has not changed since."""
        for game, name in self.journal.lost_packs():
            with suppress(InputError, KeyError):
                self.journal.put_back(self.library.pack(game, name), self.library.pack_to_play(game, name))
        if lost := self.journal.count_without_a_story():
            told = plural("{n} past game has lost its recap.", "{n} past games have lost their recaps.", lost)
            self.database.notices.append(told)

    @cached_property
    def languages(self) -> Languages:
        return Languages(self.database.folder)

    @property
    def saving(self) -> bool:
        """Whether all that has happened is on the disk."""
        return self.settings.saved and self.journal.saved and self.library.saved

    def catch_up(self) -> None:
        """Save what the disk refused earlier, mend it if it has been found damaged, and take up new role decks."""
        self.database.recover()
        replaced, self._generation = self._generation != self.database.generation, self.database.generation
        self.catalogue.refresh()
        self.journal.catch_up()
        if replaced:
            self._after_a_rescue()
        self.library.catch_up()
        self.settings.catch_up(everything=replaced)

    def reload(self) -> None:
        """The database has been replaced, and whatever was waiting to be saved belonged to the old one."""
        self.settings.reload()
        self.catalogue.refresh()
        self.journal = Journal(self.database)
        self.library = Library(self.database, self.catalogue, pretend=self.library.pretend)

    def close(self) -> None:
        if not self.saving:
            self.catch_up()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
