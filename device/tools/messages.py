"""`python -m device.tools.messages` brings our .po files into line with the code, and compiles them."""

import re
from collections.abc import Iterator
from pathlib import Path

import polib
from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from device.catalogue import installed_games
from device.locale.languages import OURS
from device.sound import voice
from firmware.api.packs import Pack
from firmware.api.text import Quote
from hal.pi import reader, reader_supervisor, speaker
from hal.readers import NO_PCSC_READER, NO_PCSC_SERVICE

ROOT = OURS.parents[1]
_CALLS = {"msg": None, "plural": (1, 2), "t": None, "tn": (1, 2)}
_SOURCES = {
    "firmware/**/*.py": "python",
    "device/**/*.py": "python",
    "device/web/templates/*": "jinja2.ext:babel_extract",
}
_TROUBLES = (
    *(reader.TROUBLE, reader_supervisor.STOPPED, speaker.NO_APLAY, speaker.NO_SPEAKER),
    *(voice.NO_VOICE, voice.BAD_VOICE, NO_PCSC_SERVICE, NO_PCSC_READER),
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


def updated(path: Path, wanted: Catalog) -> polib.POFile:
    """What is stale goes, and what is new is left empty."""
    old = polib.pofile(str(path))
    had = {(entry.msgctxt or "", entry.msgid): entry for entry in old}
    plurals = int(re.findall(r"nplurals=(\d+)", old.metadata["Plural-Forms"])[0])
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    for message in wanted:
        if not message.id:
            continue
        one, many = (message.id, "") if isinstance(message.id, str) else message.id
        entry = polib.POEntry(msgctxt=message.context, msgid=one, msgid_plural=many)
        entry.occurrences = [(message.locations[0][0], "")]
        earlier = had.get((message.context or "", one), entry)
        if many:
            entry.msgstr_plural = {n: earlier.msgstr_plural.get(n, "") for n in range(plurals)}
        else:
            entry.msgstr = earlier.msgstr
        new.append(entry)
    return new


def main() -> None:
    wanted = template()
    for path in sorted(OURS.glob("*.po")):
        translations = updated(path, wanted)
        translations.save(str(path))
        translations.save_as_mofile(str(path.with_suffix(".mo")))


if __name__ == "__main__":
    main()
