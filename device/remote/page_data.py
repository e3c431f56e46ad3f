"""Views and prompts for a page: the same data, with the words rendered."""

from collections.abc import Iterable
from functools import lru_cache
from typing import assert_never

from msgspec.structs import replace

from device.locale.words import Words
from device.panels.icons import as_url
from device.panels.offer import Offer, key_of, label_of
from device.protocol.views import (
    CardWords,
    ChoiceData,
    ChooseOneData,
    ChooseSeveralData,
    EnterNumberData,
    OfferData,
    PageData,
    PhotoRequestData,
    PieceData,
    PromptData,
    ReadData,
    RichText,
    RowData,
    SlideData,
    SoundData,
    ViewData,
)
from firmware.api.prompts import (
    ChooseOne,
    ChooseSeveral,
    EnterNumber,
    Page,
    PhotoRequest,
    Piece,
    Prompt,
    Read,
    Row,
    Slide,
    View,
    offered,
)
from firmware.api.text import BLANK, Capital, Quote, Text, msg, plural, who
from hal.computer import Playlist


@lru_cache(maxsize=1024)
def rich_text(text: Text, words: Words) -> RichText:
    """Plain words, or if it names cards that may have pictures, the words between them and the cards."""
    parts: list[str | CardWords] = []
    for part in words.illustrated(text):
        if isinstance(part, str):
            parts.append(part)
        else:
            picture, spot, bare, its_words = part
            parts.append(CardWords(its_words, picture, spot, bare))
    return tuple(parts) if any(isinstance(part, CardWords) for part in parts) else words(text)


def _all(texts: Iterable[Text], words: Words) -> tuple[RichText, ...]:
    return tuple(rich_text(text, words) for text in texts)


@lru_cache(maxsize=384)
def page_data(page: Page, words: Words) -> PageData:
    return PageData(rich_text(page.title, words), _all(page.lines, words), page.icon, page.lead)


def secret_data(page: Page, words: Words) -> PageData:
    """Its icon comes with it, since a request for one would tell of the secret."""
    return replace(page_data(page, words), icon=as_url(page.icon) if page.icon else "")


def _mark(piece: Piece, mark: str) -> Text:
    """For a screen reader. On a card it is a symbol, and on a player it means something."""
    meanings = {"handcuffs": msg("under arrest"), "crown": msg("has won"), "flag": msg("First player")}
    if piece.style in ("token", "struck") and mark in meanings:
        return meanings[mark]
    return Quote(mark)


def _piece_data(piece: Piece, words: Words) -> PieceData:
    said = ", ".join(words.all(_mark(piece, mark) for mark in piece.marks))
    return PieceData(piece.style, rich_text(piece.label, words), piece.icon, piece.marks, said, words(piece.note))


@lru_cache(maxsize=64)
def row_data(row: Row, words: Words) -> RowData:
    pieces = tuple(_piece_data(piece, words) for piece in row.pieces)
    return RowData(rich_text(row.title, words), pieces, row.place, row.icon)


@lru_cache(maxsize=8)
def photo_request_data(photo: PhotoRequest, words: Words) -> PhotoRequestData:
    return PhotoRequestData(photo.key, words(photo.label), words.all(photo.cards), photo.columns, photo.needed)


def slide_data(slide: Slide, words: Words) -> SlideData:
    page = page_data(slide.page, words) if slide.page else None
    return SlideData(slide.seconds, _all(slide.caption, words), page, slide.lit, slide.scores)


def _follow_up_data(prompt: Prompt | None, words: Words, secret: bool) -> PromptData | None:
    return prompt_data(prompt, words, secret) if prompt else None


def _choices_data(prompt: ChooseOne | ChooseSeveral, words: Words, secret: bool) -> tuple[ChoiceData, ...]:
    return tuple(
        ChoiceData(
            choice.key,
            rich_text(choice.label, words),
            as_url(choice.icon) if prompt.hidden and choice.icon else choice.icon,
            words(choice.note),
            _follow_up_data(choice.then, words, secret),
        )
        for choice in offered(prompt)
    )


@lru_cache(maxsize=384)
def prompt_data(prompt: Prompt, words: Words, secret: bool) -> PromptData:
    """With its follow-ups, which are `secret` if the first prompt of the chain is."""
    text = rich_text(prompt.text, words)
    match prompt:
        case Read():
            pages = tuple(secret_data(page, words) if secret else page_data(page, words) for page in prompt.pages)
            ok = words(Capital(prompt.ok or msg("OK")))
            return ReadData(ok, text, pages, prompt.count, prompt.bare, _follow_up_data(prompt.then, words, secret))
        case ChooseOne():
            return ChooseOneData(_choices_data(prompt, words, secret), text)
        case ChooseSeveral():
            choices = _choices_data(prompt, words, secret)
            return ChooseSeveralData(choices, words(prompt.done), prompt.least, prompt.most, prompt.ticked, text)
        case EnterNumber():
            then = _follow_up_data(prompt.then, words, secret)
            return EnterNumberData(prompt.low, prompt.high, prompt.start, text, then)
        case _:
            assert_never(prompt)


def offer_data(turn: int, prompt: Prompt, words: Words) -> OfferData:
    data = prompt_data(prompt, words, prompt.secret)
    label = words(label_of(prompt))
    return OfferData(turn, key_of(prompt), label, data.text, data, prompt.secret, prompt.optional, prompt.aside)


def covered_offer_data(turn: int, offer: Offer, words: Words) -> OfferData:
    """All that the table's page is told of a secret offer until someone peeks: no more than the box's screen shows."""
    prompt = offer.prompt
    call = msg("{seat}: take the box.", seat=who(offer.seat)) if offer.seat else prompt.text
    return OfferData(turn, key_of(prompt), words(Capital(prompt.label)), words(call), secret=True, aside=prompt.aside)


def _waiting(view: View, seat: int) -> Text:
    others = [other for other in view.waiting if other != seat]
    if len(view.waiting) > 3:
        return plural("Waiting for {n} player.", "Waiting for {n} players.", len(view.waiting))
    if seat not in view.waiting:
        return msg("Waiting for {seats}.", seats=who(*others)) if others else BLANK
    return msg("Waiting for you, and {seats}.", seats=who(*others)) if others else msg("Waiting for you.")


def view_data(view: View, seat: int, words: Words) -> ViewData:
    return ViewData(
        title=words(view.title),
        lines=_all(view.lines, words),
        news=_all(view.news, words),
        help=words(view.help),
        lesson=bool(view.lesson),
        figure=view.figure,
        waiting=view.waiting,
        waiting_for=words(_waiting(view, seat)),
        pages=tuple(page_data(page, words) for page in view.pages),
        secrets=tuple(secret_data(page, words) for page in view.secrets),
        board=tuple(row_data(row, words) for row in view.board),
        felt=view.felt,
    )


def sounds_data(playlist: Playlist) -> tuple[SoundData, ...]:
    return tuple(
        SoundData(number, sound.caption, sound.speech) if sound else SoundData(number, None, False)
        for number, sound in playlist.sounds.items()
    )
