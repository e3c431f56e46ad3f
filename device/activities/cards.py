"""Work on cards, outside a game: tag them, check them, name them, and ask what one is."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, groupby
from string import ascii_uppercase, digits

from device.activities import Activity, Context, bystander
from device.storage.library import CHANGING_UID, MOST_COPIES, Library, Tagged, is_changing, numbered
from firmware.games import GAMES
from firmware.packs import LONGEST_NAME, Card
from firmware.prompts import Choice, ChooseOne, Page, Prompt, Read, TapCard, View, plural
from firmware.protocol import TABLE, Answer, Refusal

_DONE = Read("done", "", "done", optional=True)
_ANY_CARD = TapCard("card", "any")


def menu(library: Library) -> Prompt:
    def packs(*, new_copy: bool) -> ChooseOne:
        choices = []
        for game in GAMES.values():
            for name, pack in library.shelf.packs(game.name).items():
                copies = library.copies(game.name, name)
                which = [Choice(str(n), f"Copy {n}") for n in copies]
                if new_copy and copies and copies[-1] < MOST_COPIES:
                    which.append(Choice(str(copies[-1] + 1), "Another copy"))
                if copies or new_copy:
                    then = ChooseOne("menu", "Which copy?", choices=tuple(which)) if len(which) > 1 else None
                    choices.append(Choice(f"{game.name}/{name}", f"{game.title}: {pack.title}", then=then))
        return ChooseOne("menu", "Which pack?", choices=tuple(choices))

    tagged = packs(new_copy=False)
    none_yet = "" if tagged.choices else "No cards are tagged yet."
    tasks = (
        Choice("enrol", "Tag cards", "tag", then=packs(new_copy=True)),
        Choice("identify", "What is this card?", "circle-question"),
        Choice("check", "Check a deck", "list-check", barred=none_yet, then=tagged),
        Choice("replace", "Replace a tag", "rotate", barred=none_yet, then=tagged),
        Choice("rename", "Rename a card", "pen", barred=none_yet),
    )
    return ChooseOne("menu", "", say="Cards and tags.", choices=tasks)


def begin(context: Context, path: Sequence[str]) -> Activity:
    if len(path) == 1:
        return Identify(context) if path[0] == "identify" else Rename(context)
    game, _, pack = path[1].partition("/")
    copy = int(path[2]) if len(path) > 2 else (context.store.library.copies(game, pack) or [1])[0]
    tasks: dict[str, type[DeckWork]] = {"enrol": Enrol, "check": Check, "replace": Replace}
    return tasks[path[0]](context, game, pack, copy)


class CardWork(Activity):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._library = context.store.library

    @property
    def wants_cards(self) -> bool:
        return True

    def view(self, viewer: int) -> View:
        return self.box_view() if viewer == TABLE else bystander(viewer, "The box is busy with cards.")

    def box_view(self) -> View:
        raise NotImplementedError

    def answer(self, answer: Answer) -> Activity:
        return self._context.menu()

    def left_alone(self, seconds: float) -> Activity | None:
        return self._context.menu() if seconds > 30 * 60 else None


class Identify(CardWork):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.last: Tagged | None = None

    def box_view(self) -> View:
        lines = (self._library.card(self.last).name, self._library.whose(self.last)) if self.last else ("Tap a card.",)
        return View("What is this card?", lines, _DONE, _ANY_CARD, help="Tap any card to see its name and pack.")

    def tap(self, uid: bytes) -> Activity:
        self.last = self._library.identify(uid)
        return self


class Rename(Identify):
    """Spelling with five buttons. The host page and a card list are quicker for many cards."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._name = ""
        self._key = "A"

    def box_view(self) -> View:
        help = "Pick letters one by one, then Save."
        if self.last is None:
            return View("Rename a card", ("Tap the card.",), _DONE, _ANY_CARD, help=help)
        keys = [Choice(letter, letter) for letter in ascii_uppercase + digits]
        keys += [
            Choice(" ", "Space"),
            Choice("erase", "Erase", "delete-left"),
            Choice("save", "Save", "check"),
        ]
        text = f"{self._name}_" if self._name else f"Was {self._library.card(self.last).name}"
        spell = ChooseOne("letter", text, choices=tuple(keys), start=self._key)
        return View("New name", ask=spell, actions=(Read("done", "", "Stop"),), help=help)

    def answer(self, answer: Answer) -> Activity:
        if answer.ask == "done" or self.last is None:
            return self._context.menu()
        (self._key,) = answer.values
        if self._key == "save":
            self._library.rename(self.last, self._name)
            return Rename(self._context)
        typed = self._name[:-1] if self._key == "erase" else self._name + self._key
        self._name = typed[:LONGEST_NAME].capitalize()
        return self


