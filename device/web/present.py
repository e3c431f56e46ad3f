"""The vocabulary of prompts for a page: plain data with the words rendered."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from device.locale.words import Words
from device.panels.icons import as_url
from device.panels.offer import Offer, key_of, label_of
from firmware.api.answers import chain
from firmware.api.prompts import (
    Choice,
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

Data = dict[str, Any]

PHRASES: dict[str, Text] = {  # the page's own words
    "take-a-seat": msg("Take a seat"),
    "your-name": msg("Your name"),
    "which-seat": msg("Seats count clockwise round the table. Which is yours?"),
    "nearly": msg("Nearly there"),
    "another-seat": msg("Choose another seat"),
    "freed": msg("The table has freed every seat."),
    "your-move": msg("Your move"),
    "your-secrets": msg("Your secrets"),
    "my-secrets": msg("My secrets"),
    "menu": msg("More"),
    "rules": msg("Rules"),
    "language": msg("Language"),
    "lesson": msg("Lesson"),
    "lost": msg("Looking for the box… This screen may be out of date."),
    "sending": msg("Sending…"),
    "unsent": msg("Not sent yet. It will go as soon as the box is back."),
    "back": msg("Back"),
    "cancel": msg("Cancel"),
    "less": msg("Less"),
    "more": msg("More"),
    "enter": Capital(msg("enter")),
    "covered": msg("Hold peek, below, while you answer."),
    "peek": msg("Hold to peek, or tap"),
    "hide": msg("Hide"),
    "join": msg("Join by phone"),
    "scan": msg("On the same Wi-Fi, scan this or open"),
    "door-open": msg("Until a game starts, a phone gets any free seat that it asks for."),
    "players": msg("Players"),
    "nobody": msg("Nobody yet. Those with no phone share this screen."),
    "name-a-seat": msg("Name a seat"),
    "seat": msg("Seat"),
    "name": msg("Name"),
    "save": msg("Save"),
    "peek-at": msg("Peek"),
    "look-away": msg("Everyone else: look away. Hold peek, below, or the space bar."),
    "sound": msg("Sound"),
    "mute": msg("Click anywhere, so that the browser lets the table speak."),
    "unfocused": msg("Click here, so that the reader types into this window."),
    "elsewhere": msg("The table's panel is open in another window."),
    "take-over": msg("Use it here"),
    "host-page": msg("Host page"),
    "shared-screen": msg("Shared screen"),
    "invitation": msg("Pull up a chair"),
    "enlarge": msg("Enlarge"),
    "retake": msg("Retake"),
    "again": msg("again"),
    "developing": msg("Sending the photo…"),
    "cutting": msg("Cutting…"),
    "corners": msg("Drag the four corners onto the corners of the layout."),
    "corner": msg("Corner"),
    "in-this-order": msg("In reading order:"),
    "rows": msg("Rows"),
    "columns": msg("Columns"),
    "turn": msg("Turn"),
    "cut": msg("Cut the cards"),
    "right": msg("Is each card whole, and the right way up?"),
    "use": msg("Use these"),
    "too-few": msg("Those rows and columns have too few places for the cards."),
    "too-large": msg("That file is over the limit of 50 MB for a photo."),
    "no-box": msg("The box cannot be reached. Try again."),
}


def _given(**values: Any) -> Data:
    return {name: value for name, value in values.items() if value or (value == 0 and value is not False)}


@lru_cache(maxsize=1024)
def shown(text: Text, words: Words) -> str | list[str | Data]:
    """Plain words, or if it names cards that may have pictures, the words between them and the cards."""
    parts = words.illustrated(text)
    if all(isinstance(part, str) for part in parts):
        return words(text)
    return [
        part if isinstance(part, str) else _given(**dict(zip(("picture", "spot", "bare", "words"), part, strict=True)))
        for part in parts
    ]


def _all(texts: Iterable[Text], words: Words) -> list[str | list[str | Data]]:
    return [shown(text, words) for text in texts]


@lru_cache(maxsize=384)
def page_data(page: Page, words: Words) -> Data:
    return _given(title=shown(page.title, words), lines=_all(page.lines, words), icon=page.icon, lead=page.lead)


def secret_data(page: Page, words: Words) -> Data:
    """Its icon comes with it, since a request for one would tell of the secret."""
    return page_data(page, words) | _given(icon=page.icon and as_url(page.icon))


def _mark(piece: Piece, mark: str) -> Text:
    """For a screen reader. On a card it is a symbol, and on a player it means something."""
    meanings = {"handcuffs": msg("under arrest"), "crown": msg("has won"), "flag": msg("First player")}
    return (meanings if piece.style in ("token", "struck") else {}).get(mark, Quote(mark))


@lru_cache(maxsize=64)
def row_data(row: Row, words: Words) -> Data:
    pieces = [
        _given(
            label=shown(p.label, words),
            icon=p.icon,
            marks=p.marks,
            said=", ".join(words.all(_mark(p, mark) for mark in p.marks)),
            style=p.style,
            note=words(p.note),
        )
        for p in row.pieces
    ]
    return {"title": shown(row.title, words), "pieces": pieces, "place": row.place} | _given(icon=row.icon)


@lru_cache(maxsize=8)
def photo_data(photo: PhotoRequest, words: Words) -> Data:
    fields = {"key": photo.key, "columns": photo.columns, "needed": photo.needed}
    return fields | {"label": words(photo.label), "cards": words.all(photo.cards)}


def scene_data(scene: Slide, words: Words) -> Data:
    page = scene.page and page_data(scene.page, words)
    return _given(
        seconds=scene.seconds, caption=_all(scene.caption, words), page=page, lit=scene.lit, scores=scene.scores
    )


def _choice_data(choice: Choice, words: Words, secret: bool, hidden: bool) -> Data:
    then, label = choice.then and _step_data(choice.then, words, secret), shown(choice.label, words)
    icon = as_url(choice.icon) if hidden and choice.icon else choice.icon
    return _given(key=choice.key, label=label, icon=icon, note=words(choice.note), then=then)


@lru_cache(maxsize=384)
def _step_data(prompt: Prompt, words: Words, secret: bool) -> Data:
    data = _given(text=shown(prompt.text, words))
    if isinstance(prompt, Read | EnterNumber) and prompt.then:
        data["then"] = _step_data(prompt.then, words, secret)
    if isinstance(prompt, ChooseOne | ChooseSeveral):
        data["choices"] = [_choice_data(choice, words, secret, prompt.hidden) for choice in offered(prompt)]
    match prompt:
        case Read():
            pages = [(secret_data if secret else page_data)(page, words) for page in prompt.pages]
            ok = words(Capital(prompt.ok or msg("OK")))
            return data | _given(kind="read", ok=ok, pages=pages, count=prompt.count, bare=prompt.bare)
        case ChooseOne():
            return data | {"kind": "one"}
        case ChooseSeveral():
            limits = _given(ticked=prompt.ticked, least=prompt.least, most=prompt.most)
            return data | limits | {"kind": "several", "done": words(prompt.done)}
        case EnterNumber():
            return data | {"kind": "number", "low": prompt.low, "high": prompt.high, "start": prompt.start}


def prompt_data(prompt: Prompt, words: Words) -> Data:
    manner = _given(secret=prompt.secret, optional=prompt.optional, aside=prompt.aside)
    return {"key": key_of(prompt), "label": words(label_of(prompt))} | manner | _step_data(prompt, words, prompt.secret)


def needs_cover(prompt: Prompt) -> bool:
    """On a phone. One of several buttons that all can know shows nothing of the answer, as a cursor would."""
    return prompt.secret and not all(isinstance(step, ChooseOne) and not step.hidden for step in chain(prompt))


def phone_data(prompt: Prompt, words: Words) -> Data:
    return prompt_data(prompt, words) | {"secret": needs_cover(prompt)}


def covered_data(offer: Offer, words: Words) -> Data:
    """All that the table's page is told of a secret offer until someone peeks: no more than the box's screen shows."""
    call = msg("{seat}: take the box.", seat=who(offer.seat)) if offer.seat else offer.prompt.text
    named = {"key": key_of(offer.prompt), "label": words(Capital(offer.prompt.label)), "text": words(call)}
    return named | _given(secret=True, aside=offer.prompt.aside)


def _waiting(view: View, seat: int) -> Text:
    others = [other for other in view.waiting if other != seat]
    if len(view.waiting) > 3:
        return plural("Waiting for {n} player.", "Waiting for {n} players.", len(view.waiting))
    if seat not in view.waiting:
        return msg("Waiting for {seats}.", seats=who(*others)) if others else BLANK
    return msg("Waiting for you, and {seats}.", seats=who(*others)) if others else msg("Waiting for you.")


def view_data(view: View, seat: int, words: Words) -> Data:
    return {
        "title": words(view.title),
        "lines": _all(view.lines, words),
        "news": _all(view.news, words),
        "help": words(view.help),
        "lesson": bool(view.lesson),
        "figure": view.figure,
        "waiting": view.waiting,
        "waiting_for": words(_waiting(view, seat)),
        "pages": [page_data(page, words) for page in view.pages],
        "secrets": [secret_data(page, words) for page in view.secrets],
        "board": [row_data(row, words) for row in view.board],
        "felt": view.felt,
    }
