"""The packs: those that come with each game, and the owner's files in the data folder."""

import os
import re
from functools import cache
from importlib import resources
from pathlib import Path

import msgspec

from device.errors import InputError
from device.textfile import decode, read_limited
from firmware.games import GAMES
from firmware.packs import PACK_VERSION, Card, Pack, PackError, card_fault, parse_pack

HOUSE = "house"
PACKS = "packs"


def check_pack_name(name: str) -> str:
    if not re.fullmatch(r"\w([\w -]{0,38}\w)?", name):
        raise InputError(f"{name!r} cannot name a pack. Use up to 40 letters, digits, spaces, dashes and underscores.")
    return name


def fault_of(game: str, card: Card) -> str:
    kinds = GAMES[game].kinds
    if card.kind not in kinds:
        return f"the kind {card.kind!r} is not one of {', '.join(kinds)}"
    return card_fault(card) or GAMES[game].card_fault(card)


def read_pack(data: bytes, name: str, game: str) -> Pack:
    try:
        pack = parse_pack(decode(data, name))
    except PackError as error:
        raise InputError(f"{name}: {error}.") from None
    if pack.game != game:
        raise InputError(f"{name} is a pack for {pack.game!r}, not for {game}.")
    pack = pack.upgraded(GAMES[game].by_name)
    for card in pack.cards:
        if fault := fault_of(game, card):
            raise InputError(f"{name}, card {card.name!r}: {fault}.")
    return pack


@cache
def bundled(game: str) -> dict[str, Pack]:
    folder = resources.files("firmware").joinpath(game.replace("-", "_"))
    files = sorted((file for file in folder.iterdir() if file.name.endswith(".toml")), key=lambda file: file.name)
    return {file.name.removesuffix(".toml"): read_pack(file.read_bytes(), file.name, game) for file in files}


def no_cards(game: str) -> Pack:
    return Pack(PACK_VERSION, game, "No cards")


def write_whole(path: Path, data: bytes) -> None:
    """After a power cut the file is the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


class Shelf:
    def __init__(self, data: Path | None) -> None:
        self._folder = data / PACKS if data else None
        self._read: dict[Path, tuple[tuple[int, int], Pack | str]] = {}
        self.problems: dict[str, list[str]] = {}  # by game, as of the last look

    def path(self, game: str, name: str) -> Path:
        if self._folder is None:
            raise InputError("Packs need a data folder. Give --data.")
        return self._folder / game / f"{check_pack_name(name)}.toml"

    def packs(self, game: str) -> dict[str, Pack]:
        """An owner's pack stands in for a bundled one of the same name. A broken one is skipped."""
        packs, problems = dict(bundled(game)), []
        for path in sorted((self._folder / game).glob("[!.]*.toml")) if self._folder else ():
            found = self._load(game, path)
            if isinstance(found, str):
                problems.append(found)
            else:
                packs[path.stem] = found
        self.problems[game] = problems
        return packs

    def all_problems(self) -> list[str]:
        for game in GAMES:
            self.packs(game)
        return [problem for problems in self.problems.values() for problem in problems]

    def _load(self, game: str, path: Path) -> Pack | str:
        try:
            stat = path.stat()
        except OSError as error:
            return f"{path.name} cannot be read: {error.strerror}."
        stamp = (stat.st_mtime_ns, stat.st_size)
        if path not in self._read or self._read[path][0] != stamp:
            try:
                check_pack_name(path.stem)
                self._read[path] = stamp, read_pack(read_limited(path), path.name, game)
            except InputError as error:
                self._read[path] = stamp, str(error)
        return self._read[path][1]

    def save(self, name: str, pack: Pack) -> None:
        import tomli_w

        path = self.path(pack.game, name)
        if path.exists() or pack != bundled(pack.game).get(name):
            write_whole(path, tomli_w.dumps(msgspec.to_builtins(pack)).encode())
