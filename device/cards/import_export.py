"""A card list into the library, all or nothing, and out again."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from device.cards.card_list import NAME_THE_ENCODING, CardList, ListedCard, read_card_list
from device.cards.columns import COLUMNS, EXTRA_COLUMNS, plain
from device.cards.pack_changes import Contents, contents_of, losses, replace_contents, replaces_ours
from device.catalogue import no_cards
from device.catalogue.pack_file import pack_in
from device.locale.words import text_of, typed, worded
from device.panels.typeset import drawable, undrawable
from device.storage.library import Library, Tagged
from device.storage.pack_files import check_pack_name
from device.system.errors import InputError
from device.system.files import write_whole
from device.system.spreadsheet import to_csv
from device.system.textfile import decode, guess_note
from firmware.api.packs import Card, Pack, numbered, with_ids
from firmware.api.text import BLANK, Series, Text, Verbatim, msg, plural, run_on

_FIELDS = {"symbols": ("symbols", "coin")} | {
    name: (name,) for name in ("kind", "icon", "text", "effects", "role", "traits")
}


def _cards(count: int) -> str:
    return typed(plural("{n} card", "{n} cards", count))


def _distinct(listed: CardList) -> tuple[list[Card], list[int]]:
    """The cards, and which of them each line is. A name can repeat: its Nth line in any copy is the same card."""
    seen: Counter[tuple[str, str, int]] = Counter()
    places: dict[tuple[str, str, int], int] = {}
    cards: list[Card] = []
    which = []
    for line in listed.lines:
        key = line.card.name, line.card.kind
        nth = seen[*key, line.copy]
        seen[*key, line.copy] += 1
        if (*key, nth) not in places:
            places[*key, nth] = len(cards)
            cards.append(line.card)
        which.append(places[*key, nth])
    return cards, which


def _earlier_selves(cards: list[Card], by_tag: Mapping[int, str], old: Pack) -> dict[int, Card]:
    """Which card of the pack each listed card is, by its place in the list. The surest likeness is tried first.
    `by_tag` has the id of the card that carries the tag which the list gives to it."""
    found: dict[int, Card] = {}

    def match(of_the_listed: Callable[[int], Hashable], of_the_old: Callable[[Card], Hashable]) -> None:
        taken, free = {card.id for card in found.values()}, defaultdict[Hashable, list[Card]](list)
        for card in reversed(old.cards):
            if card.id not in taken:
                free[of_the_old(card)].append(card)
        for at in range(len(cards)):
            if at not in found and (alike := free[of_the_listed(at)]):
                found[at] = alike.pop()

    def loosely(card: Card) -> str:
        return plain(card.name) or card.name

    match(lambda at: (cards[at].name, cards[at].kind), lambda card: (card.name, card.kind))
    match(lambda at: (loosely(cards[at]), cards[at].kind), lambda card: (loosely(card), card.kind))
    match(lambda at: loosely(cards[at]), loosely)
    match(by_tag.get, lambda card: card.id)
    match(lambda at: with_ids([cards[at]])[0].id, lambda card: card.id)  # one that has been renamed on the box
    return found


def _merge(listed: CardList, old: Pack, tags: Mapping[tuple[str, int], bytes]) -> tuple[tuple[Card, ...], list[int]]:
    """The new cards, and which of them each line is. A card that the pack had keeps its id, and whatever the
    list has no column for."""
    cards, which = _distinct(listed)
    tagged = {uid: card for (card, _), uid in tags.items()}
    by_tag = {at: tagged[line.uid] for line, at in zip(listed.lines, which, strict=True) if line.uid in tagged}
    unlisted = [field for column, fields in _FIELDS.items() if column not in listed.columns for field in fields]
    for at, was in _earlier_selves(cards, by_tag, old).items():
        kept = {field: getattr(was, field) for field in ("id", "picture", "names", *unlisted)}
        if kept.get("kind", cards[at].kind) != was.kind:  # these belong to a kind
            kept = {field: value for field, value in kept.items() if field not in ("role", "traits", "effects")}
        cards[at] = replace(cards[at], **kept)
    taken = {card.id for card in cards}
    for at, card in enumerate(cards):
        number = re.fullmatch(r"Card (\d+)", card.name)
        if number and not card.id and (numbered_id := numbered(number[1]).id) not in taken:
            cards[at] = replace(card, id=numbered_id)
            taken.add(numbered_id)
    return with_ids(cards), which


class Upload(NamedTuple):
    """What a file would make of a pack."""

    contents: Contents
    notes: tuple[str, ...]


def _as_it_is(library: Library, game: str, name: str) -> Pack:
    exists = check_pack_name(name) in library.pack_files.packs(game) or library.pack_files.path(game, name).exists()
    return library.pack(game, name) if exists else replace(no_cards(game), title=name)


def from_file(library: Library, data: bytes, source: str, game: str, name: str, encoding: str = "") -> Upload:
    """A card list, or a pack's own file."""
    if source.casefold().endswith(".toml"):
        return _from_toml(library, data, source, game, name, encoding)
    listed = read_card_list(data, source, library.catalogue.with_cards[game], encoding)
    return _from_list(library, listed, source, game, name)


