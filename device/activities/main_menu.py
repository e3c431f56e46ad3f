"""The menu: pick a game, the players, the cards and the options."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from device.activities import Context, StartGame, ToMenu, idle_view
from device.activities import card_menu as card_work
from device.activities.mailbox import Mailbox, OpenMailbox
from device.activities.play import Play, start_game
from device.activities.tagging import Identify
from device.catalogue.mailbox import ANY_GAME
from device.core.activity import Activity
from device.panels.offer import Intent
from device.storage.store import Store
from firmware.api.game import UNTAGGED, Game, Setup
from firmware.api.lessons import rulebook
from firmware.api.moves import TABLE, Refusal
from firmware.api.packs import CLUE
from firmware.api.prompts import Action, Choice, ChooseOne, ChooseSeveral, Deed, EnterNumber, Page, Prompt, Read, View
from firmware.api.text import Quote, Text, Varied, Verbatim, msg, plural

_INVITE_AFTER, _TURN = 60, 12
_NO_GAME = Varied(msg("Pick a game on the box."), msg("No game has started yet."))  # a phone may be the lead's
_HELP = Varied(
    msg("Move with prev and next, choose with ok, and go back with back. Hold back for speech in place of screens."),
    msg("Pick a game on the box."),
)


class StartGuide(Action, frozen=True):
    game: str
    guide: str
    number: int = 0  # of players


class SeeRules(Action, frozen=True):
    pass


class LastChoices(Struct, frozen=True):
    """The last choices for one game, as they are kept in the settings."""

    players: int
    kit: str = ""  # "tagged:PACK" or "untagged:PACK"
    options: tuple[str, ...] = ()


def _kit_key(pack: str, tags: bool) -> str:
    return f"{'tagged' if tags else UNTAGGED}:{pack}"


@lru_cache(maxsize=1)
def _rulebooks(store: Store, edition: int) -> tuple[Prompt, ...]:
    """For those who are waiting to play."""
    choices = []
    for name, game in store.catalogue.items():
        entry, house = game.entry, store.catalogue.usual_pack(name)[1]
        try:
            course = game.teacher.course(Setup(name, entry.usual, entry.settled(entry.usual, ()), house), house)
        except Refusal:  # whoever chooses the game is told why it cannot be loaded
            continue
        if pages := rulebook(course):
            choices.append(Choice(name, entry.title, entry.icon, then=Read(SeeRules(), pages=pages)))
    if not choices:
        return ()
    return (ChooseOne(SeeRules(), msg("Which game?"), msg("Rules"), aside=True, choices=tuple(choices)),)


class MainMenu(Activity):
    def __init__(self, context: Context, *, teach: str = "") -> None:
        """`teach` names a game whose lessons it opens on."""
        self._context = context
        self._games = context.store.catalogue
        self._settings = context.store.settings
        self._edition = self._games.edition
        self._guide = self._guides([self._games[teach]]) if teach in self._games else None
        self._menu = self._main_menu()

    def _last(self, game: Game[Any]) -> LastChoices:
        return self._settings.get(f"menu {game.name}", LastChoices, LastChoices(game.entry.usual))

    def _main_menu(self) -> Prompt:
        choices = [
            Choice(f"game {g.name}", g.entry.title, g.entry.icon, then=self._players(g)) for g in self._games.values()
        ]
        if game := self._games.get(self._settings.get("last game", str, "")):
            last = self._last(game)
            way, _, pack = last.kit.partition(":")
            again = StartGame(game.name, last.players, pack, way != UNTAGGED, last.options)
            if self._context.equipment.reads or not (again.tags and pack):
                choices.insert(0, Choice("again", msg("Play again"), "rotate-right", action=again))
        if guide := self._guides(self._games.values()):
            assert isinstance(guide.id, Action)
            choices.append(Choice("guide", msg("Learn to play"), "graduation-cap", then=guide, action=guide.id))
        for number, page in enumerate(self._context.posters()):
            choices.append(Choice(f"poster {number}", page.title, page.icon, then=Read(ToMenu(), pages=(page,))))
        choices.append(Choice("mailbox", ANY_GAME.entry.title, ANY_GAME.entry.icon, action=OpenMailbox()))
        card_menu = card_work.menu(self._context.store.library)
        choices.append(Choice("cards", msg("Cards and tags"), "tags", then=card_menu, deed=Deed.OWNING))
        return ChooseOne(ToMenu(), say=msg("Main menu."), choices=tuple(choices))

    def _guides(self, games: Iterable[Game[Any]]) -> Prompt | None:
        choices = []
        for game in games:
            for guide in game.entry.guides:
                low, high, start = guide.players[0], guide.players[-1], StartGuide(game.name, guide.key)
                players = EnterNumber(start, msg("How many are you?"), low=low, high=high, start=game.entry.usual)
                choices.append(
                    Choice(f"{game.name} {guide.key}", guide.title, game.entry.icon, then=players, action=start)
                )
        if len(choices) > 1:
            return ChooseOne(ToMenu(), msg("Which lesson?"), choices=tuple(choices))
        return choices[0].then if choices else None

    def _players(self, game: Game[Any]) -> Prompt:
        kits, last = self._kits(game), self._last(game)
        choices = []
        for players in game.entry.players:
            then = self._options(game, players)
            start = StartGame(game.name, players, *next(iter(kits), ()))
            if len(kits) > 1 or (kits and not game.cards.cardless):
                cards = []
                for (pack, tags), title in kits.items():
                    with_these = StartGame(game.name, players, pack, tags)
                    icon = "tag" if tags else "layer-group"
                    cards.append(Choice(_kit_key(pack, tags), title, icon, then=then, action=with_these))
                then = ChooseOne(ToMenu(), msg("Which cards?"), choices=tuple(cards), start=last.kit)
            label = plural("{n} player", "{n} players", players)
            choices.append(Choice(str(players), label, "users", then=then, action=start))
        return ChooseOne(ToMenu(), game.entry.title, choices=tuple(choices), start=str(last.players))

    def _kits(self, game: Game[Any]) -> dict[tuple[str, bool], Text]:
        """Each pack with its tags, if it has or can learn any, and without. Packs that have tags come first."""
        library, needs_tags = self._context.store.library, UNTAGGED not in game.entry.options
        first: dict[tuple[str, bool], Text] = {}
        rest: dict[tuple[str, bool], Text] = {}
        for name, pack in library.pack_files.packs(game.name).items():
            title = Quote(pack.title)
            if not needs_tags and not (game.cards.cardless and rest):
                rest[name, False] = game.cards.cardless or msg("{pack}, no tags", pack=title)
            pretends = bool(pack.of_kind(CLUE)) or not pack.learns
            if needs_tags or (pretends if library.pretend else library.tags(game.name, name)):
                first[name, True] = title
            elif pack.learns:
                rest[name, True] = msg("{pack}, learn tags", pack=title)
        kits = first | rest
        return kits if self._context.equipment.reads or needs_tags else {kit: kits[kit] for kit in kits if not kit[1]}

    def _options(self, game: Game[Any], players: int) -> Prompt | None:
        allowed, last = game.entry.allowed_options(players), self._last(game)
        allowed.sort(key=lambda option: option != game.entry.screenless)
        choices = tuple(Choice(option, game.entry.options[option]) for option in allowed)
        ticked = tuple(option for option in allowed if option in last.options)

        def start() -> str:
            """Not if it is ticked, or this table has just done without it."""
            few = 2 * sum(seat <= players for seat in self._context.screens()) < players
            decided = game.entry.screenless in ticked or (last.kit and last.players == players)
            return game.entry.screenless if few and not decided else ""

        options = ChooseSeveral(
            ToMenu(), msg("Options"), choices=choices, ticked=ticked, done=msg("Start"), start=start
        )
        return options if allowed else None

    def view(self, viewer: int) -> View:
        if viewer != TABLE:
            rules = _rulebooks(self._context.store, self._edition)
            return replace(idle_view(viewer, _NO_GAME), actions=rules)
        actions = (Read(ToMenu(), label=msg("All games")),) if self._guide else ()
        return View(
            Verbatim(self._settings.preferences.name), ask=self._guide or self._menu, help=_HELP, actions=actions
        )

    def for_the_lead(self) -> View:
        return self.view(TABLE)

    def take(self, intent: Intent) -> Activity:
        match intent:
            case StartGame(name) | StartGuide(name) if name not in self._games:
                raise Refusal(msg("That game is no longer on this box."))
            case StartGame():
                return self._start(intent)
            case StartGuide(name, key, players):
                game = self._games[name]
                (options,) = (guide.options for guide in game.entry.guides if guide.key == key)
                pack, tags = next(iter(self._kits(game)), ("", True))
                return self._start(StartGame(name, players, pack, tags, options), guided=True)
            case card_work.CardTask():
                self._need_reader()
                return card_work.begin(self._context, intent)
            case OpenMailbox():
                self._need_reader()
                return Mailbox(self._context)
        return MainMenu(self._context)

    def _need_reader(self) -> None:
        if not self._context.equipment.reads:
            raise Refusal(msg("That needs a card reader. Start Letterbox again with --reader."))

    def _start(self, start: StartGame, *, guided: bool = False) -> Play:
        """A lesson's options are its own, so they are not remembered."""
        if start.pack and start.tags:
            self._need_reader()
        play = start_game(self._context, start, guided=guided)
        game, options = self._games[start.game], start.ticked
        if guided:
            options = game.entry.those_allowed(start.players, self._last(game).options)
        kit = _kit_key(start.pack, start.tags) if start.pack else ""
        self._settings.set(f"menu {start.game}", LastChoices(start.players, kit, options))
        self._settings.set("last game", start.game)
        return play

    def tap(self, uid: bytes) -> Activity:
        return Identify(self._context).tap(uid)

    def left_alone(self, seconds: float) -> Activity | None:
        if self._edition != self._games.edition:
            return MainMenu(self._context)
        seen = self._context.equipment.screen and not self._settings.preferences.eyes_free
        inviting = seconds > _INVITE_AFTER and self._games and seen
        return Invitation(self._context, self, 0) if inviting else None


