"""A pack as a print-and-play PDF. All lengths are millimetres."""

import io
from collections.abc import Callable, Sequence

import font_roboto
from fpdf import FPDF

from device.locale.words import Words
from device.panels.icons import ICON_FONT, glyph, svg_path
from firmware.api.game import Tokens, WithCards
from firmware.api.packs import Card, Pack
from firmware.api.text import Capital, Quote, Series, Text, digits, msg, run_on

CARD_WIDTH, CARD_HEIGHT = 63.0, 88.0
STICKER = 25.0
_ACROSS = _DOWN = 3
_TOKEN = 27.0
_POINT = 25.4 / 72
_INK, _FAINT = (33, 37, 54), (150, 150, 150)
_ACCENTS = {
    "clue": (28, 94, 110),
    "role": (130, 34, 46),
    "character": (104, 62, 130),
    "room": (128, 88, 28),
    "event": (44, 100, 58),
}


class _Sheets(FPDF):
    def __init__(self, paper: str, words: Words) -> None:
        super().__init__(format=paper)
        self.rendered = words
        self.set_auto_page_break(False)
        self.set_margins(0, 0, 0)
        self.add_font("text", "", font_roboto.font_files["Roboto"])
        self.add_font("text", "B", font_roboto.font_files["RobotoBold"])
        self.add_font("icons", "", ICON_FONT)
        self.left = (self.w - _ACROSS * CARD_WIDTH) / 2  # centred, so that backs meet fronts
        self.top = (self.h - _DOWN * CARD_HEIGHT) / 2

    def icon(self, name: str, x: float, y: float, size: float, colour: tuple[int, int, int] = _INK) -> None:
        self.set_font("icons", size=size / _POINT)
        self.set_text_color(*colour)
        self.text(x - self.get_string_width(glyph(name)) / 2, y + 0.375 * size, glyph(name))

    def words(self, what: Text, box: tuple[float, float, float, float], size: float, style: str = "") -> None:
        """Centred in a box (x, y, width, height), in the largest type up to `size` that fits."""
        x, y, width, height = box
        text = self.rendered(what)
        self.set_text_color(*_INK)
        while True:
            self.set_font("text", style, size)
            pitch = 1.2 * size * _POINT
            rows = self.multi_cell(width, pitch, text, dry_run=True, output="LINES")
            assert isinstance(rows, list)
            if len(rows) * pitch <= height or size <= 4:
                break
            size -= 0.5
        self.set_xy(x, y + (height - len(rows) * pitch) / 2)
        self.multi_cell(width, pitch, text, align="C")

    def places(self) -> list[tuple[float, float]]:
        return [(self.left + x * CARD_WIDTH, self.top + y * CARD_HEIGHT) for y in range(_DOWN) for x in range(_ACROSS)]

    def pen(self, colour: tuple[int, int, int], width: float) -> None:
        self.set_draw_color(*colour)
        self.set_line_width(width)

    def cut_marks(self) -> None:
        """Crosses at the corners, since some printers cannot reach the margins."""
        self.pen(_INK, 0.1)
        for across in range(_ACROSS + 1):
            for down in range(_DOWN + 1):
                x, y = self.left + across * CARD_WIDTH, self.top + down * CARD_HEIGHT
                self.line(x - (6 if across == 0 else 1.5), y, x + (6 if across == _ACROSS else 1.5), y)
                self.line(x, y - (5 if down == 0 else 1.5), x, y + (5 if down == _DOWN else 1.5))


def _photographed_face(pdf: _Sheets, card: Card, picture: bytes, x: float, y: float) -> None:
    """The photo is whole, whatever its shape, with the card's name beneath it if it has one."""
    for_the_name = 0 if card.nameless else 8
    height = CARD_HEIGHT - 6 - for_the_name
    pdf.image(io.BytesIO(picture), x + 3, y + 3, CARD_WIDTH - 6, height, keep_aspect_ratio=True)
    if for_the_name:
        pdf.words(card.title, (x + 5, y + 3 + height, CARD_WIDTH - 10, for_the_name), 12, "B")


def _face(pdf: _Sheets, game: WithCards, card: Card, picture: bytes, x: float, y: float) -> None:
    accent, middle = _ACCENTS.get(card.kind, _INK), x + CARD_WIDTH / 2
    tagged, rules = game.cards.is_tagged(card), game.cards.describe(card)
    marks = card.marks if game.cards.prints_symbols else ()
    if picture and not (rules or marks):
        _photographed_face(pdf, card, picture, x, y)
        return
    pdf.pen(accent, 0.5)
    pdf.rect(x + 3, y + 3, CARD_WIDTH - 6, CARD_HEIGHT - 6, round_corners=True, corner_radius=3)
    pdf.words(card.title, (x + 5, y + 5, CARD_WIDTH - 10, 11), 15, "B")
    if picture:  # it takes the icon's place, since the game needs the rest of the card
        pdf.image(io.BytesIO(picture), x + 5, y + 16, CARD_WIDTH - 10, 23 if rules else 40, keep_aspect_ratio=True)
    else:
        pdf.icon(card.icon, middle, y + (28 if rules else 35), 19 if rules else 30, accent)
    if rules:
        pdf.words(Series(rules, "\n"), (x + 5, y + 40, CARD_WIDTH - 10, 16 if tagged else 38), 9 if tagged else 10.5)
    for number, mark in enumerate(marks):
        left, down = x + (10 if number < 3 else CARD_WIDTH - 10), y + 62 + 8.5 * (number % 3)
        if svg_path(mark):
            pdf.icon(mark, left, down, 6.5)
        else:
            pdf.words(Quote(mark), (left - 7, down - 4, 15, 8), 8, "B")
    if tagged:
        pdf.pen(_FAINT, 0.15)
        pdf.set_dash_pattern(1, 1)
        pdf.circle(middle, y + CARD_HEIGHT - 5 - STICKER / 2, STICKER / 2)
        pdf.set_dash_pattern()
        pdf.icon("wifi", middle, y + CARD_HEIGHT - 5 - STICKER / 2, 5, (205, 205, 205))
    else:
        pdf.words(Capital(game.cards.kind_of(card)), (x + 5, y + 78, CARD_WIDTH - 10, 5), 7)


