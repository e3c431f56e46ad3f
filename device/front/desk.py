"""The card desk, as its page has it. Use it only on the table's thread."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from device.activities import Context
from device.activities.card_desk_work import DeskWork, Naming, Sorting, Tagging
from device.activities.tagging import Busy
from device.cards import pack_changes
from device.cards.import_export import letters_note
from device.cards.pack_editor import PackEditor
from device.cards.photo import turned
from device.core.table import Table
from device.front.host import HostFront
from device.locale.words import Words, refusing, text_of, worded
from device.storage import earlier_lists
from device.system.errors import InputError
from firmware.api.packs import COIN, Card
from firmware.api.text import Text, Verbatim, msg

Data = dict[str, Any]
_REMOVING = "removing "


class DeskFront:
    def __init__(self, table: Table, context: Context, host: HostFront) -> None:
        self._table = table
        self._context = context
        self._host = host

    def deck(self, game: str, pack: str) -> PackEditor:
        return PackEditor(self._context.store.library, game, pack)

    def _work(self, deck: PackEditor) -> DeskWork | None:
        work = self._table.activity
        if isinstance(work, DeskWork) and (work.editor.game, work.editor.name) == (deck.game, deck.name):
            return work
        return None

    @property
    def taps(self) -> int:
        """A card that is refused changes nothing, so nobody is told of it. This count moves."""
        return self._table.activity.taps if isinstance(self._table.activity, DeskWork) else 0

    def sheet(self, deck: PackEditor, words: Words) -> Data:
        """During a game it has no cards, since the game may be learning some."""
        if self._table.in_play:
            return {"closed": words(msg("A game is in play. The desk opens again when it is over."))}
        library, work = deck.library, self._work(deck)
        past = earlier_lists.headings(library, deck.game, deck.name)
        sheet: Data = {
            "earlier": [
                {"number": number, "when": f"{datetime.fromtimestamp(was.when):%Y-%m-%d %H:%M}"}
                | {"before": words(_change_of(was.before)), "cards": was.cards, "tags": was.tagged}
                for number, was in past.items()
            ],
            "built_in": library.pack_files.is_built_in(deck.game, deck.name),
            "kinds": list(deck.kit.kinds),
        }
        try:
            pack, tags = deck.pack, deck.tags
        except InputError as error:
            return sheet | {
                "problem": words(text_of(error)),
                "changed": library.pack_files.path(deck.game, deck.name).exists(),
            }
        copies = sorted({1, *library.copies(deck.game, deck.name)})
        return sheet | {
            "changed": pack != library.catalogue.packs(deck.game).get(deck.name),
            "problem": " ".join(p for p in library.pack_files.problems[deck.game] if p.startswith(f"{deck.name}.toml")),
            "cards": [_card(deck, card, [tags.get((card.id, copy)) for copy in copies]) for card in pack.cards],
            "work": work and _progress(work, words),
        }

    @contextmanager
    def _change(self) -> Iterator[None]:
        self._host.between_games()
        if isinstance(self._table.activity, Busy):
            raise refusing(msg("The box is busy with a file. Try again in a moment."))
        self._host.catch_up()
        try:
            with self._host.change():
                yield
        except OSError as error:
            raise refusing(msg("That was not saved: {cause}.", cause=Verbatim(str(error.strerror)))) from None

    def make(self, deck: PackEditor) -> None:
        with self._change():
            deck.make_if_new()

    def give_pictures(self, deck: PackEditor, pictures: Sequence[str], card: str) -> None:
        """To one card, or else to those that are tapped next."""
        with self._change():
            if card:
                deck.put(replace(deck.card(card), picture=pictures[0]))
            else:
                self._table.go(Sorting(self._context, deck, pictures))

    def do(self, deck: PackEditor, what: str, card: str, value: str) -> str:
        """Returns what there is to tell."""
        with self._change():
            told = self._to_the_pack(deck, what, value)
            if told is None:
                told = self._at_work(deck, what, card, value)
            return self._to_a_card(deck, what, card, value) if told is None else told

    def _to_the_pack(self, deck: PackEditor, what: str, value: str) -> str | None:
        match what:
            case "add":
                return letters_note([deck.add(value)])
            case "go-back" if value.isdecimal():
                told = pack_changes.go_back(deck.library, deck.game, deck.name, int(value))
            case "delete":
                told = pack_changes.delete(deck.library, deck.game, deck.name)
            case "stop":
                told = ""
            case _:
                return None
        if self._work(deck):
            self._table.go(self._context.menu())
        return told

    def _at_work(self, deck: PackEditor, what: str, card: str, value: str) -> str | None:
        match what, self._work(deck):
            case "naming", _:
                self._table.go(Naming(self._context, deck))
            case "tag", _:
                self._table.go(Tagging(self._context, deck, deck.card(card)))
            case "name-sticker", Naming() as naming:
                named = naming.name(_sticker(card), value)
                return letters_note([named] if named else [])
            case "target", Sorting() as sorting:
                sorting.target = card and deck.card(card).id
            case "keep", Sorting() as sorting:
                sorting.keep()
            case "keep-all", Sorting() as sorting:
                for _ in sorting.pictures[len(sorting.given) :]:
                    sorting.keep()
            case "skip", Sorting() as sorting:
                sorting.skip()
            case "undo", Sorting() as sorting:
                sorting.undo()
            case _:
                return None
        return ""

    def _to_a_card(self, deck: PackEditor, what: str, id: str, value: str) -> str:
        match what:
            case "name":
                return letters_note([deck.rename(id, value)])
            case "kind":
                deck.change(id, kind=value)
            case "symbols":
                deck.change(id, symbols=(value,), coin=False)
            case "turn" if picture := deck.library.pictures.read(deck.card(id).picture):
                deck.change(id, picture=deck.library.pictures.keep([turned(picture)], for_a_pack=True)[0])
            case "drop-picture":
                deck.change(id, picture="")
            case "forget-tag":
                deck.forget_tag(id)
            case "remove":
                name = deck.card(id).name
                deck.remove(id)
                return worded(
                    msg("{name} is removed. The earlier lists, below, can bring it back.", name=Verbatim(name))
                )
            case _:
                raise refusing(msg("That cannot be done just now."))
        return ""


def _change_of(stored: str) -> Text:
    """An earlier list says in English what came after it."""
    changes = (
        *(msg("an upload"), msg("a photo"), msg("going back"), msg("going back to the built-in pack")),
        *(msg("deleting the pack"), msg("the box rewrote the file")),
    )
    if stored.startswith(_REMOVING):
        return msg("removing {name}", name=Verbatim(stored.removeprefix(_REMOVING)))
    return next((change for change in changes if change.id == stored), Verbatim(stored))


def _sticker(digits: str) -> bytes:
    try:
        return bytes.fromhex(digits)
    except ValueError:
        raise refusing(msg("Tap the card on the box first.")) from None


def _card(deck: PackEditor, card: Card, tags: list[bytes | None]) -> Data:
    return {
        "id": card.id,
        "name": card.name,
        "kind": card.kind,
        "icon": card.icon,
        "symbols": " ".join((*card.symbols, *[COIN] * card.coin)),
        "picture": card.picture,
        "takes_tag": deck.kit.is_tagged(card),
        "tag": tags[0].hex().upper() if tags[0] else "",
        "copies": sum(map(bool, tags[1:])),
    }


def _progress(work: DeskWork, words: Words) -> Data:
    data: Data = {"request": words(work.request), "told": words(work.told), "refused": work.refused, "taps": work.taps}
    if isinstance(work, Naming):
        return data | {"stickers": [uid.hex() for uid in work.waiting]}
    if isinstance(work, Sorting):
        given = [given.card.name if given.card else "" for given in work.given]
        return data | {"pictures": work.pictures, "given": given, "target": work.target}
    return data
