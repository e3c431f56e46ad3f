"""Backups as people really keep them, restores that are cut short, and rescues that lose nothing in silence."""

import json
import os
import shutil
import sqlite3
import unicodedata
import zipfile
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import pytest

from device.cards.pack_editor import PackEditor
from device.storage.database import DATABASE
from tests.command import letterbox, refused, succeeds
from tests.mock_table import GHOSTS, LETTERS, MockTable, open_store
from tests.photos import doodle
from tests.role_decks import MUTINY
from tests.web.served_table import ServedTable

ITALIAN = 'msgid "Pause"\nmsgstr "Pausa"\n'
PACK = ("--game", LETTERS, "--pack", "mine")


def fill(data, card, picture):
    (data.parent / "list.csv").write_text(f"name,kind,uid\n{card},clue,DEADBEEF\n")
    succeeds("cards", "import", data.parent / "list.csv", *PACK, "--data", data)
    with open_store(data) as store:
        editor = PackEditor(store.library, LETTERS, "mine")
        editor.give_picture(editor.pack.cards[0], *store.library.pictures.keep([doodle(picture)], for_a_pack=True))


def the_card(data):
    """Its name, whether it has the tag, and its picture."""
    with open_store(data) as store:
        (card,) = store.library.pack(LETTERS, "mine").cards
        return card.name, (card.id, 1) in store.library.tags(LETTERS, "mine"), store.library.pictures.read(card.picture)


@pytest.fixture
def backup(tmp_path):
    fill(data := tmp_path / "theirs", "Anchor", 1)
    (data / "languages").mkdir()
    (data / "languages/it.po").write_text(ITALIAN)
    (data / "packs" / LETTERS / "café.toml").write_text("")
    (tmp_path / "deck.toml").write_text(MUTINY)
    succeeds("games", "add", tmp_path / "deck.toml", "--data", data)
    succeeds("games", "remove", "mutiny", "--data", data)
    succeeds("backup", tmp_path / "backup.zip", "--data", data)
    return tmp_path / "backup.zip"


def test_a_backup_has_the_owners_languages_and_removed_decks(backup, tmp_path):
    succeeds("restore", backup, "--data", data := tmp_path / "ours")
    assert (data / "languages/it.po").read_text() == ITALIAN
    assert [file.read_text().startswith(MUTINY) for file in data.glob("games/mutiny.*")] == [True]


WAYS_TO_ZIP = {
    "the Finder": lambda name: [f"backup/{unicodedata.normalize('NFD', name)}", f"__MACOSX/backup/._{Path(name).name}"],
    "PowerShell": lambda name: ["backup\\" + name.replace("/", "\\")],
    "the files alone": lambda name: [name, f"{Path(name).parent}/Thumbs.db".removeprefix("./")],
}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("way", WAYS_TO_ZIP)
def test_a_backup_that_was_unzipped_and_zipped_again_is_taken(backup, tmp_path, way):
    with zipfile.ZipFile(backup) as first, zipfile.ZipFile(tmp_path / "again.zip", "w") as again:
        again.mkdir("backup")
        for member in first.namelist():
            for name in WAYS_TO_ZIP[way](member):
                again.writestr(name, first.read(member))
    succeeds("restore", tmp_path / "again.zip", "--data", data := tmp_path / "ours")
    assert the_card(data) == ("Anchor", True, doodle(1)) and (data / "packs" / LETTERS / "café.toml").exists()


@pytest.mark.parametrize("given", ["unzipped", "unzipped/backup"])
def test_so_is_the_unzipped_folder_which_is_left_as_it_was(backup, tmp_path, given):
    shutil.unpack_archive(backup, folder := tmp_path / "unzipped/backup")
    (folder / ".DS_Store").write_text("")
    files = sorted(folder.rglob("*"))
    succeeds("restore", tmp_path / given, "--data", tmp_path / "ours")
    assert the_card(tmp_path / "ours") == ("Anchor", True, doodle(1)) and sorted(folder.rglob("*")) == files


