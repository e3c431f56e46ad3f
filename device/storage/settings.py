"""Small things that the box remembers. They outlast a full disk in memory."""

from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from device.storage.database import Database, NotSaved
from device.system.config import Preferences, convert

PRIVATE = ("pin", "phones", "roster", "recent names")  # keys to doors, and who sits here: they stay out of backups
Value = TypeVar("Value")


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
            self.preferences = self._with(self.get("preferences", dict[str, Any], {}))

    def get(self, key: str, kind: type[Value], default: Value) -> Value:
        try:
            return msgspec.convert(self._values[key], kind, str_keys=True)
        except (KeyError, msgspec.ValidationError):
            return default

    @property
    def saved(self) -> bool:
        return self._database.saving

    def set(self, key: str, value: Any) -> None:
        self._values[key] = msgspec.to_builtins(value, str_keys=True)
        with suppress(NotSaved), self._database.writing() as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, msgspec.json.encode(value)))

    def _with(self, changes: dict[str, Any]) -> Preferences:
        return convert(msgspec.structs.asdict(self._defaults) | changes, Preferences)

    def prefer(self, **changes: Any) -> None:
        """Only what differs from the configuration file is stored, so the file still sets the rest."""
        self.preferences = self._with(self.get("preferences", dict[str, Any], {}) | changes)
        chosen = msgspec.structs.asdict(self.preferences)
        self.set(
            "preferences",
            {key: value for key, value in chosen.items() if value != getattr(self._defaults, key)},
        )
