"""Our printed cards as a phone would photograph them, and telling which card a picture shows."""

import io
import subprocess
from functools import cache
from random import Random

import numpy
from msgspec.structs import replace
from PIL import Image, ImageDraw

from device.cards.printing import CARD_HEIGHT, CARD_WIDTH, print_pack
from device.locale.words import Surface, Words
from device.storage.pictures import key_of
from tests.mock_table import LETTERS
from tests.rules import GAMES, house_pack

PRINT = (24, 32)  # the size at which pictures are compared
SIZE, CORNERS = (1500, 2000), ((260, 240), (1290, 190), (1420, 1830), (110, 1760))
_DOTS = 4  # to the millimetre


@cache
def faces(game=LETTERS, count=45):
    """By name: the first cards of the house pack, cut from its PDF."""
    cards = house_pack(game).cards[:count]
    pdf = print_pack(GAMES[game], replace(house_pack(game), cards=cards), "a4", Words(Surface.WHOLE), lambda key: b"")
    left, top, found = (210 - 3 * CARD_WIDTH) / 2, (297 - 3 * CARD_HEIGHT) / 2, {}
    for at, card in enumerate(cards):
        if at % 9 == 0:
            page = str(3 + 2 * (at // 9))
            command = ("pdftoppm", "-r", str(25.4 * _DOTS), "-f", page, "-l", page, "-")
            sheet = Image.open(io.BytesIO(subprocess.check_output(command, input=pdf)))
        x, y = left + at % 3 * CARD_WIDTH, top + at % 9 // 3 * CARD_HEIGHT
        found[card.name] = sheet.crop([round(_DOTS * mm) for mm in (x, y, x + CARD_WIDTH, y + CARD_HEIGHT)])
    return found


def photo_of(cards, columns, size=SIZE, corners=CORNERS):
    """Laid in rows on a wooden table, and seen at a slant."""
    width, height = cards[0].size
    flat = Image.new("RGB", (columns * width, -(-len(cards) // columns) * height), "#6b4a2b")
    for at, card in enumerate(cards):
        flat.paste(card, (at % columns * width, at // columns * height))
    targets, rows = ((0, 0), (flat.width, 0), flat.size, (0, flat.height)), []
    for (x, y), (u, v) in zip(corners, targets, strict=True):
        rows += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
    mapping = numpy.linalg.solve(numpy.array(rows, float), numpy.array(targets, float).flatten())
    return flat.transform(size, Image.Transform.PERSPECTIVE, mapping, Image.Resampling.BILINEAR, fillcolor="#6b4a2b")


def saved(image, kind="JPEG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def corners_flag(corners=CORNERS):
    return ",".join(str(number) for corner in corners for number in corner)


def _print(image):
    return numpy.asarray(image.convert("RGB").getchannel("G").resize(PRINT, Image.Resampling.BOX), float)


@cache
def _prints(game):
    return {name: _print(face) for name, face in faces(game).items()}


def shown_in(picture, game=LETTERS):
    """The name of the card, given a file or its green levels at PRINT's size. None if it is like no card."""
    seen = (
        _print(Image.open(io.BytesIO(picture))) if isinstance(picture, bytes) else numpy.reshape(picture, PRINT[::-1])
    )
    distance, name = min((numpy.abs(seen - face)[2:-2, 2:-2].mean(), name) for name, face in _prints(game).items())
    return name if distance < 10 else None


DOODLES = {}  # by key


@cache
def doodle(number):
    """A bold picture of its own for each number, small enough to make by the hundred."""
    rng, image = Random(number), Image.new("L", (63, 88), 255 * (number % 2))
    for _ in range(3):
        x, y = rng.randrange(40), rng.randrange(60)
        ImageDraw.Draw(image).ellipse(
            (x, y, x + rng.randrange(12, 30), y + rng.randrange(12, 30)), 255 * (1 - number % 2)
        )
    picture = saved(image)
    DOODLES[key_of(picture)] = picture
    return picture


def picture_key(number):
    return key_of(doodle(number))
