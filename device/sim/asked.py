"""Who is asked for what. The virtual table's top line, its keys and its cards all follow from this."""

from msgspec import Struct

from device.app import App
from device.panels.panel import Panel
from device.panels.walk import Step
from device.sim.company import Company
from firmware.api.moves import TABLE
from firmware.api.prompts import ChooseOne, ChooseSeveral, EnterNumber, Read
from firmware.api.text import Text, msg, run_on, who
from hal.ports import BOX

_CARD = msg("Click a card, or press its number, to drop it in the slot.")
_PHONE = msg("Answer on the phone.")


class Asked(Struct, frozen=True):
    line: Text
    seat: int = TABLE  # whose hand and pod to show
    panel: int | None = None  # which to press
    phone: bool = False


def _where(panel: Panel) -> Text:
    return msg("on the box") if panel.number == BOX else msg("on your pod")


def _ticking(prompt: ChooseSeveral, step: Step, where: Text) -> Text:
    if (more := prompt.least - len(step.ticked)) > 0:
        return msg("Tick {count} more: choose with prev and next {where}, then press ok.", count=more, where=where)
    if step.cursor == len(step.choices):
        return msg("Press ok {where}: {action}.", where=where, action=prompt.done)
    return msg("Tick any with ok {where}. Then press next until you reach “{done}”.", where=where, done=prompt.done)


def _how(panel: Panel, dark: bool) -> Text:
    """The very next thing to press."""
    where, walk = _where(panel), panel.walk
    prompt = walk.step.prompt if walk else None
    if panel.peeking and (panel.at_secrets or not panel.counting):
        return msg("Press peek {where} again, to hide the secret.", where=where)
    if panel.notices and not panel.peeking:
        return msg("Read the message, and press ok {where}.", where=where)
    if panel.counting and not panel.peeking:
        if not dark:
            return msg("Press peek {where}: it is secret.", where=where)
        if not isinstance(prompt, Read):
            return msg("Press next {where} as many times as the number of your choice, then ok.", where=where)
    match prompt:
        case ChooseOne() | None:
            return msg("Choose with prev and next {where}, then press ok.", where=where)
        case EnterNumber():
            return msg("Set the number with prev and next {where}, then press ok.", where=where)
        case ChooseSeveral() if walk:
            return _ticking(prompt, walk.step, where)
    if panel.reading and not panel.must_read_on:
        return msg("Press ok {where}: {action}.", where=where, action=panel.bare_ok)
    return msg("Read, and press ok {where}.", where=where)


def _own_move(app: App, company: Company, seat: int) -> Asked | None:
    ask, box, dark = app.table.offers.view(seat).ask, app.presenter.box, app.presenter.dark
    cards, phone = company.cards_due(seat), seat in app.table.phones
    panel = app.presenter.panels.get(seat) or (box if box.main and box.main.offer.seat == seat else None)
    whose = msg("Your move.") if len(company.people) == 1 else msg("{seat} moves.", seat=who(seat))
    if not (ask and (phone or panel) and (cards or not ask.optional)):
        return Asked(run_on(whose, _CARD), seat) if cards else None
    if phone and company.is_guest(seat):
        return Asked(run_on(whose, _CARD), seat) if cards else None
    how = _how(panel, dark) if panel and not phone else _PHONE
    if cards and not ask.optional:
        how = run_on(_CARD, msg("Or else:"), how) if phone or not (panel and panel.peeking) else how
    return Asked(run_on(whose, how), seat, None if phone or not panel else panel.number, phone)


def _outside_a_game(app: App) -> Asked:
    session = app.table.session
    if session is None:
        return Asked(msg("Press New game, or use the box's own menu."), panel=BOX)
    story = msg("Click a card to hear its story.") if session.game.rules.story and not session.setup.untagged else None
    return Asked(run_on(msg("The game is over."), *filter(None, [story])), panel=BOX)


def asked(app: App, company: Company) -> Asked:
    table, box, dark = app.table, app.presenter.box, app.presenter.dark
    view = table.offers.view(TABLE)
    if not table.in_play:
        return _outside_a_game(app)
    if panel := company.open_menu():
        line = msg("The others wait while a menu is open {where}. Back closes it.", where=_where(panel))
        return Asked(run_on(line, _how(panel, dark)), panel.number, panel.number)
    if table.activity.paused:
        return Asked(run_on(msg("The game is paused."), _how(box, dark)), panel=BOX)
    if box.main and box.main.offer.seat == TABLE and box.main.offer.prompt != view.ask:
        return Asked(run_on(msg("The box has a question."), _how(box, dark)), panel=BOX)
    if view.lesson and company.people:
        return Asked(run_on(msg("A lesson."), _how(box, dark)), panel=BOX)
    moves = [move for seat in company.people if (move := _own_move(app, company, seat))]
    if free := [move for move in moves if move.panel != BOX or not company.has(box)]:
        return free[0]
    if view.script:
        return Asked(msg("Listen to the box…"))
    guests = [seat for seat in view.waiting if company.is_guest(seat) and table.offers.view(seat).ask]
    if box.main and company.people and not (company.busy or guests):
        return Asked(run_on(msg("For the table."), _how(box, dark)), panel=BOX)
    if len(view.waiting) == 1:
        return Asked(msg("{seat} is playing…", seat=who(*view.waiting)))
    return Asked(msg("The others are playing…") if company.people else msg("The demo players are playing…"))
