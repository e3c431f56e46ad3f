"""The .po files: ours are whole, and an owner's can do no harm."""

import csv
import re
from functools import cache

import polib
import pytest
from babel import Locale
from babel.lists import format_list

from device.catalogue import installed_games
from device.catalogue.pack_file import pack_in
from device.core.language_menu import SetLanguage
from device.locale.compiling import forms_of, placeholders
from device.locale.languages import ENGLISH, OURS, Languages
from device.locale.words import Surface, Words
from device.panels.typeset import undrawable
from device.system.errors import InputError
from device.tools import messages
from firmware.api.packs import parse_pack
from firmware.api.text import Verbatim, listed, msg, plural
from tests.command import refused, succeeds
from tests.english import CODES, LANGUAGES, RUSSIAN
from tests.mock_table import GHOSTS, LETTERS, MockTable

template = cache(messages.template)
WITHOUT_THE_TERM = {  # there it is a verb, a title, or understood
    "You may hint at",
    "Hint at Murderer",
    "Ghost Letters",
    "Ghost Letters, together",
    "Ghost Letters, with a Murderer",
    "Clues · {seat} leads",
    "A point from whom?",
    "your room",
    "Secretly be one of the things that go bump. Leave clues for points, but do not get found out.",
}
ITALIAN = 'msgid "Settings"\nmsgstr "Impostazioni"\n\nmsgid "{n} player"\nmsgid_plural "{n} players"\n'
ITALIAN += 'msgstr[0] "{n} giocatore"\nmsgstr[1] "{n} giocatori, più o meno"\n'


def translated(code):
    return polib.pofile(OURS / f"{code}.po")


