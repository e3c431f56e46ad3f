"""The last steps of a restore. Each can be done again, so a restore that is cut short ends at the next start."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from device.catalogue.role_deck_file import DECKS
from device.locale.languages import FOLDER as LANGUAGES
from device.storage.database import DATABASE, Database, lock_table
from device.storage.pack_files import PACKS
from device.storage.schema import connect
from device.system.config import CONFIG_FILE
from device.system.errors import InputError

KEPT = "backup.before-restore-*"  # each holds what one restore has replaced
INCOMING = "incoming"  # in one of those: a backup that has been checked. From here on, there is no way but forward
TAKEN_CONFIG = "config.taken.toml"  # in one of those: the configuration that it brought to a box with none


def take_the_database(database: Database, kept: Path) -> None:
    """All or nothing."""
    if (file := kept / INCOMING / DATABASE).exists():
        with closing(connect(file)) as db:
            db.backup(database.connection)
        file.unlink()


def take_the_files(folder: Path, kept: Path) -> None:
    incoming = kept / INCOMING
    for name in (DECKS, PACKS):
        if (incoming / name).exists():
            if (folder / name).exists():
                (folder / name).replace(kept / name)
            (incoming / name).replace(folder / name)
    for language in incoming.glob(f"{LANGUAGES}/*"):  # the box's other languages stay, since older backups have none
        (folder / LANGUAGES).mkdir(exist_ok=True)
        language.replace(folder / LANGUAGES / language.name)
    if (incoming / CONFIG_FILE).exists():
        name = CONFIG_FILE if (kept / TAKEN_CONFIG).exists() else "config.restored.toml"
        (incoming / CONFIG_FILE).replace(folder / name)
    shutil.rmtree(incoming)


def finish_any_restore(database: Database) -> None:
    """Unless a table is running on this folder, and so is still at work on it."""
    folder = database.folder
    if folder is None:
        return
    for incoming in folder.glob(f"{KEPT}/{INCOMING}"):
        with suppress(InputError, OSError, sqlite3.Error):
            database.refuse_stand_in()
            lock = None if database.is_the_tables else lock_table(folder)
            try:
                take_the_database(database, incoming.parent)
                take_the_files(folder, incoming.parent)
            finally:
                if lock:
                    lock.close()
