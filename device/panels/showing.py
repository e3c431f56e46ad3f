"""The vocabulary of prompts on a small screen: what a panel shows."""

from itertools import chain

from msgspec.structs import replace

from device.locale.words import Words
from device.panels.draw import draw
from device.panels.menus import Menu
from device.panels.panel import Panel
from device.panels.screens import Frame, Item, Listing, Screen, Sheet
from device.panels.typeset import width
from device.panels.walk import Walk
from firmware.api.prompts import DONE, GO_ON, ChooseOne, ChooseSeveral, EnterNumber, Page, Read, spots
from firmware.api.text import BLANK, Text, msg, pictured_in, plural, who
from hal.frames import WIDTH

_MORE, _CHOOSE, _SECRETS = msg("more"), msg("choose"), msg("peek: secrets")


def screen_of(panel: Panel) -> Screen:
    """With players' names as long as they can be without anything being clipped."""
    longest, *shorter = every = panel.lettering.ever_shorter
    screen = _screen(panel, longest)
    if not draw(screen).clipped:
        return screen
    tries = chain((_screen(panel, words) for words in shorter), (_screen(panel, words, bare=True) for words in every))
    return next((tried for tried in tries if not draw(tried).clipped), screen)


def _place(cursor: int, length: int) -> str:
    return f"{cursor + 1}/{length}" if length > 1 else ""


def secret_sheet(page: Page, words: Words, badge: str, place: str, ok: str = "") -> Sheet:
    return Sheet(Frame(words(page.title), badge, place, ok, bool(place), True), words.all(page.lines), page.icon)


def _picture(panel: Panel, *texts: Text) -> bytes:
    """If they name exactly one card."""
    cards = pictured_in(*texts)
    key = len(cards) == 1 and spots(panel.view.photos).get(cards[0].spot, cards[0].picture)
    return panel.pictures(key) if key else b""


def _screen(panel: Panel, words: Words, *, bare: bool = False) -> Screen:
    """If it is `bare`, the badge has only the number of the seat that is asked."""
    walk, view = panel.walk, panel.view
    badge = str(panel.number or "") or words(panel.timer or (msg("not saved") if panel.warning else BLANK))
    if panel.peeking and walk and walk.secret and not panel.at_secrets:
        return _step(panel, walk, words, view.title, str(walk.offer.seat or ""))
    if panel.peeking and view.secrets:
        index = panel.secret_page % len(view.secrets)
        sheet = secret_sheet(view.secrets[index], words, badge, _place(index, len(view.secrets)))
        return replace(sheet, picture=_picture(panel, *view.secrets[index].lines))
    if panel.notices:
        page, lines, begins = panel.notices[0]
        frame = Frame(words(page.title), badge, ok=words(_MORE if panel.notices[1:] else msg("close")))
        return Sheet(frame, lines, page.icon, code=page.code, picture=_picture(panel, *begins))
    if walk is None:
        return _menu(panel.menu, words, badge) if panel.menu else _view(panel, words, badge)
    seat, prompt = walk.offer.seat, walk.offer.prompt
    if walk.secret and seat != panel.number:
        call = (msg("{seat}:", seat=who(seat)), msg("take the box,"), msg("hold peek."))
        return Sheet(Frame(words(view.title), badge, words(msg("Keep it to yourself"))), words.all(call), "eye")
    if walk.secret:
        return Sheet(Frame(words(view.title), badge, words(msg("Hold peek"))), (words(prompt.text),), "eye")
    if panel.reading:
        return _view(panel, words, badge)
    title = (prompt.label if panel.action else BLANK) or view.title
    if seat != panel.number:
        badge = str(seat) if bare else words(who(seat))
    return _step(panel, walk, words, title, badge)


def _menu(menu: Menu, words: Words, badge: str) -> Listing:
    entries, cursor = menu.place()
    frame = Frame(words(menu.title), badge, f"{cursor + 1}/{len(entries)}", words(_CHOOSE), arrows=True)
    return Listing(frame, "", tuple(Item(words(entry.label)) for entry in entries), cursor)


def _view(panel: Panel, words: Words, badge: str) -> Sheet:
    leaves, current = panel.leaves()
    at, waiting = panel.leaf % len(leaves), panel.view.waiting
    ok = words(_MORE if panel.must_read_on else panel.bare_ok)
    hint = place = _place(at, len(leaves))
    if not (ok or at):
        if panel.number in waiting:
            hint, place = words(msg("Your turn")), ""
        elif waiting:
            hint, place = words(msg("Waiting for {seats}", seats=who(*waiting))), ""
            if len(waiting) > 1 and width(hint, 10) >= WIDTH:
                hint = words(plural("Waiting for {n} player", "Waiting for {n} players", len(waiting)))
        elif panel.view.secrets:
            hint = f"{hint}    {words(_SECRETS)}".strip()
    page, lines, begins = leaves[at]
    frame = Frame(words(page.title), badge, hint, ok, arrows=bool(place))
    return Sheet(frame, lines, page.icon, panel.view.figure * (at < current), picture=_picture(panel, *begins))


def _step(panel: Panel, walk: Walk, words: Words, title: Text, badge: str) -> Screen:
    step, prompt = walk.step, walk.step.prompt
    place = _place(step.cursor, step.length)

    def frame(title: Text, ok: Text, hint: str = place) -> Frame:
        return Frame(words(title), badge, hint, words(ok), bool(hint), walk.secret)

    match prompt:
        case Read():
            page, lines, begins = step.leaf
            ok = _MORE if step.cursor + 1 < step.length else prompt.ok or (GO_ON if prompt.then else DONE)
            figure = "" if prompt.count is None else str(prompt.count)
            lines = words.all(page.lines) if walk.secret else lines
            picture = _picture(panel, *page.lines if walk.secret else begins)
            return Sheet(frame(page.title or title, ok), lines, page.icon, figure, page.code, picture)
        case EnterNumber():
            around = frame(title, msg("enter"), words(msg("change")))
            return Sheet(around, (words(prompt.text),), figure=str(prompt.low + step.cursor))
        case ChooseOne() if (choice := step.choices[step.cursor]).note:
            return Sheet(frame(choice.label, _CHOOSE), (words(choice.note),))
        case ChooseOne():
            items, ok = [Item(words(choice.label), choice.icon) for choice in step.choices], _CHOOSE
        case ChooseSeveral():
            items = [Item(words(c.label), "square-check" if c.key in step.ticked else "square") for c in step.choices]
            items.append(Item(words(prompt.done) + f" ({len(step.ticked)})" * bool(step.ticked), "play"))
            ok = msg("tick") if step.cursor < len(step.choices) else msg("go")
    picture = _picture(panel, prompt.text, *(choice.label for choice in step.choices[step.cursor :][:1]))
    return Listing(frame(title, ok), words(prompt.text), tuple(items), step.cursor, picture)
