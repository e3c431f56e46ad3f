"""Screens to pixels. It sees one screen, never a game's state."""

from functools import cache, lru_cache
from typing import NamedTuple

from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageFilter

from device.locale.words import Words
from device.panels.screens import BESIDE, FIGURE, Border, ListItem, ListScreen, Screen, TextScreen, text_room
from device.panels.thumbnail import thumbnail
from device.panels.typeset import BODY, icon, picture, width, wrap, wrap_all
from firmware.api.text import msg
from hal.frames import HEIGHT, WIDTH, lit, pack

SECRET_LIT = 1750  # secret screens are filled up to this many lit pixels, so that a glow tells nothing
_TOP, _BOTTOM = 14, 54  # of the body
_SMALL = 10
_BOLD = "RobotoBold"
_INDENT = 16
_DOTTED_LINE = [(x, 12) for x in range(0, WIDTH, 2)]
Sizes = tuple[tuple[int, int, int], ...]  # type size, line pitch and the rows that then fit, largest first
_SIZES: Sizes = ((BODY, 13, 3), (11, 13, 3), (10, 10, 4), (9, 10, 4))


class Drawn(NamedTuple):
    frame: bytes
    clipped: bool


class _Canvas:
    def __init__(self, like: "_Canvas | None" = None) -> None:
        self.image: Image.Image = like.image.copy() if like else Image.new("1", (WIDTH, HEIGHT))
        self.pen = ImageDraw.Draw(self.image)
        self.clipped: bool = bool(like and like.clipped)
        self.width = WIDTH  # of the body's text

    def stamp(self, shape: Image.Image, x: int, y: int, ink: int = 1) -> None:
        self.image.paste(ink, (x, y), shape)

    def text(self, text: str, x: int, baseline: int, size: int, face: str = "Roboto", ink: int = 1) -> None:
        self.clipped |= x + width(text, size, face) > WIDTH + 1 or baseline > HEIGHT
        self.stamp(picture(text, size, face), x, baseline - size, ink)

    def fitted(self, text: str, room: int, baseline: int, styles: tuple[tuple[int, str], ...]) -> None:
        """One line in the first style that fits; failing that, cut short."""
        size, face = next((style for style in styles if width(text, *style) <= room), styles[-1])
        while width(text, size, face) > room and len(text) > 2:
            text, self.clipped = text[:-2] + "…", True
        self.text(text, 0, baseline, size, face)

    def chip(self, text: str, right: int, top: int) -> int:
        """Dark text on a lit tab. Returns its left edge."""
        left = right - width(text, _SMALL, _BOLD) - 3
        self.pen.rounded_rectangle((left, top, right - 1, top + 9), 1, fill=1)
        self.text(text, left + 2, top + 9, _SMALL, _BOLD, ink=0)
        return left


@lru_cache(maxsize=32)
def _headed(title: str, badge: str) -> _Canvas:
    canvas = _Canvas()
    right = canvas.chip(badge, WIDTH, 0) - 2 if badge else WIDTH
    canvas.fitted(title, right, 10, ((12, _BOLD), (11, "RobotoBlack"), (11, "Roboto"), (10, "Roboto"), (9, "Roboto")))
    canvas.pen.point(_DOTTED_LINE, 1)
    return canvas


def _foot(canvas: _Canvas, frame: Border) -> None:
    right = WIDTH
    if frame.ok:
        right -= width(frame.ok, _SMALL)
        canvas.text(frame.ok, right, HEIGHT - 2, _SMALL)
        right = canvas.chip("ok", right - 2, _BOTTOM) - 3
    hint = frame.hint
    if frame.arrows:
        canvas.pen.polygon(((0, 58), (3, 55), (3, 61)), 1)
        canvas.pen.polygon(((9, 58), (6, 55), (6, 61)), 1)
        hint = " " * 4 + hint
    if hint:
        canvas.fitted(hint, right, HEIGHT - 2, ((_SMALL, "Roboto"), (9, "Roboto")))


