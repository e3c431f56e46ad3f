"""Cards' pictures: small JPEG files, each named after its contents. Packs and games hold only those names."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from device.storage.pack_files import PACKS
from device.system.errors import InputError
from device.system.files import write_whole
from firmware.api.packs import PICTURE_KEY

PICTURES = "pictures"
# Bytes. Together they leave room for the database in a backup that the host page will take.
MOST_IN_PACKS, MOST_LOOSE = 50_000_000, 25_000_000


def key_of(picture: bytes) -> str:
    return hashlib.sha256(picture).hexdigest()[:24]


class Pictures:
    """One that is in no pack is loose: only past games and earlier lists show it. Any thread may use this."""

    def __init__(self, data: Path | None) -> None:
        self._data = data

    def _path(self, key: str) -> Path:
        if self._data is None or not re.fullmatch(PICTURE_KEY, key):
            raise FileNotFoundError(key)
        return self._data / PICTURES / f"{key}.jpg"

    def has(self, key: str) -> bool:
        with suppress(OSError):
            return self._path(key).is_file()
        return False

    def read(self, key: str) -> bytes:
        """Empty if it is missing or damaged. Its card is then shown as one without a picture."""
        with suppress(OSError):
            if key_of(picture := self._path(key).read_bytes()) == key:
                return picture
        return b""

    def keep(self, pictures: Sequence[bytes], *, for_a_pack: bool) -> list[str]:
        if self._data is None:
            raise InputError("Pictures need a data folder. Give --data.")
        if self._tidy() + sum(map(len, pictures)) > MOST_IN_PACKS and for_a_pack:
            raise InputError(
                f"The packs' pictures would pass the limit of {MOST_IN_PACKS // 1_000_000} MB. "
                "Delete a pack that you no longer play."
            )
        keys = list(map(key_of, pictures))
        try:
            for key, picture in zip(keys, pictures, strict=True):
                write_whole(self._path(key), picture)
        except OSError as error:
            raise InputError(f"The pictures were not saved: {error.strerror}.") from None
        return keys

    def freshen(self, keys: Iterable[str]) -> None:
        """If they come loose now, they are the last to go."""
        for key in keys:
            with suppress(OSError):
                os.utime(self._path(key))

    def take_from(self, folder: Path) -> None:
        """Those of a backup, which is on the same disk."""
        for source in folder.glob("*.jpg"):
            (target := self._path(source.stem)).parent.mkdir(exist_ok=True)
            source.replace(target)
        self._tidy()

    def _tidy(self) -> int:
        """Delete the oldest loose ones that are over their limit. Returns the size of those in packs. Their files
        are searched and not parsed, so that a pack with a mistake in it keeps its pictures."""
        assert self._data is not None
        files, used = {}, set()
        for pack in self._data.glob(f"{PACKS}/*/*.toml"):
            with suppress(OSError):
                used |= set(re.findall(PICTURE_KEY, pack.read_bytes().replace(b"\0", b"").decode("latin-1")))
        for path in self._data.glob(f"{PICTURES}/*.jpg"):
            with suppress(OSError):
                files[path] = path.stat()
        in_packs = sum(stat.st_size for path, stat in files.items() if path.stem in used)
        room = min(MOST_LOOSE, MOST_IN_PACKS + MOST_LOOSE - in_packs)
        for path in sorted((path for path in files if path.stem not in used), key=lambda path: -files[path].st_mtime):
            if (room := room - files[path].st_size) < 0:
                with suppress(OSError):
                    path.unlink()
        return in_packs