class Invitation(Activity):
    """An idle box calls to passers-by. Its pages take turns, which also spares the screen."""

    def __init__(self, context: Context, menu: MainMenu, turn: int) -> None:
        self._context = context
        self._menu = menu
        self._turn = turn

    def view(self, viewer: int) -> View:
        if viewer != TABLE:
            return idle_view(
                viewer, Varied(msg("Care to play? Press ok."), msg("Care to play? Pick a game on the box."))
            )
        ask = Read(ToMenu(), ok=msg("teach us"), pages=(self._showing()[1],))
        return View(Verbatim(self._context.store.settings.preferences.name), ask=ask, help=_HELP)

    def for_the_lead(self) -> View:
        return self._menu.for_the_lead()

    def take(self, intent: Intent) -> Activity:
        return self._menu.take(intent)

    def _showing(self) -> tuple[str, Page]:
        """A poster counts for the game whose page it follows."""
        pages = []
        for name, game in self._context.store.catalogue.items():
            call = Page(msg("Care to play?"), (game.entry.title, msg("No rules to read.")), game.entry.icon)
            pages += [(name, page) for page in (call, *self._context.posters())]
        return pages[self._turn % len(pages)]

    def on_any_press(self, button: str) -> Activity | None:
        return MainMenu(self._context, teach=self._showing()[0] if button == "ok" else "")

    def tap(self, uid: bytes) -> Activity:
        return MainMenu(self._context).tap(uid)

    def left_alone(self, seconds: float) -> Activity | None:
        if seconds < _INVITE_AFTER:  # a phone or the host has stirred the table
            return MainMenu(self._context)
        turn = int(seconds - _INVITE_AFTER) // _TURN
        return Invitation(self._context, self._menu, turn) if turn != self._turn else None