def _baseline(top: int, pitch: int) -> int:
    """Of a row of text. Rows that are far enough apart leave a pixel more beneath them."""
    return top + pitch - (3 if pitch > 10 else 2)


def _text(canvas: _Canvas, screen: TextScreen, sizes: Sizes) -> None:
    beside = screen.icon if canvas.width == WIDTH else ""
    if beside and len(wrap_all(screen.lines, text_room(beside, screen.figure), 11)) > 3:
        beside = ""
    left = WIDTH - text_room(beside, screen.figure)
    room = canvas.width - left
    if screen.figure:
        canvas.text(screen.figure, 0, _TOP + 35, FIGURE, _BOLD)
    elif beside:
        canvas.stamp(icon(beside, BESIDE - 4), 0, _TOP + 6)
    for size, pitch, most in sizes:  # noqa: B007 (the last tried is the one used)
        rows = wrap_all(screen.lines, room, size)
        if len(rows) <= most:
            break
    canvas.clipped |= len(rows) > most
    top = _TOP + (most - len(rows)) * pitch // 2 if room < WIDTH else _TOP
    for number, row in enumerate(rows[:most]):
        canvas.text(row, left, _baseline(top + number * pitch, pitch), size)


def _listing(canvas: _Canvas, screen: ListScreen, sizes: Sizes) -> None:
    indent = _INDENT if any(item.icon for item in screen.items) else 3
    room = canvas.width - indent - 2
    chosen = screen.items[screen.cursor]
    for size, pitch, most in sizes:  # noqa: B007
        question = wrap(screen.question, canvas.width, size) if screen.question else ()
        if len(question) + len(wrap(chosen.label, room, size)) <= most:
            break
    else:
        question = ()
    heights = [len(wrap(item.label, room, size)) for item in screen.items]
    free = most - len(question)
    canvas.clipped |= heights[screen.cursor] > free
    first = 0
    while sum(heights[first : screen.cursor + 1]) > free and first < screen.cursor:
        first = _next_window(heights, first, free)
    while first and sum(heights[first - 1 :]) <= free:
        first -= 1
    y = _TOP
    for row in question:
        canvas.text(row, 0, _baseline(y, pitch), size)
        y += pitch
    for index in range(first, len(screen.items)):
        if heights[index] > free and index != screen.cursor:
            break
        rows = wrap(screen.items[index].label, room, size)
        _item(
            canvas,
            screen.items[index],
            rows,
            (indent, y, size, pitch),
            index == screen.cursor,
            screen.frame.secret,
        )
        y, free = y + pitch * len(rows), free - len(rows)


def _next_window(heights: list[int], first: int, free: int) -> int:
    """A list turns a windowful at a time, so that most presses only move the marker."""
    last = first + 1
    while last < len(heights) and sum(heights[first : last + 1]) <= free:
        last += 1
    return last


def _item(
    canvas: _Canvas,
    item: ListItem,
    rows: tuple[str, ...],
    place: tuple[int, int, int, int],
    chosen: bool,
    secret: bool,
) -> None:
    indent, y, size, pitch = place
    ink = 0 if chosen and not secret else 1
    if chosen:
        box = (0, y - 1 if pitch > 10 else y, canvas.width - 1, y + pitch * len(rows) - 1)
        canvas.pen.rounded_rectangle(box, 2, fill=None if secret else 1, outline=1)
    if item.icon in ("square", "square-check"):
        canvas.pen.rectangle((4, y + 2, 12, y + pitch - 3), outline=ink)
        if item.icon == "square-check":
            canvas.pen.rectangle((6, y + 4, 10, y + pitch - 5), fill=ink)
    elif item.icon:
        canvas.stamp(icon(item.icon, min(10, pitch - 2)), 3, y + 1, ink)
    for number, row in enumerate(rows):
        canvas.text(row, indent, _baseline(y + number * pitch, pitch), size, ink=ink)