def import_cards(library: Library, listed: CardList, source: str, game: str, name: str) -> str:
    return install(library, name, _from_list(library, listed, source, game, name))


def _from_list(library: Library, listed: CardList, source: str, game: str, name: str) -> Upload:
    """The list replaces the pack's. A card that stays keeps its tag, unless the list gives it another."""
    old, old_tags = _as_it_is(library, game, name), library.tags(game, name)
    cards, which = _merge(listed, old, old_tags)
    ids = {card.id for card in cards}
    tags = {key: uid for key, uid in old_tags.items() if key[0] in ids}
    given = [(line, line.uid, cards[at]) for line, at in zip(listed.lines, which, strict=True) if line.uid]
    for line, _, card in given:
        tags.pop((card.id, line.copy), None)
    staying = set(tags.values())
    faults = list(listed.faults)
    first_seen: dict[bytes, ListedCard] = {}
    taken: list[tuple[ListedCard, bytes, Tagged]] = []
    for line, uid, card in given:
        owners = library.matches(uid).items()
        held = [owner for tag, owner in owners if (owner.game, owner.pack) != (game, name) or tag in staying]
        if (other := first_seen.setdefault(uid, line)) is not line:
            faults.append(
                (line.row, f"the UID {uid.hex().upper()} is already on {other.card.name}, in row {other.row}")
            )
        elif held:
            taken.append((line, uid, held[0]))
        tags[card.id, line.copy] = uid
    for (line, uid, _), holder in zip(taken, library.described([owner for *_, owner in taken]), strict=True):
        faults.append((line.row, f"the UID {uid.hex().upper()} is already on {typed(holder)}"))
    if faults:
        rows = "".join(f"\n  row {row}: {cause}." for row, cause in sorted(faults, key=lambda fault: fault[0]))
        raise InputError(
            f"Nothing was imported from {source}:{rows}" + "".join(f"\n{note}" for note in listed.notes if note)
        )
    return Upload(Contents(replace(old, cards=cards), tags), listed.notes)


def _from_toml(library: Library, data: bytes, source: str, game: str, name: str, encoding: str) -> Upload:
    """A card that keeps its id keeps its tags and its picture."""
    text, assumed = decode(data, source, encoding)
    pack = pack_in(text, source, library.catalogue.with_cards[game])
    had = {card.id: card.picture for card in contents_of(library, game, name).pack.cards}
    cards = tuple(replace(card, picture=card.picture or had.get(card.id, "")) for card in pack.cards)
    ids = {card.id for card in cards}
    tags = {key: uid for key, uid in library.tags(game, name).items() if key[0] in ids}
    guessed = guess_note(source, assumed, [card.name for card in cards], NAME_THE_ENCODING)
    return Upload(Contents(replace(pack, cards=cards), tags), (guessed,))


def install(library: Library, name: str, upload: Upload) -> str:
    (pack, tags), notes = upload
    before, kept = contents_of(library, pack.game, name), _keep_as_csv(library, pack.game, name)
    dropped, stand_in = losses(before, upload.contents), replaces_ours(library, name, upload.contents)
    replace_contents(library, name, upload.contents, "an upload")
    counts = {
        "cards": plural("{n} card", "{n} cards", len(pack.cards)),
        "tags": plural("{n} tag", "{n} tags", len(tags)),
    }
    done = run_on(msg("{cards} and {tags} are now in {name}.", name=Verbatim(name), **counts), kept)
    way_back = msg("The card desk on the host page can go back.") if dropped or stand_in else BLANK
    before_it, after_it = map(text_of, (stand_in, *dropped)), map(text_of, (*notes, letters_note(pack.cards)))
    return worded(done, *before_it, way_back, *after_it, joint="\n")


