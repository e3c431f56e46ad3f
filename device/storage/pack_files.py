"""The packs: those that come with each game, and the owner's files in the data folder."""

import re
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

import msgspec

from device.catalogue import Catalogue
from device.catalogue.pack_file import read_pack
from device.locale.words import refusing
from device.system.errors import InputError
from device.system.files import replacing
from device.system.textfile import read_limited
from device.system.toml_files import with_mark, without_mark
from firmware.api.packs import Pack
from firmware.api.text import Verbatim, msg
from firmware.api.toml import table_in

PACKS = "packs"


def check_pack_name(name: str) -> str:
    if not re.fullmatch(r"\w([\w -]{0,38}\w)?", name):
        raise refusing(
            msg(
                "{name} cannot name a pack. Use up to 40 letters, digits, spaces, dashes and underscores.",
                name=Verbatim(repr(name)),
            )
        )
    return name


def as_toml(pack: Pack) -> bytes:
    import tomli_w

    table = msgspec.to_builtins(pack)
    for card in table.get("cards", ()):
        if "names" in card:
            card["names"] = dict(card["names"])
    return with_mark(tomli_w.dumps(table).encode())


def is_as_we_write_it(file: bytes) -> bool:
    import tomli_w

    with suppress(ValueError):
        return tomli_w.dumps(table_in(file.decode())).encode() == without_mark(file)
    return False


class PackFiles:
    def __init__(self, data: Path | None, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._folder = data / PACKS if data else None
        self._read: dict[Path, tuple[tuple[int, ...], Pack | str]] = {}
        self._unfiled: dict[str, dict[str, Pack]] = {}  # by game, when there is no data folder
        self.problems: dict[str, list[str]] = {}  # by game, as of the last look

    def path(self, game: str, name: str) -> Path:
        if self._folder is None:
            raise InputError("Packs need a data folder. Give --data.")
        return self._folder / game / f"{check_pack_name(name)}.toml"

    def packs(self, game: str) -> dict[str, Pack]:
        """An owner's pack stands in for a bundled one of the same name. A broken one is skipped."""
        packs, problems = {**self._catalogue.packs(game), **self._unfiled.get(game, {})}, []
        for path in self._files_of(game):
            found = self._load(game, path)
            if isinstance(found, str):
                problems.append(found)
            else:
                packs[path.stem] = found
        self.problems[game] = problems
        return packs

    def _files_of(self, game: str) -> list[Path]:
        if self._folder is None or game not in self._catalogue.with_cards:
            return []
        return sorted((self._folder / game).glob("[!.]*.toml"))

    def all_problems(self) -> list[str]:
        self.problems = {}
        for game in self._catalogue.with_cards:
            self.packs(game)
        return [problem for problems in self.problems.values() for problem in problems]

    def _load(self, game: str, path: Path) -> Pack | str:
        try:
            stat = path.stat()
        except OSError as error:
            return f"{path.name} cannot be read: {error.strerror}."
        stamp = (stat.st_mtime_ns, stat.st_size, stat.st_ino)
        if path not in self._read or self._read[path][0] != stamp:
            try:
                check_pack_name(path.stem)
                self._read[path] = stamp, read_pack(read_limited(path), path.name, self._catalogue.with_cards[game])
            except InputError as error:
                self._read[path] = stamp, str(error)
        return self._read[path][1]

    def is_built_in(self, game: str, name: str) -> bool:
        return name in self._catalogue.packs(game)

    def saving(self, name: str, pack: Pack) -> AbstractContextManager[None]:
        """The file changes only if the block succeeds."""
        path = self.path(pack.game, name)
        if not path.exists() and pack == self._catalogue.packs(pack.game).get(name):
            return nullcontext()
        return replacing(path, as_toml(pack))

    def save(self, name: str, pack: Pack) -> None:
        with self.saving(name, pack):
            pass

    def keep(self, name: str, pack: Pack) -> None:
        """As `save`, but with no data folder it lasts only until the table stops."""
        if self._folder:
            self.save(name, pack)
        else:
            self._unfiled.setdefault(pack.game, {})[name] = pack
