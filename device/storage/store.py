"""One data folder, opened."""

from functools import cached_property
from pathlib import Path
from typing import Self

from device.catalogue import Catalogue
from device.locale.languages import Languages
from device.storage.database import Database
from device.storage.journal import Journal
from device.storage.library import Library
from device.storage.settings import Settings
from device.system.config import Preferences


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
        self.settings = Settings(self.database, defaults or Preferences())
        self.journal = Journal(self.database)
        self.catalogue = catalogue.with_own(self.database.folder)
        self.library = Library(self.database, self.catalogue, pretend=pretend)
        self._generation = self.database.generation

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