def with_file(data, name, content):
    (data / "languages").mkdir(exist_ok=True)
    (data / "languages" / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Languages(data)


def test_no_message_is_missing_or_stale_and_each_has_its_placeholders_and_its_letters():
    assert tuple(LANGUAGES.names) == ("en", *CODES) and len(template()) > 1500
    for code in CODES:
        path = OURS / f"{code}.po"
        assert path.read_text("utf-8") == str(messages.updated(path, template())), (
            "run: python -m device.tools.messages"
        )
        assert path.with_suffix(".mo").read_bytes() == translated(code).to_binary()
        for entry in translated(code):
            for form in forms_of(entry):
                assert form and not entry.fuzzy, (code, entry.msgid)
                assert undrawable(form) in ("", undrawable(entry.msgid)), (code, form)
                if not entry.msgctxt:
                    english = entry.msgid_plural or entry.msgid
                    assert placeholders(form) - {"n"} == placeholders(english) - {"n"}, (code, form)


@pytest.mark.parametrize("game", ["ghost_letters", "noises_at_night", "ghosts", "role_deck"])
def test_a_thing_has_the_name_that_its_games_glossary_gives_it(game):
    with (messages.ROOT / (folder := f"firmware/games/{game}/") / "glossary.csv").open(encoding="utf-8") as file:
        terms, checked = list(csv.DictReader(file)), 0
    for code in CODES:
        for message in translated(code):
            if not message.occurrences[0][0].startswith(folder) or message.msgid in WITHOUT_THE_TERM:
                continue
            english, words = re.sub(r"\{\w+\}", "", message.msgid_plural or message.msgid), forms_of(message)[-1]
            for term in terms:
                if re.search(rf"\b{term['en']}(s|es)?\b", english, re.IGNORECASE * term["en"].islower()):
                    stems = [word.partition("|")[0].casefold() for word in term[code].split("/")]
                    assert any(stem in words.casefold() for stem in stems), (term[code], words)
                    checked += 1
    assert checked > 40


def test_russian_has_three_plurals_and_french_takes_none_for_one():
    def players(code, *counts):
        return Words(Surface.WHOLE, LANGUAGES.named(code)).all(plural("{n} player", "{n} players", n) for n in counts)

    assert players("ru", 1, 2, 5, 11, 21) == ("1 игрок", "2 игрока", "5 игроков", "11 игроков", "21 игрок")
    assert players("fr", 0, 1, 2) == ("0 joueur", "1 joueur", "2 joueurs")


@pytest.mark.parametrize("code", CODES)
def test_lists_are_babels(code):
    for names in (["Ada"], ["Ada", "Bo"], ["Ada", "Bo", "Cleo", "Dan"]):
        ours = Words(Surface.WHOLE, LANGUAGES.named(code))(listed(map(Verbatim, names)))
        assert ours == format_list(names, locale=Locale(code))


@pytest.mark.parametrize(
    "saved", [ITALIAN, ITALIAN.encode("utf-8-sig"), ITALIAN.encode("utf-16"), ITALIAN.replace("\n", "\r\n")]
)
def test_a_sixth_language_is_one_file_however_it_is_saved(tmp_path, saved):
    languages = with_file(tmp_path, "it.po", saved)
    words = Words(Surface.WHOLE, languages.named("it-CH"))
    assert languages.problems == [] and languages.names["it"] == "Italiano"
    texts = (msg("Settings"), plural("{n} player", "{n} players", 2), msg("Language"))
    assert words.all(texts) == ("Impostazioni", "2 giocatori, più o meno", "Language")


def test_a_sixth_language_is_offered_at_the_box_and_a_table_outlives_its_removal(tmp_path):
    with_file(tmp_path, "it.po", ITALIAN)
    table = MockTable(data=tmp_path)
    table.do(SetLanguage(0, "it"))
    assert table.words(msg("Settings")) == "Impostazioni"
    table.close()
    assert "4 giocatori" in succeeds("demo", GHOSTS, "--players", 4, "--lang", "it", "--data", tmp_path)
    (tmp_path / "languages" / "it.po").unlink()
    table = MockTable(data=tmp_path)
    assert table.app.roster.language is ENGLISH and "There is no language it. Use en, de," in table.troubles


def test_an_owner_corrects_one_message_and_the_rest_stay_ours(tmp_path):
    for word in ("Опции", "Параметры"):
        russian = with_file(tmp_path, "ru.po", f'msgid "Settings"\nmsgstr "{word}"\n').named("ru")
        assert (russian.gettext("Settings"), russian.gettext("Language")) == (word, RUSSIAN.gettext("Language"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("it.po", "", "it.po"),
        ("it.po", "Dear box, speak Italian.", "it.po is not a catalogue"),
        ("it.po", bytes(range(256)), "it.po"),
        ("it.po", 'msgid "Settings"\nmsgstr ""\n', "it.po has no translation"),
        ("de.po", 'msgid "Seat {number}"\nmsgstr "Platz {Nummer}"\n', "de.po, line 1: the English has no {Nummer}"),
        ("de.po", 'msgid "Seat {number}"\nmsgstr "Platz {number"\n', "has no partner"),
        ("de.po", 'msgid "Seat {number}"\nmsgstr "{number.__class__}"\n', "the English has no"),
        ("it.po", str(OURS / "de.po"), "it.po is not a catalogue"),
        ("italiano.po", ITALIAN, "must be named after"),
    ],
)
def test_a_broken_catalogue_is_reported_and_skipped(tmp_path, name, content, cause):
    languages = with_file(tmp_path, name, content)
    assert tuple(languages.names) == ("en", *CODES) and languages.named("de") is LANGUAGES.named("de")
    assert cause in refused("demo", GHOSTS, "--lang", "it", "--data", tmp_path)
    table = MockTable(data=tmp_path)
    assert "A language is skipped" in table.notices and cause in table.troubles
    assert table.start(GHOSTS, 4).finish()


@pytest.mark.parametrize(
    "command", [("demo", LETTERS), ("screens", "{}"), ("cards", "print", "{}.pdf", "--game", LETTERS)]
)
def test_an_unknown_lang_lists_the_known_ones(tmp_path, command):
    given = (word.format(tmp_path / "out") for word in command)
    assert "no language 'xx'. Use en, de, es, fr, ru." in refused(*given, "--lang", "xx")


def test_every_card_of_ours_has_a_name_of_its_own_in_each_language():
    games = installed_games()
    for game in games.with_cards:
        for pack in games.packs(game).values():
            english = {card.name for card in pack.cards}
            for code in CODES:
                words = Words(Surface.WHOLE, LANGUAGES.named(code))
                assert len({words(card.words) for card in pack.cards}) >= len(english), (game, code)


def test_an_owners_pack_gives_names_by_language_and_its_other_names_are_left_alone():
    top = f'version = 2\ngame = "{LETTERS}"\ntitle = "Mine"\n'
    cards = '[[cards]]\nid = "a"\nkind = "clue"\nname = "Kettle"\nnames = { DE = "Kessel", ru = "Чайник" }\n'
    kettle, gift = parse_pack(top + cards + '[[cards]]\nid = "b"\nkind = "clue"\nname = "Gift"\n').cards
    seen = [Words(Surface.WHOLE, LANGUAGES.named(code)).all((kettle.words, gift.words)) for code in ("de", "fr", "ru")]
    assert seen == [("Kessel", "Gift"), ("Kettle", "Gift"), ("Чайник", "Gift")]
    with pytest.raises(InputError, match="names has 'german'"):
        pack_in(top + cards.replace("DE", "German"), "mine", installed_games().with_cards[LETTERS])