class Naming(Identify):
    """For the host page, where names are typed. An unknown tag becomes a numbered card of one pack."""

    def __init__(self, context: Context, game: str, pack: str) -> None:
        super().__init__(context)
        self._library.pack(game, pack)
        self._deck = (game, pack)

    def tap(self, uid: bytes) -> Activity:
        if not self._library.find(uid):
            self._library.learn(uid, *self._deck, self._context.rng)
        return super().tap(uid)


class DeckWork(CardWork):
    """Work on one copy of one pack."""

    def __init__(self, context: Context, game: str, pack: str, copy: int) -> None:
        super().__init__(context)
        self._deck = (game, pack, copy)
        self._pack = self._library.pack(game, pack)
        self._cards = [card for card in self._pack.cards if card.kind in GAMES[game].tagged_kinds]
        self._have_tags = {card for card, which in self._library.tags(game, pack) if which == copy}

    def findings(self) -> tuple[Page, ...]:
        """What is wrong with the deck, if this work was a check."""
        return ()

    def _bind(self, uid: bytes, card: Card) -> None:
        game, pack, copy = self._deck
        self._library.bind(uid, Tagged(game, pack, card.id, copy))


class Enrol(DeckWork):
    """One tap a card, down the list. Each is stored at once, so stopping loses nothing."""

    def __init__(self, context: Context, game: str, pack: str, copy: int) -> None:
        super().__init__(context, game, pack, copy)
        self._to_do = [card for card in self._cards if card.id not in self._have_tags]
        self._done: list[tuple[Card, bytes | None]] = []

    def current(self) -> Card | None:
        if len(self._done) < len(self._to_do):
            return self._to_do[len(self._done)]
        if not self._pack.learns:
            return None
        taken = {card.id for card in self._cards} | {card.id for card, _ in self._done}
        return next(card for n in count(1) if (card := numbered(n)).id not in taken)

    def box_view(self) -> View:
        card = self.current()
        tagged = len(self._have_tags)
        actions: tuple[Prompt, ...] = (Read("done", "", "Stop for now"),)
        if self._done:
            actions = (Read("undo", "", f"Undo {self._done[-1][0].name}"), *actions)
        help = "Put a sticker on the card that is named, and tap it. You can stop, and go on later."
        if card is None:
            skipped = len(self._cards) - tagged
            lines = (f"{plural(tagged, 'card')} tagged.", *([f"{skipped} skipped."] if skipped else []))
            return View("All done", lines, _DONE, actions=actions, help=help)
        title = f"Tagged {tagged}" + ("" if self._pack.learns else f" of {len(self._cards)}")
        kind = "" if card.kind == "clue" else f" ({card.kind})"
        page = Page(title, (f"Tap {card.name}{kind}",), card.icon)
        return View(title, page.lines, Read("skip", "", "skip", pages=(page,)), _ANY_CARD, actions=actions, help=help)

    def tap(self, uid: bytes) -> Activity:
        card = self.current()
        if card is None:
            raise Refusal("The whole list is done.")
        self._bind(uid, card)
        self._done.append((card, uid))
        self._have_tags.add(card.id)
        return self

    def answer(self, answer: Answer) -> Activity:
        if answer.ask == "skip" and (card := self.current()):
            self._done.append((card, None))
        elif answer.ask == "undo":
            card, uid = self._done[-1]
            if uid:
                self._library.unbind(uid)
                self._have_tags.discard(card.id)
            self._done.pop()
        else:
            return self._context.menu()
        return self