def _code(canvas: _Canvas, screen: TextScreen) -> None:
    import segno

    matrix = segno.make_qr(screen.code, error="l", boost_error=False).matrix
    scale = max(1, (HEIGHT - 6) // len(matrix))
    margin = (HEIGHT - scale * len(matrix)) // 2
    canvas.pen.rectangle((0, 0, HEIGHT - 1, HEIGHT - 1), fill=1)
    for y, row in enumerate(matrix):
        for x, dark in enumerate(row):
            if dark:
                left, top = margin + x * scale, margin + y * scale
                canvas.pen.rectangle((left, top, left + scale - 1, top + scale - 1), fill=0)
    for number, row_text in enumerate(wrap_all(screen.lines, WIDTH - HEIGHT - 3, _SMALL)):
        canvas.text(row_text, HEIGHT + 3, 9 + 10 * number, _SMALL)


@cache
def _weave() -> tuple[int, ...]:
    """Ever denser lattices of dots, like the lining of an envelope."""
    layers = []
    for dx, dy in ((0, 0), (2, 2), (2, 0), (0, 2), (1, 1), (3, 3), (3, 1), (1, 3)):
        layer = Image.new("1", (WIDTH, HEIGHT))
        dots = [(x, y) for x in range(dx, WIDTH, 4) for y in range(dy, HEIGHT, 4)]
        ImageDraw.Draw(layer).point(dots, 1)
        layers.append(int.from_bytes(pack(layer)))
    return tuple(layers)


def _first(dots: int, count: int) -> int:
    """At most this many of the set bits."""
    for _ in range(dots.bit_count() - max(0, count)):
        dots ^= 1 << dots.bit_length() - 1
    return dots


def _even_out(image: Image.Image) -> bytes:
    """Exactly SECRET_LIT pixels are lit, whatever the words. Dots keep clear of the text while there is room, and
    text that is too bright even in the smallest type is thinned."""
    pixels = int.from_bytes(pack(image))
    near_text = image.convert("L").filter(ImageFilter.BoxBlur((4, 2))).point(lambda level: 255 if level else 0, "1")
    for room in (~int.from_bytes(pack(near_text)), -1):
        for layer in _weave():
            if short := SECRET_LIT - pixels.bit_count():
                pixels ^= _first(layer & (room & ~pixels if short > 0 else pixels), abs(short))
    return pixels.to_bytes(WIDTH * HEIGHT // 8)


def _lettered(screen: Screen, sizes: Sizes) -> _Canvas:
    canvas = _Canvas(_headed(screen.frame.title, screen.frame.badge))
    _foot(canvas, screen.frame)
    if dots := screen.picture and thumbnail(screen.picture):
        canvas.stamp(dots, WIDTH - dots.width, (_TOP + _BOTTOM - dots.height) // 2)
        canvas.width -= dots.width + 2
    if isinstance(screen, TextScreen):
        _text(canvas, screen, sizes)
    else:
        _listing(canvas, screen, sizes)
    return canvas


@lru_cache(maxsize=512)
def draw(screen: Screen) -> Drawn:
    if isinstance(screen, TextScreen) and screen.code:
        _code(canvas := _Canvas(), screen)
        return Drawn(pack(canvas.image), canvas.clipped)
    for largest in range(len(_SIZES)):
        canvas = _lettered(screen, _SIZES[largest:])
        if bearable := not screen.frame.secret or lit(pack(canvas.image)) <= SECRET_LIT:
            break
    if screen.picture and (canvas.clipped or not bearable):  # the words come first
        return draw(replace(screen, picture=b""))
    return Drawn(_even_out(canvas.image) if screen.frame.secret else pack(canvas.image), canvas.clipped)


@cache
def cannot_draw(words: Words) -> bytes:
    """What a panel shows when its own screen has hit a bug. It takes the simplest way through this file."""
    canvas = _Canvas()
    for number, row in enumerate(wrap(words(msg("Sorry, this screen cannot be drawn. Back opens the menu.")), WIDTH)):
        canvas.text(row, 0, 20 + 14 * number, BODY)
    return pack(canvas.image)
