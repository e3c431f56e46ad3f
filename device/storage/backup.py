"""The whole store in one zip file, and back. docs/storage.md describes it."""

import json
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from typing import IO, Any

from device.catalogue import Catalogue
from device.storage.database import DATABASE, Database, connect, refuse_if_newer, unused_name
from device.storage.journal import PLAYING, Journal
from device.storage.schema import migrate
from device.storage.settings import PRIVATE
from device.storage.shelf import PACKS, write_whole
from device.storage.store import Store
from device.system.config import CONFIG_FILE, load_config, parse_config
from device.system.errors import InputError

BACKUP_VERSION = 1
LARGEST_BACKUP = 500_000_000  # unpacked
_MANIFEST = "letterbox-backup.json"
_PACK_FILE = re.compile(rf"{PACKS}/[a-z0-9-]+/[^/\\.\0][^/\\\0]{{0,99}}\.toml")
_SCHEMA = "SELECT type, name FROM sqlite_master ORDER BY name"


def write_backup(database: Database, target: Path, *, with_game_in_play: bool) -> None:
    """Without the game in play, the copy is rebuilt, so that no trace of its secrets is left in free pages."""
    folder = database.folder
    assert folder is not None
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
        copy, draft = Path(scratch) / DATABASE, Path(scratch) / "draft.zip"
        with closing(connect(copy)) as db:
            database.connection.backup(db)
            db.execute("PRAGMA journal_mode = DELETE")
            db.executemany("DELETE FROM settings WHERE key = ?", [(key,) for key in PRIVATE])
            if not with_game_in_play:
                db.execute("DELETE FROM moves WHERE game IN (SELECT id FROM games WHERE status = ?)", (PLAYING,))
                db.execute("DELETE FROM games WHERE status = ?", (PLAYING,))
            db.execute("VACUUM")
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(_MANIFEST, json.dumps({"version": BACKUP_VERSION}))
            archive.write(copy, DATABASE)
            for path in (folder / CONFIG_FILE, *sorted(folder.glob(f"{PACKS}/*/[!.]*.toml"))):
                if path.is_file():
                    archive.write(path, path.relative_to(folder))
        draft.chmod(0o600)
        draft.replace(target)


def save_backup(data: Path, target: Path) -> None:
    if not (data / DATABASE).exists():
        raise InputError(f"There is nothing to back up in {data}. Check --data.")
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{target} cannot be written: give a file name in a folder that exists.")
    if target.is_file() and target.stat().st_size and not _is_backup(target):
        raise InputError(f"{target} exists and is not a backup. Choose another name.")
    with closing(Database(data)) as database:
        write_backup(database, target, with_game_in_play=True)


def _is_backup(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return _MANIFEST in archive.namelist()


def unpack_backup(source: Path | IO[bytes], into: Path, name: str) -> None:
    """Check every part. Only the names that a backup can hold are unpacked."""
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(info.file_size for info in archive.infolist()) > LARGEST_BACKUP:
                raise InputError(f"{name} unpacks to over {LARGEST_BACKUP // 1_000_000} MB, which is the limit.")
            if (version := json.loads(archive.read(_MANIFEST))["version"]) > BACKUP_VERSION:
                raise InputError(f"{name} is from a newer Letterbox (format {version}). Upgrade Letterbox first.")
            for member in archive.namelist():
                if member in (DATABASE, CONFIG_FILE) or _PACK_FILE.fullmatch(member):
                    archive.extract(member, into)
                elif member != _MANIFEST and not member.endswith("/"):
                    raise InputError(f"{name} holds {member!r}, which is no part of a backup.")
        with closing(connect(into / DATABASE, "mode=rw")) as db, closing(connect(":memory:")) as fresh:
            migrate(fresh, refuse_if_newer(db, name) or 1)
            if db.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError
            if db.execute(_SCHEMA).fetchall() != fresh.execute(_SCHEMA).fetchall():
                raise sqlite3.DatabaseError
            migrate(db)
    except (
        zipfile.BadZipFile,
        zlib.error,
        sqlite3.Error,
        KeyError,
        TypeError,
        ValueError,
        EOFError,
        RuntimeError,
    ):
        raise InputError(f"{name} is damaged, or is not a Letterbox backup. Nothing was changed.") from None
    if (into / CONFIG_FILE).exists():
        parse_config((into / CONFIG_FILE).read_bytes(), f"{CONFIG_FILE} in {name}")


def restore_unpacked(store: Store, unpacked: Path) -> str:
    """A box keeps its own name, PIN and configuration, so that a clone is still a table of its own."""
    folder, settings = store.database.folder, store.settings
    assert folder is not None
    kept = unused_name(folder / "backup", "before-restore")
    kept.mkdir()
    write_backup(store.database, kept / "backup.zip", with_game_in_play=True)
    pin, name = settings.get("pin", dict[str, str], {}), settings.get("preferences", dict[str, Any], {}).get("name")
    with closing(connect(unpacked / DATABASE, "mode=ro")) as db:
        db.backup(store.database.connection)
    if (folder / PACKS).exists():
        (folder / PACKS).rename(kept / PACKS)
    if (unpacked / PACKS).exists():
        shutil.move(unpacked / PACKS, folder / PACKS)
    if (config := unpacked / CONFIG_FILE).exists():
        own = folder / CONFIG_FILE
        write_whole(own.with_name("config.restored.toml") if own.exists() else own, config.read_bytes())
    settings.reload()
    store.journal = Journal(store.database)
    if pin:
        settings.set("pin", pin)
    if name:
        settings.prefer(name=name)
    return f"Restored. What it replaced is kept in {kept / 'backup.zip'}."


def restore_file(source: Path, data: Path, catalogue: Catalogue) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        unpack_backup(source, Path(scratch), str(source))
        with Store(data, catalogue, load_config(None, data).table, owner=True) as store:
            return restore_unpacked(store, Path(scratch))
