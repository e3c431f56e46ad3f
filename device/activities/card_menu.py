"""Work on cards, outside a game: its menu, and the tasks on single cards."""

from string import ascii_uppercase, digits

from device.activities import Context, ToMenu
from device.activities.tagging import ANY_CARD, FINISHED, STOP, CardWork, Check, Enrol, Identify, PackWork, Replace
from device.cards.pack_editor import PackEditor
from device.core.activity import Activity
from device.panels.offer import Intent
from device.storage.library import MOST_COPIES, Library
from firmware.api.packs import LONGEST_NAME
from firmware.api.prompts import Action, Choice, ChooseOne, Prompt, View
from firmware.api.text import BLANK, Quote, Verbatim, msg


class CardTask(Action, frozen=True):
    """An entry of the menu: what to begin, and for some tasks on which copy of which pack."""

    work: type[CardWork]
    copy_of_pack: tuple[str, str, int] | None = None


class Spell(Action, frozen=True):
    letter: str = ""


class Erase(Action, frozen=True):
    pass


class SaveName(Action, frozen=True):
    pass


_KEYS = (
    *(Choice(letter, Verbatim(letter), action=Spell(letter)) for letter in ascii_uppercase + digits),
    Choice(" ", msg("Space"), action=Spell(" ")),
    Choice("erase", msg("Erase"), "delete-left", action=Erase()),
    Choice("save", msg("Save"), "check", action=SaveName()),
)


class Rename(Identify):
    """Spelling with five buttons. The host page and a card list are quicker for many cards."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._name = ""
        self._key = "A"

    def box_view(self) -> View:
        help = msg("Pick letters one by one, then Save.")
        if self.last is None:
            return View(msg("Rename a card"), (msg("Tap the card."),), FINISHED, ANY_CARD, help=help)
        text = Verbatim(f"{self._name}_") if self._name else msg("Was {card}", card=self._library.card(self.last).title)
        return View(
            msg("New name"), ask=ChooseOne(Spell(), text, choices=_KEYS, start=self._key), actions=(STOP,), help=help
        )

    def take(self, intent: Intent) -> Activity:
        match intent:
            case Spell(letter):
                self._name, self._key = (self._name + letter)[:LONGEST_NAME].capitalize(), letter
            case Erase():
                self._name, self._key = self._name[:-1], "erase"
            case SaveName() if self.last:
                PackEditor(self._library, self.last.game, self.last.pack).rename(self.last.card, self._name)
                return Rename(self._context)
            case _:
                return self._context.menu()
        return self


def _packs(library: Library, work: type[PackWork]) -> ChooseOne:
    choices = []
    for game in library.catalogue.with_cards.values():
        for name, pack in library.pack_files.packs(game.name).items():
            copies = {n: msg("Copy {number}", number=n) for n in library.copies(game.name, name)}
            if work is Enrol and max(copies, default=0) < MOST_COPIES:
                copies[max(copies, default=0) + 1] = msg("Another copy")
            which = tuple(
                Choice(str(n), label, action=CardTask(work, (game.name, name, n))) for n, label in copies.items()
            )
            if which:
                then = ChooseOne(ToMenu(), msg("Which copy?"), choices=which) if len(which) > 1 else None
                title = msg("{game}: {pack}", game=game.entry.title, pack=Quote(pack.title))
                choices.append(Choice(f"{game.name}/{name}", title, then=then, action=which[0].action))
    return ChooseOne(ToMenu(), msg("Which pack?"), choices=tuple(choices))


def menu(library: Library) -> Prompt:
    to_tag, to_check = _packs(library, Enrol), _packs(library, Check)
    none_yet = BLANK if to_check.choices else msg("No cards are tagged yet.")
    tasks = (
        Choice("enrol", msg("Tag cards"), "tag", barred=BLANK if to_tag.choices else none_yet, then=to_tag),
        Choice("identify", msg("What is this card?"), "circle-question", action=CardTask(Identify)),
        Choice("check", msg("Check a deck"), "list-check", barred=none_yet, then=to_check),
        Choice("replace", msg("Replace a tag"), "rotate", barred=none_yet, then=_packs(library, Replace)),
        Choice("rename", msg("Rename a card"), "pen", barred=none_yet, action=CardTask(Rename)),
    )
    return ChooseOne(ToMenu(), say=msg("Cards and tags."), choices=tasks)


def begin(context: Context, task: CardTask) -> Activity:
    return task.work(context, *task.copy_of_pack or ())