def _backs(pdf: _Sheets, game: WithCards) -> None:
    """A whole page of one pattern with no frame, so that neither a back nor a crooked cut marks a card."""
    pdf.add_page()
    pdf.pen((120, 132, 160), 0.7)
    width, height = _ACROSS * CARD_WIDTH, _DOWN * CARD_HEIGHT
    step_x, step_y = CARD_WIDTH / 14, CARD_HEIGHT / 14
    with pdf.rect_clip(pdf.left - 2, pdf.top - 2, width + 4, height + 4):
        for n in range(-45, 46):
            for start, run in ((pdf.left + (n - 1) * step_x, 44), (pdf.left + width - (n - 1) * step_x, -44)):
                pdf.line(start, pdf.top - step_y, start + run * step_x, pdf.top + 43 * step_y)
    pdf.set_fill_color(255)
    for x, y in pdf.places():
        pdf.circle(x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2, 14, "DF")
        pdf.icon(game.entry.icon, x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2, 14)


def _title(game: WithCards, pack: Pack) -> Text:
    return msg("{game}: {pack}", game=game.entry.title, pack=Quote(pack.title))


def _pieces(pdf: _Sheets, game: WithCards, pack: Pack, tokens: Sequence[Tokens]) -> None:
    pdf.add_page()
    width = pdf.w - 2 * pdf.left
    pdf.words(_title(game, pack), (pdf.left, 10, width, 10), 18, "B")
    advice = msg(
        "Print at 100%, on both sides, flipped on the long edge. The bar below should be 100 mm long. "
        "Cut the cards at the crosses, and put a sticker on each dashed ring."
    )
    title, credit = game.entry.title, game.entry.credit
    by = credit and msg("{game} is by {credit}; Letterbox is not affiliated with them.", game=title, credit=credit)
    pdf.words(run_on(advice, by, msg("Icons: Font Awesome Free, CC BY 4.0.")), (pdf.left, 20, width, 15), 9)
    pdf.pen(_INK, 0.8)
    pdf.line(pdf.w / 2 - 50, 37, pdf.w / 2 + 50, 37)
    y = 42.0
    pdf.pen(_INK, 0.3)
    if game.cards.track:
        title, numbers = game.cards.track
        cell = width / len(numbers)
        for place, number in enumerate(numbers):
            pdf.rect(pdf.left + place * cell, y, cell, _TOKEN)
            pdf.words(title, (pdf.left + place * cell, y + 1, cell, 5), 8)
            pdf.words(digits(number), (pdf.left + place * cell, y + 6, cell, 19), 36, "B")
        y += _TOKEN + 4
    across = round(width / _TOKEN)
    for number, token in enumerate(kind for kind in tokens for _ in range(kind.count)):
        if number and number % across == 0:
            y += _TOKEN
        if y + _TOKEN > pdf.h - 5:
            pdf.add_page()
            y = pdf.top
        x = pdf.left + number % across * _TOKEN
        pdf.rect(x, y, _TOKEN, _TOKEN)
        pdf.icon(token.icon, x + _TOKEN / 2, y + 10.5, 12)
        pdf.words(token.label, (x, y + 18, _TOKEN, 8), 9, "B")
    if pdf.page % 2:
        pdf.add_page()  # blank, so that each page of cards has its backs behind it


def print_pack(game: WithCards, pack: Pack, paper: str, words: Words, picture_of: Callable[[str], bytes]) -> bytes:
    """`picture_of` gives a picture's file by its key, or nothing."""
    pdf = _Sheets(paper, words)
    pdf.set_title(words(_title(game, pack)))
    own = [
        Tokens(Series((card.title, *map(Quote, card.symbols)), " · "), card.icon)
        for card in pack.cards
        if card.kind in game.cards.token_kinds
    ]
    _pieces(pdf, game, pack, [*own, *game.cards.tokens])
    for start in range(0, len(pack.cards), _ACROSS * _DOWN):
        pdf.add_page()
        pdf.cut_marks()
        for card, (x, y) in zip(pack.cards[start : start + _ACROSS * _DOWN], pdf.places(), strict=False):
            _face(pdf, game, card, picture_of(card.picture), x, y)
        _backs(pdf, game)
    return bytes(pdf.output())
