"""The card library: which tag is on which card. A tag is known by its whole UID, and never written to."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from random import Random

from msgspec.structs import replace

from device.errors import InputError
from device.storage.database import Database, NotSaved
from device.storage.shelf import HOUSE, Shelf, bundled, no_cards
from firmware.games import GAMES
from firmware.packs import Card, Pack, card_fault, tidy
from firmware.protocol import Refusal

CHANGING_UID = "That is a phone or a bank card: its ID changes at every tap. Use a sticker."
MOST_COPIES = 99


@dataclass(frozen=True)
class Tagged:
    game: str
    pack: str
    card: str
    copy: int = 1


def is_changing(uid: bytes) -> bool:
    """ISO 14443-3 keeps 4-byte UIDs that start with 08 for random ones."""
    return len(uid) == 4 and uid[0] == 0x08


def numbered(number: int | str) -> Card:
    return Card(f"Card {number}", id=f"#{number}")


def pretend_uid(game: str, pack: str, card: str) -> bytes:
    """The 7-byte UID of a sticker on a pretend card. 04 is the maker's code of an NTAG."""
    return b"\x04" + hashlib.sha256(f"{game}/{pack}/{card}".encode()).digest()[:6]


@cache
def _pretend_house_tags() -> dict[bytes, Tagged]:
    return {
        pretend_uid(game, HOUSE, card.id): Tagged(game, HOUSE, card.id)
        for game in GAMES
        for card in bundled(game).get(HOUSE, no_cards(game)).cards
    }


class Library:
    """With `pretend`, for demos and the virtual table, every card has a tag without being enrolled."""

    def __init__(self, database: Database, *, pretend: bool = False) -> None:
        self.database = database
        self.shelf = Shelf(database.folder)
        self.pretend = pretend
        self._unstored = dict(_pretend_house_tags()) if pretend else {}

    def pack(self, game: str, name: str) -> Pack:
        """With the owner's own names, and the cards that have only a number."""
        if not GAMES[game].kinds:
            return no_cards(game)
        packs = self.shelf.packs(game)
        if name not in packs:
            broken = [problem for problem in self.shelf.problems[game] if problem.startswith(f"{name}.toml")]
            raise InputError(broken[0] if broken else f"{game} has no pack {name!r}. It has: {', '.join(packs)}.")
        pack = packs[name]
        extra = {card for card, _ in self.tags(game, name) if card[:1] == "#" and card[1:].isdecimal()}
        extra -= {card.id for card in pack.cards}
        cards = pack.cards + tuple(numbered(n) for n in sorted(int(card[1:]) for card in extra))
        rows = self.database.rows("SELECT card, name, meant FROM names WHERE game = ? AND pack = ?", (game, name))
        names = {card: (own, meant) for card, own, meant in rows}

        def named(card: Card) -> Card:
            own, meant = names[card.id]
            return replace(GAMES[game].by_name(replace(card, name=meant)) if meant else card, name=own)

        return replace(pack, cards=tuple(named(card) if card.id in names else card for card in cards))

    def tags(self, game: str, pack: str) -> dict[tuple[str, int], bytes]:
        """UIDs by card and copy."""
        rows = self.database.rows("SELECT card, copy, uid FROM tags WHERE game = ? AND pack = ?", (game, pack))
        return {(card, copy): uid for card, copy, uid in rows}

    def copies(self, game: str, pack: str) -> list[int]:
        return sorted({copy for _, copy in self.tags(game, pack)})

    def find(self, uid: bytes) -> Tagged | None:
        rows = self.database.rows("SELECT game, pack, card, copy FROM tags WHERE uid = ?", (uid,))
        return Tagged(*rows[0]) if rows else self._unstored.get(uid)

    def identify(self, uid: bytes) -> Tagged:
        """As `find`, but an unknown tag is refused with the reason."""
        if tagged := self.find(uid):
            return tagged
        raise Refusal(CHANGING_UID if is_changing(uid) else "The box does not know that card.")

    def card(self, tagged: Tagged) -> Card:
        with suppress(InputError, KeyError):
            for card in self.pack(tagged.game, tagged.pack).cards:
                if card.id == tagged.card:
                    return card
        return numbered(tagged.card[1:]) if tagged.card[:1] == "#" else Card(tagged.card, id=tagged.card)

    def whose(self, tagged: Tagged) -> str:
        title = GAMES[tagged.game].title if tagged.game in GAMES else tagged.game
        return f"{title}, {tagged.pack}" + (f", copy {tagged.copy}" if tagged.copy > 1 else "")

    def in_use(self, tagged: Tagged) -> str:
        return f"That tag is already on {self.card(tagged).name} ({self.whose(tagged)})."

    def pretend_tag(self, game: str, pack: str, card: str) -> bytes:
        uid = pretend_uid(game, pack, card)
        self._unstored[uid] = Tagged(game, pack, card)
        return uid

    def bind(self, uid: bytes, to: Tagged) -> None:
        """A tag that the card had before is forgotten."""
        if is_changing(uid):
            raise InputError(CHANGING_UID)
        if owner := self.find(uid):
            raise InputError(self.in_use(owner))
        with self.database.writing() as db:
            db.execute(
                "INSERT OR REPLACE INTO tags VALUES (?, ?, ?, ?, ?)",
                (uid, to.game, to.pack, to.card, to.copy),
            )

    def unbind(self, uid: bytes) -> None:
        if not self._unstored.pop(uid, None):
            with self.database.writing() as db:
                db.execute("DELETE FROM tags WHERE uid = ?", (uid,))

    def learn(self, uid: bytes, game: str, pack: str, rng: Random) -> Card:
        """The number is random: counting up would tell in which order, and so by whom, letters were posted."""
        taken = {card.id for card in self.pack(game, pack).cards} | {t.card for t in self._unstored.values()}
        free = [n for n in range(100, max(1000, 200 + 2 * len(taken))) if f"#{n}" not in taken]
        card = numbered(rng.choice(free))
        try:
            self.bind(uid, Tagged(game, pack, card.id))
        except NotSaved:
            self._unstored[uid] = Tagged(game, pack, card.id)
        return card

    def rename(self, tagged: Tagged, name: str) -> None:
        card = replace(self.card(tagged), name=tidy(name))
        if fault := card_fault(card) or GAMES[tagged.game].card_fault(card):
            raise InputError(f"Not renamed: {fault}.")
        with self.database.writing() as db:
            db.execute(
                "INSERT INTO names VALUES (?, ?, ?, ?, NULL) ON CONFLICT DO UPDATE SET name = excluded.name",
                (tagged.game, tagged.pack, card.id, card.name),
            )