class Replace(DeckWork):
    _card: Card | None = None

    def box_view(self) -> View:
        help = "Put a new sticker on the card. The old tag is forgotten."
        stop = (Read("done", "", "Stop"),)
        if self._card:
            return View(
                "Replace a tag",
                (f"Tap the new tag of {self._card.name}.",),
                None,
                _ANY_CARD,
                actions=stop,
                help=help,
            )
        cards = sorted(self._cards, key=lambda card: card.name.casefold())
        initials = tuple(
            Choice(
                initial,
                initial,
                then=ChooseOne("card", "", choices=tuple(Choice(c.id, c.name, c.icon) for c in group)),
            )
            for initial, group in groupby(cards, key=lambda card: card.name.casefold()[0].upper())
        )
        return View(
            "Replace a tag",
            ask=ChooseOne("card", "Its first letter?", choices=initials),
            actions=stop,
            help=help,
        )

    def answer(self, answer: Answer) -> Activity:
        if answer.ask == "done":
            return self._context.menu()
        return self.of(answer.values[1])

    def of(self, card_id: str) -> "Replace":
        self._card = next(card for card in self._pack.cards if card.id == card_id)
        return self

    def tap(self, uid: bytes) -> Activity:
        if self._card is None:
            raise Refusal("Pick the card first.")
        self._bind(uid, self._card)
        identify = Identify(self._context)
        return identify.tap(uid)


class Check(DeckWork):
    def __init__(self, context: Context, game: str, pack: str, copy: int) -> None:
        super().__init__(context, game, pack, copy)
        self._uids: dict[bytes, Tagged | None] = {}
        self._last = "Tap each card."
        self.reporting = False

    def tap(self, uid: bytes) -> Activity:
        if is_changing(uid):
            raise Refusal(CHANGING_UID)
        if uid in self._uids:
            raise Refusal("That one is counted already.")
        tagged = self._uids[uid] = self._library.find(uid)
        self._last = self._library.card(tagged).name if tagged else "An unknown tag"
        if tagged and not self._is_ours(tagged):
            self._last += ": from another box"
        self.reporting = False
        return self

    def _is_ours(self, tagged: Tagged) -> bool:
        return (tagged.game, tagged.pack, tagged.copy) == self._deck

    def findings(self) -> tuple[Page, ...]:
        """A card is doubled if it came from two copies."""
        known = [tagged for tagged in self._uids.values() if tagged]
        ours = {tagged.card for tagged in known if self._is_ours(tagged)}
        counts = Counter(tagged.card for tagged in known if (tagged.game, tagged.pack) == self._deck[:2])
        found = {
            "Missing": [card.name for card in self._cards if card.id in self._have_tags - ours],
            "Doubled": [card.name for card in self._cards if counts[card.id] > 1],
            "From another box": [
                f"{self._library.card(tagged).name} ({self._library.whose(tagged)})"
                for tagged in known
                if not self._is_ours(tagged)
            ],
            "Unknown tags": [uid.hex().upper() for uid, tagged in self._uids.items() if tagged is None],
            "Never tagged": [card.name for card in self._cards if card.id not in self._have_tags],
        }
        return tuple(Page(f"{title}: {len(names)}", tuple(names)) for title, names in found.items() if names)

    def box_view(self) -> View:
        help = "Tap through the deck, then see what is missing, doubled or from another box."
        if not self.reporting:
            title = f"Checked {len(self._uids)} of {len(self._have_tags)}"
            return View(title, (self._last,), Read("report", "", "finish"), _ANY_CARD, help=help)
        pages = self.findings()
        lines = tuple(page.title for page in pages) or ("Every card is there.",)
        return View("The deck", lines, _DONE, _ANY_CARD, pages=pages, help=help)

    def answer(self, answer: Answer) -> Activity:
        self.reporting = answer.ask == "report"
        return self if self.reporting else self._context.menu()
