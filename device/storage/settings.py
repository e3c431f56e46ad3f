"""Small things that the box remembers. They outlast a full disk in memory."""

from contextlib import suppress
from typing import Any

import msgspec

from device.config import Preferences, convert
from device.storage.database import Database, NotSaved

PRIVATE = ("pin", "phones")  # these open doors, so they stay out of backups


class Settings:
    def __init__(self, database: Database, defaults: Preferences) -> None:
        self._database = database
        self._defaults = defaults
        self.reload()

    def reload(self) -> None:
        self._values: dict[str, Any] = {}
        for key, value in self._database.rows("SELECT key, value FROM settings"):
            with suppress(msgspec.DecodeError):
                self._values[key] = msgspec.json.decode(value)
        self.preferences = self._defaults
        with suppress(ValueError, TypeError):
            self.preferences = self._with(self.get("preferences", {}))

    def get(self, key: str, default: Any) -> Any:
        return self._values.get(key, default)

    def set(self, key: str, value: Any) -> None:
        self._values[key] = value
        with suppress(NotSaved), self._database.writing() as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, msgspec.json.encode(value)))

    def _with(self, changes: dict[str, Any]) -> Preferences:
        return convert(msgspec.structs.asdict(self._defaults) | changes, Preferences)

    def prefer(self, **changes: Any) -> None:
        """Only what differs from the configuration file is stored, so the file still sets the rest."""
        self.preferences = self._with(self.get("preferences", {}) | changes)
        chosen = msgspec.structs.asdict(self.preferences)
        self.set(
            "preferences",
            {key: value for key, value in chosen.items() if value != getattr(self._defaults, key)},
        )
