"""Which prompt goes to which panel: a seat's own if it has one, or else the box, passed round."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from device.core.activity import Activity, Addon
from device.panels.menus import SECRETS, Group, MenuItem
from device.panels.offer import Intent, Offer
from firmware.api.moves import TABLE
from firmware.api.prompts import Action, Page, Read, View, watching
from firmware.api.text import Varied, msg, who

_HELP = Varied(msg("Help"), msg("Rules"))
_MY_ROLE = Page(msg("Your role"), (msg("Hold peek to see who you are, what you know, and how you win."),))
_BUTTONS = Varied(msg("Move with prev and next, and choose with ok."), msg("Your questions will appear here."))


class LookAtTable(Action, frozen=True):
    pass


class Help(Action, frozen=True):
    pass


class SeeSecrets(Action, frozen=True):
    pass


class Offers:
    """What is on offer at one moment."""

    def __init__(
        self, activity: Activity, take: Callable[[Intent], None], with_panels: set[int], addons: Sequence[Addon]
    ) -> None:
        self._activity = activity
        self._take = take
        self._addons = addons
        self._views: dict[int, View] = {}
        self.seats = activity.seats
        gone = activity.session.view(TABLE).gone if activity.session else ()
        self.passed = [seat for seat in activity.seats if seat not in with_panels and seat not in gone]

    def view(self, viewer: int) -> View:
        if viewer not in self._views:
            out = self.seats and viewer > self.seats[-1]
            self._views[viewer] = watching(self.view(TABLE)) if out else self._activity.view(viewer)
        return self._views[viewer]

    def shown(self, viewer: int) -> View:
        """The view without what only demo players read."""
        return replace(self.view(viewer), known=None)

    def own(self, viewer: int) -> Offer | None:
        ask = self.view(viewer).ask
        return Offer(viewer, ask, self._take) if ask else None

    def on_the_box(self, holder: Offer | None, *, in_use: bool) -> Offer | None:
        """Whoever has the box keeps it until they have answered."""
        if not in_use:
            for addon in self._addons:
                if offer := addon.interruption():
                    return offer
        for seat in sorted(self.passed, key=lambda seat: holder is None or seat != holder.seat):
            prompt = self.view(seat).instead or self.view(seat).ask
            if prompt and not prompt.optional:
                return Offer(seat, prompt, self._take)
        return self.own(TABLE)

    def actions(self, viewer: int) -> list[Offer]:
        return [Offer(viewer, action, self._take) for action in self.view(viewer).actions]

    def menu(self, viewer: int) -> list[MenuItem]:
        view = self.view(viewer)
        entries: list[MenuItem] = [*self.actions(viewer)]
        if view.pages:
            look = Read(LookAtTable(), label=msg("Look at the table"), aside=True, pages=view.pages)
            entries.append(Offer(viewer, look))
        if viewer == TABLE:
            entries += self._for_passed_seats()
        rules = self._activity.rules
        step = Page(msg("This step") if rules else msg("Help"), (view.help or _BUTTONS,))
        pages = (step, _MY_ROLE, *rules) if view.secrets else (step, *rules)
        entries.append(Offer(viewer, Read(Help(), label=_HELP if rules else step.title, aside=True, pages=pages)))
        for addon in self._addons:
            entries += addon.entries(viewer)
        return entries

    def _for_passed_seats(self) -> list[MenuItem]:
        secrets, seats = [], []
        for seat in self.passed:
            if pages := self.view(seat).secrets:
                see = Read(SeeSecrets(), msg("Secrets."), who(seat), secret=True, aside=True, pages=pages)
                secrets.append(Offer(seat, see))
            ask = self.own(seat)
            if ask and ask.prompt.optional and replace(ask.prompt, optional=False) == self.view(TABLE).ask:
                ask = None  # the box asks that already
            offers = self.actions(seat)
            if ask and (ask.prompt.optional or self.view(seat).instead):
                offers.insert(0, ask)
            if own := tuple(offer for offer in offers if not isinstance(offer.prompt.id, Action)):
                seats.append(Group(seat, who(seat), own))
        groups = (
            Group(SECRETS, msg("See my secrets"), tuple(secrets)),
            Group("seats", msg("For one seat"), tuple(seats)),
        )
        return [group for group in groups if group.entries]
