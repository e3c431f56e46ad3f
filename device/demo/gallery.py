"""Every kind of screen, gathered by playing."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from PIL import Image

from device.demo.hands import Motions
from device.demo.players import DemoPlayers
from device.panels.draw import cannot_draw, draw
from device.panels.menus import Entry, Group, label
from device.panels.screens import Listing, Screen
from device.storage.library import Tagged, pretend_uid
from device.storage.shelf import HOUSE
from device.storage.store import Store
from device.table import Table
from device.web.phones import LONGEST_NAME, Line, Phones
from device.web.pin import Pin
from firmware.games import GAMES
from firmware.prompts import Read
from firmware.protocol import TABLE, UNTAGGED, Answer, Refusal
from hal.frames import HEIGHT, WIDTH, unpack
from hal.mock import MockHardware
from hal.ports import BOX

LONG_NAME = "Grandmother's whalebone corset"
_SCALE = 4


class Camera(MockHardware):
    """Keeps the first screen of each kind, and every screen that is clipped."""

    def __init__(self, pods: int, album: dict[str, Screen]) -> None:
        super().__init__(range(1, pods + 1))
        self.table: Table | None = None
        self._album = album

    def show(self, panel: int, frame: bytes, *, urgent: bool = False) -> None:
        super().show(panel, frame)
        if self.table and panel in self.table.panels:
            screen, session = self.table.panels[panel].screen(), self.table.session
            around = screen.frame
            shape = "" if not isinstance(screen, Listing) else "list" if session else f"list {screen.items[0].icon}"
            words = (session.game.name if session else "menu", around.title, shape, "secret" * around.secret)
            name = "-".join(re.findall(r"[a-z]+", " ".join(words).lower()))
            if "take the box," in repr(screen):
                name = "take-the-box"
            elif LONG_NAME[:11] in repr(screen):
                name += "-long-name"
            self._album.setdefault(f"{name}-clipped-{len(self._album)}" if draw(screen).clipped else name, screen)


def _seat(pods: int, album: dict[str, Screen], seed: int, store: Store | None = None) -> DemoPlayers:
    camera = Camera(pods, album)
    camera.table = Table(camera, store or Store(None, pretend=True), rng=Random(seed), power_off=lambda: None)
    camera.table.store.settings.prefer(talk_seconds=45)
    camera.table.run_for(1)
    return DemoPlayers(camera.table, camera, Random(seed))


def _paths(entries: list[Entry] | tuple[Entry, ...]) -> Iterator[list[str]]:
    for entry in entries:
        if isinstance(entry, Group):
            yield from ([label(entry), *path] for path in _paths(entry.entries[:4]))
        elif entry.prompt.text or (isinstance(entry.prompt, Read) and entry.prompt.pages):
            yield [label(entry)]


def _browse(players: DemoPlayers, number: int) -> Motions:
    """Turn every page, peek at every secret, and open everything in the menu."""
    hands, panel = players.hands, players.table.panels[number]
    yield from hands.clear(panel, number)
    for _ in range(3 * len(panel.view.pages) + 1):
        yield from hands.press(number, "next")
    yield from hands.hold(number, "peek")
    for _ in panel.view.secrets:
        yield from hands.press(number, "next")
    yield from hands.let_go(number, "peek")
    for path in list(_paths(list(panel.entries()))):
        yield from hands.clear(panel, number)
        yield from hands.open(panel, path, number)
    yield from hands.clear(panel, number)


def _games(album: dict[str, Screen], seeds: int) -> None:
    for game in GAMES.values():
        for count in (game.players[-1], game.players[0], 5):
            for pods, extra in ((count, []), (0, [UNTAGGED])):
                options: list[str] = []
                for option in [*extra, *(reversed(list(game.options)) if pods or count == 5 else ())]:
                    try:
                        if option in extra or option not in (UNTAGGED, "first-game"):
                            options = list(game.settled(count, [*options, option]))
                    except Refusal:
                        continue
                for seed in range(seeds if count in game.players else 0):
                    _one_game(_seat(pods, album, seed), game.name, count, options, long_names=seed % 2 == 1)


def _one_game(players: DemoPlayers, game: str, count: int, options: list[str], *, long_names: bool) -> None:
    table = players.table
    library = table.store.library
    for number, card in enumerate(library.pack(game, HOUSE).of_kind("clue") if long_names else ()):
        library.rename(Tagged(game, HOUSE, card.id), f"{LONG_NAME[:-3]}{number:3}")
    players.start(game, count, options)
    assert table.session is not None
    moves = table.session.entry.moves
    for stop in (70, 10_000):
        players.play_on(until=lambda stop=stop: len(moves) >= stop)  # type: ignore[misc]
        for number in list(table.panels)[:3]:
            players.perform(_browse(players, number))
    for card in table.session.setup.pack.cards[:3]:
        players.perform(players.hands.tap(pretend_uid(game, HOUSE, card.id)))


def _around_the_games(album: dict[str, Screen]) -> None:
    players = _seat(2, album, 0, Store(None))
    table, hands = players.table, players.hands
    deck = f"{next(iter(GAMES))}/{HOUSE}"
    tags = [pretend_uid("", "", str(number)) for number in range(4)]
    players.perform(_browse(players, BOX))
    for path, taps in (
        (("enrol", deck), tags[:3]),
        (("identify",), [tags[0], b"\x08abc"]),
        (("replace", deck), []),
        (("rename",), tags[:1]),
        (("check", deck), tags[1:]),
    ):
        players.perform(hands.answer(Answer(TABLE, "menu", ("cards", *path))))
        for uid in taps:
            players.perform(hands.tap(uid))
        if path[0] == "check":
            players.perform(hands.answer(Answer(TABLE, "report")))
            players.perform(_browse(players, BOX))
        players.perform(hands.answer(Answer(TABLE, "done")))
    table.run_for(70)
    players.perform(hands.press(BOX, "ok"))
    players.perform(hands.answer(Answer(TABLE, "guide", ("4",))))
    assert isinstance(table.hardware, Camera)
    table.hardware.plug(2, False)
    table.run_for(20)
    players.perform(hands.answer(Answer(TABLE, "@pause")))


def _cafe(album: dict[str, Screen]) -> None:
    players = _seat(0, album, 0)
    table = players.table
    phones, line = Phones(table, lambda: "http://192.168.100.200:8080"), Line(lambda message: None, "")
    Pin(table)
    table.refresh()
    players.perform(players.hands.answer(Answer(TABLE, "@pin")))
    phones.open(line, "")
    phones.knock(line, 12, "W" * LONGEST_NAME)
    players.perform(players.hands.answer(Answer(TABLE, "@phone", ("yes",))))
    players.perform(_browse(players, BOX))


def gather(seeds: int = 2) -> dict[str, Screen]:
    album: dict[str, Screen] = {}
    _around_the_games(album)
    _cafe(album)
    _games(album, seeds)
    return album


def save_gallery(folder: Path) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    frames = {name: draw(screen).frame for name, screen in gather().items()} | {"cannot-draw": cannot_draw()}
    for name, frame in frames.items():
        unpack(frame).resize((WIDTH * _SCALE, HEIGHT * _SCALE), Image.Resampling.NEAREST).save(folder / f"{name}.png")
    return len(frames)