@pytest.mark.parametrize("name", ["backup/../../evil.toml", "backup/packs/../../evil.toml", "elsewhere/config.toml"])
def test_a_file_that_is_no_part_of_a_backup_is_named(backup, tmp_path, name):
    with zipfile.ZipFile(backup) as first, zipfile.ZipFile(tmp_path / "again.zip", "w") as again:
        for member in first.namelist():
            again.writestr(f"backup/{member}", first.read(member))
        again.writestr(name, "")
    assert name in refused("restore", tmp_path / "again.zip", "--data", tmp_path / "ours")


def test_a_restore_that_is_killed_at_any_step_leaves_the_old_box_or_the_new_one_whole(backup, tmp_path):
    fill(tmp_path / "before", "Owl", 2)
    outcomes = []
    for step in count():
        data = shutil.copytree(tmp_path / "before", tmp_path / f"ours-{step}")
        if (child := os.fork()) == 0:
            steps, replace = count(), os.replace
            os.replace = lambda *paths: os._exit(9) if next(steps) == step else replace(*paths)  # noqa: B023
            with suppress(BaseException):
                letterbox("restore", backup, "--data", data)
            os._exit(0)
        was_killed = os.waitpid(child, 0)[1]
        outcomes.append(the_card(data))
        if not was_killed:
            break
    assert len(outcomes) > 6 and set(outcomes) == {("Owl", True, doodle(2)), ("Anchor", True, doodle(1))}
    assert outcomes[-2][0] == "Anchor"


@pytest.fixture
def played(tmp_path):
    """Enough games for their table to take several pages."""
    table = MockTable(data=tmp_path)
    table.start(LETTERS, 4, "untagged").finish()
    with table.store.database.writing() as db:
        columns = ", ".join(name for (name,) in db.execute("SELECT name FROM pragma_table_info('games') WHERE NOT pk"))
        for row in range(2, 21):
            db.execute(f"INSERT INTO games (id, {columns}) SELECT ?, {columns} FROM games WHERE id = 1", (row,))
            db.execute("INSERT INTO moves SELECT ?, number, move FROM moves WHERE game = 1", (row,))
    table.close()
    return tmp_path


def zero(data, page):
    with (data / DATABASE).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


def test_every_game_is_rescued_when_the_page_that_leads_to_them_is_lost(played):
    with closing(sqlite3.connect(played / DATABASE)) as db:
        ((root,),) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'games'")
    zero(played, root)
    table = MockTable(data=played)
    assert "was damaged" in table.notices and len(list(table.store.journal.finished())) == 20


@pytest.mark.parametrize("has_changed", [False, True])
def test_a_lost_page_of_a_games_pack_is_made_good_unless_the_pack_has_changed_and_then_it_is_told(played, has_changed):
    if has_changed:
        with open_store(played) as store:
            PackEditor(store.library, LETTERS, "house").remove("anchor")
    zero(played, (played / DATABASE).read_bytes().index(b"Birthday cake") // 4096 + 1)
    (table := MockTable(data=played)).close()
    assert ("20 past games have lost their recaps." in table.notices) == has_changed
    assert has_changed or len(succeeds("history", "--json", "--replay", "--data", played).splitlines()) == 20


def test_a_removed_deck_keeps_its_title_in_the_history(tmp_path):
    (tmp_path / "deck.toml").write_text(MUTINY.replace('"Mutiny"', '"Mutiny at Dawn!"'))
    succeeds("games", "add", tmp_path / "deck.toml", "--data", tmp_path)
    for game in ("mutiny-at-dawn", GHOSTS):
        succeeds("demo", game, "--data", tmp_path)
    succeeds("games", "remove", "mutiny-at-dawn", "--data", tmp_path)
    with closing(ServedTable(tmp_path).sign_in()) as served:
        for path in ("/host", "/host/past"):
            assert "Mutiny at Dawn!" in served.request("GET", path).text
    assert json.loads(succeeds("history", "--json", "--data", tmp_path).splitlines()[0])["game"] == "mutiny-at-dawn"
