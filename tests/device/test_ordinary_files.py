"""Files as people and their programs really write them."""

import csv
import io

import pillow_heif
import pytest
from PIL import Image

from device.cards.photo import upright
from device.locale.words import Surface, Words
from firmware.api.text import Verbatim, msg, plural
from tests.command import refused
from tests.device.test_card_files import listing, names_in
from tests.device.test_translations import with_file
from tests.role_decks import MUTINY, WEREWOLF


def rows_of(cards, **where):
    return list(csv.DictReader(cards.export(**where).splitlines()))


@pytest.mark.parametrize(
    "header", ["name,kind,Qty", "Karte;Art;Anzahl", "Nombre,Tipo,Cantidad", "Nom;Type;Quantité", "Название;Тип;Кол-во"]
)
def test_a_column_of_quantities_gives_that_many_cards(cards, header):
    rows = ("Werewolf,role,2", "Seer,role,", "Doctor,role,0", "Villager,role,5x")
    cards.load("\n".join((header, *rows)).replace(",", ";" if ";" in header else ","), game=WEREWOLF)
    assert [row["name"] for row in rows_of(cards, game=WEREWOLF)] == [*["Werewolf"] * 2, "Seer", *["Villager"] * 5]


@pytest.mark.parametrize(("quantity", "cause"), [("two", "row 2: the quantity is 'two'"), ("99999", "the limit")])
def test_a_quantity_that_makes_no_sense_is_refused(cards, quantity, cause):
    assert cause in cards.refuses(f"name,kind,quantity\nOwl,clue,{quantity}\n")


@pytest.mark.parametrize("heading", ["NFC UID", "Tag ID", "uid (hex)", "RFID", "Seriennummer", "Étiquette", "Метка"])
def test_the_column_of_uids_may_have_any_usual_name(cards, heading):
    cards.load(f"name,kind,{heading}\nOwl,clue,DE:AD:BE:EF\n")
    assert rows_of(cards)[0]["uid"] == "DEADBEEF"


def test_every_column_that_is_ignored_is_named(cards):
    assert "These columns were ignored: Price, column 4." in cards.load("name,Price,kind,\nOwl,3,clue,x\n")


@pytest.mark.parametrize("around", ["{}", "sep=,\n{}", "# From the attic\n{}", "```csv\n{}```\n"])
def test_a_bare_list_of_names_gives_those_names_and_no_others(cards, around):
    assert "has no header" in cards.load(around.format("Owl\nOld key\n\n#7\n"))
    assert names_in(cards) == ["Owl", "Old key", "#7"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("mac-roman", ["Château", "Clé rouillée", "Épée", "Théière", "Fenêtre", "Crème brûlée"]),
        ("mac-roman", ["Schlüssel", "Straße", "Löffel", "Käse", "Mühle", "Größe"]),
        ("mac-cyrillic", ["Маяк", "Перчатка", "Старое письмо", "Якорь", "Свеча"]),
    ],
)
def test_mac_excels_csv_is_read(cards, encoding, names):
    cards.load(listing(names).replace("\n", "").encode(encoding))
    assert names_in(cards) == names


def test_what_gettexts_tools_leave_in_a_file_is_passed_over(tmp_path):
    fuzzy = '#, fuzzy\nmsgid "{n} player"\nmsgid_plural "{n} players"\nmsgstr[0] "{antal} kort"\nmsgstr[1] "{antal}"\n'
    obsolete = '#~ msgid "Gone"\n#~ msgstr "{vaek}"\n'
    languages = with_file(tmp_path, "da.po", "\n".join(('msgid "Settings"\nmsgstr "Indstillinger"\n', fuzzy, obsolete)))
    words = Words(Surface.WHOLE, languages.named("da"))
    assert words.all([msg("Settings"), plural("{n} player", "{n} players", 2)]) == ("Indstillinger", "2 players")


def test_a_files_own_plural_rule_is_used(tmp_path):
    header = 'msgid ""\nmsgstr "Plural-Forms: nplurals=3; plural=(n==1) ? 0 : (n>=2 && n<=4) ? 1 : 2;\\n"\n\n'
    forms = "".join(f'msgstr[{at}] "{{n}} {word}"\n' for at, word in enumerate(("hráč", "hráči", "hráčů")))
    czech = with_file(tmp_path, "cs.po", f'{header}msgid "{{n}} player"\nmsgid_plural "{{n}} players"\n{forms}')
    words = Words(Surface.WHOLE, czech.named("cs"))
    assert words.all(plural("{n} player", "{n} players", n) for n in (1, 3, 5)) == ("1 hráč", "3 hráči", "5 hráčů")


def test_a_region_gets_its_own_file_and_shares_it_with_the_rest_of_its_language(tmp_path):
    languages = with_file(tmp_path, "pt_BR.po", 'msgid "Settings"\nmsgstr "Configurações"\n')
    assert {languages.named(tag).gettext("Settings") for tag in ("pt-BR", "pt_br", "pt", "pt-PT")} == {"Configurações"}
    languages = with_file(tmp_path, "pt.po", 'msgid "Settings"\nmsgstr "Definições"\n')
    assert [languages.named(tag).gettext("Settings") for tag in ("pt-BR", "pt-PT")] == ["Configurações", "Definições"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"icon = {'9' * 5000}", "a number has 200 digits or more"),
        (f"{'a.' * 20_000}a = 1", "a key has more than 32 parts"),
        (f"rules = {'[' * 5000}{']' * 5000}", "nested too deeply"),
    ],
    ids=["a long number", "a deep key", "a deep list"],
)
@pytest.mark.parametrize("kind", ["deck", "pack", "configuration"])
def test_toml_beyond_the_limits_is_refused_with_the_cause(tmp_path, kind, line, cause):
    (file := tmp_path / "config.toml").write_text(f"{line}\n{MUTINY}")
    command = {
        "deck": ("games", "add", file),
        "pack": ("cards", "import", file, "--game", WEREWOLF, "--pack", "mine"),
        "configuration": ("demo", "ghosts"),
    }
    assert cause in refused(*command[kind], "--data", tmp_path)


@pytest.mark.parametrize(("transfer", "white"), [(16, 148), (18, 191)], ids=["PQ", "HLG"])
def test_an_hdr_heic_has_the_white_and_grey_of_an_ordinary_photo(transfer, white):
    """The levels are those of ITU-R BT.2408 for white paper and for an 18% grey card."""
    chart = Image.new("RGB", (128, 64), (white,) * 3)
    chart.paste((97,) * 3, (64, 0, 128, 64))
    profile = {
        "transfer_characteristics": transfer,
        "color_primaries": 9,
        "matrix_coefficients": 9,
        "full_range_flag": 1,
    }
    pillow_heif.from_pillow(chart).save(file := io.BytesIO(), quality=-1, save_nclx_profile=True, **profile)
    photo = upright(io.BytesIO(file.getvalue()), Verbatim("chart.heic"))[0]
    assert min(photo.getpixel((16, 32))) > 247 and photo.getpixel((100, 32)) == pytest.approx((100,) * 3, abs=4)
