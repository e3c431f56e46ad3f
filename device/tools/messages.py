"""`python -m device.tools.messages` brings our catalogues into line with the code, the pages and the built-in packs."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from device.catalogue import installed_games
from device.locale.compiling import catalogue_for
from device.locale.languages import OURS, Languages
from device.sound import voice
from firmware.api.packs import Pack
from firmware.api.text import Quote
from hal.pi import reader, reader_supervisor, speaker
from hal.readers import pcsc

ROOT = OURS.parents[1]
_CALLS = {"msg": None, "plural": (1, 2), "t": None, "tn": (1, 2)}
_SOURCES = {
    "firmware/**/*.py": "python",
    "device/**/*.py": "python",
    "device/web/templates/*": "jinja2.ext:babel_extract",
}
_TROUBLES = (
    *(reader.TROUBLE, reader_supervisor.STOPPED, speaker.NO_APLAY, speaker.NO_SPEAKER),
    *(voice.NO_VOICE, voice.BAD_VOICE, pcsc.NO_SERVICE, pcsc.NO_READER),
)


def _quoted(pack: Pack, symbols: bool) -> Iterator[Quote]:
    yield Quote(pack.title)
    for card in pack.cards:
        assert isinstance(card.words, Quote)
        yield card.words
        effects = (words for effect in card.effects for words in (effect.name, effect.text))
        yield from map(Quote, (card.text, *effects))
        if symbols:
            yield from map(Quote, card.marks)


def template() -> Catalog:
    found = Catalog(fuzzy=False)
    for pattern, method in _SOURCES.items():
        for path in sorted(ROOT.glob(pattern)):
            place = [(path.relative_to(ROOT).as_posix(), 0)]
            for _, message, _, _ in extract_from_file(method, path, _CALLS):
                found.add(message, locations=place)
            for words in re.findall(r'\bQuote\("([^"]+)"\)', path.read_text("utf-8")):
                found.add(words, context=Quote(words).context, locations=place)
    for name, game in (games := installed_games()).with_cards.items():
        for pack_name, pack in games.packs(name).items():
            for quote in filter(None, _quoted(pack, game.cards.prints_symbols)):
                found.add(quote.words, context=quote.context, locations=[(f"{name}/{pack_name}", 0)])
    for name, deck in ((name, game.deck) for name, game in games.items() if game.deck):
        roles = (words for role in deck.roles for words in (role.name, role.text))
        for words in filter(None, (deck.title, deck.text, *deck.rules, *(team.name for team in deck.teams), *roles)):
            found.add(words, context=deck.said(words).context, locations=[(name, 0)])
    for quote in map(Quote, _TROUBLES):
        found.add(quote.words, context=quote.context, locations=[("hal", 0)])
    return found


def updated(code: str, name: str, old: Catalog, wanted: Catalog) -> bytes:
    """What is stale goes, and what is new is left empty."""
    catalogue = catalogue_for(code, name)
    catalogue.header_comment = "# Letterbox. Made by a language model, and not checked by a native speaker."
    for message in filter(lambda message: message.id, wanted):
        had = old.get(message.id, message.context)
        new = catalogue.add(message.id, had.string if had else None, message.locations[:1], context=message.context)
        new.flags.clear()
    write_po(file := io.BytesIO(), catalogue, width=0, include_lineno=False)
    return re.sub(rb'(?m)^"(Report|POT?-|Last-|Language-Team|Generated).*\n', b"", file.getvalue()).rstrip() + b"\n"


def stored(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


if __name__ == "__main__":
    now = template()
    for its_code, its_name in list(Languages().names.items())[1:]:
        (its_file := OURS / f"{its_code}.po").write_bytes(updated(its_code, its_name, stored(its_file), now))
