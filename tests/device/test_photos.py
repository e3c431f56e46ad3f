"""Cutting photos as phones make them, from the command line, and what becomes of the pictures."""

import csv
import io
import math
import os
import zipfile
from random import Random

import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageCms

from device.cards import pack_editor
from device.cards.photo import LARGEST_PICTURE, cut, turned
from device.cards.photo_grid import PhotoGrid
from device.panels.draw import SECRET_LIT, draw
from device.panels.thumbnail import thumbnail
from device.storage import pictures
from device.tools.bench.photos import deck_by_photo
from hal.frames import lit
from tests.command import refused, succeeds
from tests.mock_table import LETTERS, MockTable, open_store
from tests.photos import CORNERS, corners_flag, doodle, faces, photo_of, saved, shown_in

pytestmark = pytest.mark.needs("pdftoppm")
UPRIGHT_BY = {  # what was done to the pixels, by the EXIF orientation that undoes it
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    6: Image.Transpose.ROTATE_90,
    8: Image.Transpose.ROTATE_270,
}


@pytest.fixture
def sheet():
    return photo_of(list(faces().values())[:9], 3)


def flags(cards, tmp_path, content, pack="house", rows=3, columns=3, corners=None, first=1):
    (file := tmp_path / "IMG 1.jpg").write_bytes(content)
    layout = (f"--rows={rows}", f"--columns={columns}", f"--corners={corners or corners_flag()}", f"--first={first}")
    return "cards", "photo", file, *layout, *cards.where(pack)


def exported(cards, tmp_path, pack="house", data="data"):
    """Each card's picture, by name."""
    listed = succeeds("cards", "export", *cards.where(pack, data=data), "--pictures", tmp_path / "out")
    rows = csv.DictReader(io.StringIO(listed))
    return {row["name"]: (tmp_path / "out" / row["picture"]).read_bytes() for row in rows if row["picture"]}


def with_a_location(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = orientation, "Phonemaker"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 7.0)
    return exif


def as_a_phone_saves(photo, way):
    if way == "heic":
        pillow_heif.register_heif_opener()
        sideways = photo.transpose(UPRIGHT_BY[6])
        return saved(sideways, "HEIF", exif=with_a_location(6).tobytes(), enc_params={"preset": "ultrafast"})
    if isinstance(way, int):
        return saved(photo.transpose(UPRIGHT_BY[way]), exif=with_a_location(way), comment="Phonemaker")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return {
        "png": lambda: saved(photo.convert("RGBA").transpose(UPRIGHT_BY[8]), "PNG", exif=with_a_location(8)),
        "palette": lambda: saved(photo.convert("P", dither=Image.Dither.NONE), "PNG"),
        "16 bits": lambda: saved(photo.getchannel("G").convert("I").point(lambda n: n * 257).convert("I;16"), "PNG"),
        "webp": lambda: saved(photo, "WEBP", method=0),
        "cmyk": lambda: saved(photo.convert("CMYK")),
        "two frames": lambda: saved(photo, "MPO", save_all=True, append_images=[photo.reduce(8)]),
        "profile": lambda: saved(photo, icc_profile=profile, progressive=True),
        "bad profile": lambda: saved(photo, icc_profile=b"Phonemaker"),
    }[way]()


@pytest.mark.parametrize(
    "way", [*UPRIGHT_BY, "heic", "png", "palette", "16 bits", "webp", "cmyk", "two frames", "profile", "bad profile"]
)
def test_each_card_gets_its_own_picture_upright_and_with_no_metadata(cards, tmp_path, sheet, way):
    assert "9 cards have their pictures" in succeeds(*flags(cards, tmp_path, as_a_phone_saves(sheet, way)))
    found = exported(cards, tmp_path)
    assert [shown_in(picture) for picture in found.values()] == list(found) == list(faces())[:9]
    for picture in found.values():
        assert [marker for marker, _ in Image.open(io.BytesIO(picture)).applist] == ["APP0"]
        assert b"Phonemaker" not in picture