def letters_note(cards: Iterable[Card]) -> str:
    """A warning about names that the screens and the printed cards cannot show, or nothing."""
    names = list(dict.fromkeys(card.name for card in cards if undrawable(card.name)))
    examples = [msg("{name} as {code}", name=Verbatim(name), code=Verbatim(drawable(name))) for name in names[:3]]
    if len(names) > 3:
        examples.append(msg("and {count} more", count=len(names) - 3))
    shown = Series(tuple(examples), "; ")
    warning = msg(
        "Warning: the box's screens and printed cards cannot draw some letters, and show a code instead: {shown}.",
        shown=shown,
    )
    return worded(warning, msg("Phones show the names as they are.")) if names else ""


def _keep_as_csv(library: Library, game: str, name: str) -> Text:
    path = library.pack_files.path(game, name)
    if name not in library.pack_files.packs(game) or not (path.exists() or library.tags(game, name)):
        return BLANK
    previous = path.with_suffix(".previous.csv")
    write_whole(previous, export_cards(library, game, name).encode())
    return msg("The list as it was is kept in {file}.", file=Verbatim(previous.name))


def export_cards(library: Library, game: str, name: str) -> str:
    return to_csv(card_rows(library, game, name))


def save_pictures(library: Library, game: str, name: str, folder: Path) -> dict[str, str]:
    """Returns each file's name, by card. The number keeps them in order, and apart on any file system."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. --pictures needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    files = {}
    for number, card in enumerate(library.pack(game, name).cards, 1):
        if picture := library.pictures.read(card.picture):
            stem = "-".join(re.findall(r"\w+", card.name.casefold())) or "card"
            files[card.id] = f"{number:03}-{stem}.jpg"
            write_whole(folder / files[card.id], picture)
    return files


def card_rows(
    library: Library, game: str, name: str, *, for_excel: bool = False, pictures: Mapping[str, str] | None = None
) -> list[list[str]]:
    """Excel would make a number of a UID such as 04123456 or 1234E567, but not with colons in it."""
    pack, tags = library.pack(game, check_pack_name(name)), library.tags(game, name)
    copies = sorted({1, *(copy for _, copy in tags)})
    implied = [
        (card, library.catalogue.with_cards[game].cards.by_name(replace(card, role="", traits=())))
        for card in pack.cards
    ]
    needed = (
        len(copies) > 1,
        any(card.text for card in pack.cards),
        any(card.effects for card in pack.cards),
        any(card.role != by_name.role for card, by_name in implied),
        any(card.traits != by_name.traits for card, by_name in implied),
    )
    columns = [*COLUMNS, *(column for column, wanted in zip(EXTRA_COLUMNS, needed, strict=True) if wanted)]
    if pictures is not None:
        columns.append("picture")
    rows = [
        {
            "name": card.name,
            "kind": card.kind,
            "uid": tags.get((card.id, copy), b"").hex(":").upper().replace(":", ":" if for_excel else ""),
            "icon": card.icon,
            "symbols": card.symbols_as_typed,
            "copy": str(copy),
            "text": card.text,
            "effects": msgspec.json.encode(card.effects).decode() if card.effects else "",
            "role": card.role,
            "traits": " ".join(card.traits),
            "picture": (pictures or {}).get(card.id, ""),
        }
        for copy in copies
        for card in pack.cards
    ]
    return [columns, *([row[column] for column in columns] for row in rows)]


def find_card(library: Library, game: str, pack: str, name: str) -> Tagged:
    found = [card for card in library.pack(game, pack).cards if name.casefold() in (card.name.casefold(), card.id)]
    exact = [card for card in found if card.id == name] or found
    if len(exact) != 1:
        ids = f" Give one of these ids: {', '.join(card.id for card in found)}." if found else ""
        raise InputError(f"{pack} has {_cards(len(found))} named {name!r}.{ids}")
    return Tagged(game, pack, exact[0].id)
