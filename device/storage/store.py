"""One data folder, opened."""

from pathlib import Path
from typing import Self

from device.catalogue import Catalogue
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
        self.library = Library(self.database, catalogue, pretend=pretend)
        self.catalogue = catalogue

    @property
    def saving(self) -> bool:
        return self.database.saving

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()