def test_48_megapixels_and_first_says_where_the_photo_begins(cards, tmp_path):
    corners = [(4 * x, 4 * y) for x, y in CORNERS]
    photo = photo_of(list(faces().values())[9:18], 3).resize((6000, 8000), Image.Resampling.NEAREST)
    succeeds(*flags(cards, tmp_path, saved(photo), corners=corners_flag(corners), first=10))
    found = exported(cards, tmp_path)
    assert [shown_in(picture) for picture in found.values()] == list(found) == list(faces())[9:18]


@pytest.mark.parametrize("degrees", [0, 25, 45])
def test_a_card_keeps_its_shape_however_the_phone_is_tilted(degrees):
    def seen(x, y):
        tilt = math.radians(degrees)
        depth = 520 - y * math.sin(tilt)
        return 1000 + 1440 * x / depth, 750 + 1440 * y * math.cos(tilt) / depth

    corners = tuple(seen(x * 5 * 63 / 2, y * 4 * 88 / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    width, height = PhotoGrid(4, 5, corners).card_size((2000, 1500))
    assert width / height == pytest.approx(63 / 88, rel=0.01)


def test_even_noise_fits_the_limit_and_four_turns_are_none():
    noise = Image.frombytes("RGB", (600, 600), Random(0).randbytes(3 * 600 * 600))
    (picture,) = cut(noise, PhotoGrid(1, 1, ((0, 0), (600, 0), (600, 600), (0, 600))), noise.size)
    assert LARGEST_PICTURE / 3 < len(picture) <= LARGEST_PICTURE
    name, face = next(iter(faces().items()))
    assert shown_in(half := turned(turned(saved(face)))) is None and shown_in(turned(turned(half))) == name


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"content": b""}, "is not a photo"),
        ({"content": b"%PDF-1.4"}, "is not a photo"),
        ({"content": saved(Image.new("RGB", (9, 9)), "EPS")}, "is not a photo"),
        ({"content": "half"}, "damaged, or was cut short"),
        ({"content": bytes(50_000_001)}, "over the limit of 50 MB"),
        ({"content": saved(Image.new("1", (9000, 9000)), "PNG")}, "81 megapixels"),
        ({"rows": 0}, "1 to 60 cards"),
        ({"rows": 9, "columns": 9}, "1 to 60 cards"),
        ({"corners": "1,2,3"}, "eight numbers"),
        ({"corners": "0,0,9,0,9,nan,0,9"}, "eight numbers"),
        ({"corners": corners_flag(CORNERS[::-1])}, "clockwise"),
        ({"corners": "0,0,900,0,0,900,900,900"}, "clockwise"),
        ({"corners": "0,0,2000,0,2000,1500,0,1500"}, "2000,0 is outside the photo, which is 1500 by 2000"),
        ({"corners": "0,0,30,0,30,30,0,30"}, "too small"),
        ({"first": 4}, "mine has 3 cards"),
        ({}, "has 9 places, and mine has only 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_photo_is_refused_and_changes_nothing(cards, tmp_path, sheet, change, cause):
    cards.load("name,kind\nA,clue\nB,clue\nC,clue")
    before, given = sorted((tmp_path / "data/packs").rglob("*")), {"content": saved(sheet), "pack": "mine"} | change
    given["content"] = saved(sheet)[:20_000] if given["content"] == "half" else given["content"]
    assert cause in refused(*flags(cards, tmp_path, **given))
    assert sorted((tmp_path / "data/packs").rglob("*")) == before and not (tmp_path / "data/pictures").exists()


def test_a_last_row_may_have_gaps_and_a_shop_bought_pack_gets_numbered_cards(cards, tmp_path, sheet):
    cards.load("name,kind\n" + "".join(f"{letter},clue\n" for letter in "ABCDEFG"))
    assert "the last 2 of the photo's places are unused" in succeeds(*flags(cards, tmp_path, saved(sheet), "mine"))
    assert "Card 1 to Card 9" in succeeds(*flags(cards, tmp_path, saved(sheet), "own", first=15))
    assert list(map(shown_in, exported(cards, tmp_path, "own").values())) == list(faces())[:9]


def test_pictures_outlast_a_new_list_a_new_name_and_a_backup(cards, tmp_path, sheet):
    names = list(faces())[:9]
    cards.load("name,kind\n" + "".join(f"{name},clue\n" for name in names))
    succeeds(*flags(cards, tmp_path, saved(sheet), "mine"))
    told = cards.load("name,kind\n" + "".join(f"{name},clue\n" for name in names[:0:-1]))
    assert f"1 card goes: {names[0]}." in told and f"1 loses its picture: {names[0]}." in told
    succeeds("cards", "rename", names[1], "../..", *cards.where())
    succeeds("backup", tmp_path / "b.zip", "--data", tmp_path / "data")
    assert sum(name.startswith("pictures/") for name in zipfile.ZipFile(tmp_path / "b.zip").namelist()) == 9
    succeeds("restore", tmp_path / "b.zip", "--data", tmp_path / "clone")
    found = {name: shown_in(picture) for name, picture in exported(cards, tmp_path, "mine", "clone").items()}
    assert found == {name: name for name in names[2:]} | {"../..": names[1]}


def test_the_oldest_loose_pictures_go_and_a_packs_stay_even_if_it_is_broken(tmp_path, monkeypatch):
    sizes = [len(doodle(n)) for n in range(8)]
    with open_store(tmp_path) as store:
        pack_files = store.library.pictures
        pack_editor.PackEditor(store.library, LETTERS, "house").picture_in_order([doodle(0), doodle(1)], 1, 1)
        keys = pack_files.keep([doodle(n) for n in range(6)], for_a_pack=False)
        for age, key in enumerate(keys):
            os.utime(tmp_path / "pictures" / f"{key}.jpg", (age, age))
        (file := store.library.pack_files.path(LETTERS, "house")).write_text(f"= {file.read_text()}")
        monkeypatch.setattr(pictures, "MOST_LOOSE", sizes[4] + sizes[5])
        pack_files.keep([doodle(6)], for_a_pack=False)
        assert list(map(pack_files.has, keys)) == [True, True, False, False, True, True]
        monkeypatch.setattr(pictures, "MOST_IN_PACKS", sizes[0] + sizes[1])
        with pytest.raises(Exception, match="would pass the limit"):
            pack_files.keep([doodle(7)], for_a_pack=True)


def test_a_pod_shows_a_bold_picture_beside_the_cards_place_and_a_busy_one_only_by_its_place(tmp_path):
    busy = saved(Image.frombytes("L", (20, 28), Random(0).randbytes(560)).resize((200, 280)))
    assert thumbnail(busy) is None and thumbnail(b"no picture") is None
    assert all(thumbnail(saved(face)) for face in faces().values())
    table = MockTable(4, data=tmp_path)
    house = pack_editor.PackEditor(table.store.library, LETTERS, "house")
    house.picture_in_order(list(map(doodle, range(len(house.pack.cards)))), 1, 1)
    case = table.start(LETTERS, 4).until("Letters").session.state
    table.hold(case.ghost, "peek")
    table.press(case.ghost, "next", "next")
    screen, true_reason = table.screen(case.ghost), case.grid[0][case.true_clues[0] - 1]
    assert screen.picture == table.store.library.pictures.read(true_reason.picture) != b""
    assert f"Reason {case.true_clues[0]}" in table.text(case.ghost) and lit(draw(screen).frame) == SECRET_LIT
    assert draw(screen) != draw(type(screen)(screen.frame, screen.lines, screen.icon))


def test_a_deck_takes_a_photo_for_each_twenty_cards_and_a_tap_for_each_card(tmp_path):
    photos, taps, sizes = deck_by_photo(tmp_path, 30)
    assert (photos, taps, len(sizes)) == (2, 30, 30) and max(sizes) <= 25_000
