"""The menu: pick a game, the players, the cards and the options."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from device.activities import Activity, Context, bystander
from device.activities import cards as card_work
from device.activities.play import Play
from device.session import Session
from device.storage.journal import Entry, Opening
from device.storage.shelf import HOUSE
from firmware.games import GAMES
from firmware.prompts import Choice, ChooseOne, ChooseSeveral, EnterNumber, Page, Prompt, Read, View
from firmware.protocol import TABLE, UNTAGGED, Answer, Game

_INVITE_AFTER, _TURN = 60, 12
_HELP = "Move with prev and next, choose with ok, and go back with back. Hold back for speech in place of screens."


def start_game(
    context: Context,
    name: str,
    players: int,
    options: Iterable[str],
    pack_name: str = HOUSE,
    teach: bool = False,
) -> Play:
    game, store = GAMES[name], context.store
    pack = store.library.pack(name, pack_name)
    if not store.library.pretend:
        tagged = {card for card, _ in store.library.tags(name, pack_name)}
        pack = replace(pack, cards=tuple(c for c in pack.cards if c.kind not in game.spare_kinds or c.id in tagged))
    setup = game.set_up(players, options, pack)
    teach = teach or store.settings.preferences.teach
    deal, cardboard = game.shuffle(setup, context.rng), context.rng.getrandbits(48)
    opening = Opening(
        name, players, setup.options, pack_name, deal, teach, store.library.pretend, cardboard, game.version
    )
    session = Session(Entry(opening, pack), store.journal, context.now)
    session.save()
    return Play(context, session)


class Lobby(Activity):
    def __init__(self, context: Context, start: str = "") -> None:
        self._context = context
        self._start_at = start
        self._settings = context.store.settings
        self._guided = next(game for game in GAMES.values() if game.guide is not None)
        self._menu = self._main_menu()

    def _last(self, game: str) -> dict[str, Any]:
        last: dict[str, Any] = self._settings.get(f"menu {game}", {})
        return last

    def _main_menu(self) -> Prompt:
        choices = [Choice(game.name, game.title, game.icon, then=self._players(game)) for game in GAMES.values()]
        if (last := self._settings.get("last game", "")) in GAMES:
            choices.insert(0, Choice("again", "Play again", "rotate-right"))
        choices.append(Choice("guide", "Learn to play", "graduation-cap", then=self._guide_players()))
        for page in (poster() for poster in self._context.posters):
            choices.append(Choice("poster", page.title, page.icon, then=Read("menu", "", pages=(page,))))
        choices.append(Choice("cards", "Cards and tags", "tags", then=card_work.menu(self._context.store.library)))
        return ChooseOne("menu", "", say="Main menu.", choices=tuple(choices), start="again" if last else "")

    def _guide_players(self) -> Prompt:
        counts = self._guided.players
        return EnterNumber("guide", "How many are you?", low=counts[0], high=counts[-1], start=counts[0])

    def _players(self, game: Game[Any]) -> Prompt:
        kits = self._kits(game)
        last = self._last(game.name)
        choices = []
        for players in game.players:
            then = self._options(game, players)
            if kits:
                with_options = tuple(replace(kit, then=then) for kit in kits)
                then = ChooseOne("menu", "Which cards?", choices=with_options, start=last.get("kit", ""))
            choices.append(Choice(str(players), f"{players} players", "users", then=then))
        return ChooseOne("menu", game.title, choices=tuple(choices), start=str(last.get("players", 4)))

    def _kits(self, game: Game[Any]) -> list[Choice]:
        """Each pack with its tags, if it has or can learn any, and without."""
        library = self._context.store.library
        tagged, untagged = [], []
        for name, pack in library.shelf.packs(game.name).items():
            plain = Choice(f"{UNTAGGED}:{name}", f"{pack.title}, no tags", "layer-group")
            enrolled = bool(library.tags(game.name, name))
            if bool(pack.of_kind("clue")) if library.pretend else enrolled:
                tagged.append(Choice(f"tagged:{name}", pack.title, "tag"))
            elif pack.learns and not library.pretend:
                untagged += [plain, Choice(f"tagged:{name}", f"{pack.title}, learn tags", "tag")]
                continue
            untagged.append(plain)
        return tagged + untagged

    def _options(self, game: Game[Any], players: int) -> Prompt | None:
        choices = tuple(Choice(option, game.options[option]) for option in game.allowed_options(players))
        if not choices:
            return None
        ticked = tuple(choice.key for choice in choices if choice.key in self._last(game.name).get("options", ()))
        return ChooseSeveral("menu", "Options", choices=choices, ticked=ticked, done="Start")

    def view(self, viewer: int) -> View:
        if viewer != TABLE:
            return bystander(viewer, "Pick a game on the box.")
        ask = self._guide_players() if self._start_at == "guide" else self._menu
        actions = (Read("games", "", "All games"),) if self._start_at else ()
        return View(self._settings.preferences.name, ask=ask, help=_HELP, actions=actions)

    def answer(self, answer: Answer) -> Activity:
        match answer.ask, answer.values:
            case ("games", _) | (_, ("poster",)):
                return Lobby(self._context)
            case ("guide", (players,)) | ("menu", ("guide", players)):
                kit = self._kits(self._guided)[0].key
                return self._start(self._guided.name, int(players), kit, self._guided.guide or (), teach=True)
            case _, ("again",):
                name = self._settings.get("last game", "")
                last = self._last(name)
                return self._start(name, last["players"], last["kit"], last["options"])
            case _, ("cards", *path):
                return card_work.begin(self._context, path)
            case _, (name, players, *rest):
                kit = rest.pop(0) if GAMES[name].kinds else ""
                return self._start(name, int(players), kit, rest)
        raise AssertionError("an answer that the menu does not offer")

    def _start(self, name: str, players: int, kit: str, options: Iterable[str], teach: bool = False) -> Play:
        tags, _, pack = kit.partition(":")
        wanted = [*options, UNTAGGED] if tags == UNTAGGED else list(options)
        play = start_game(self._context, name, players, wanted, pack, teach)
        self._settings.set(f"menu {name}", {"players": players, "kit": kit, "options": list(options)})
        self._settings.set("last game", name)
        return play

    def tap(self, uid: bytes) -> Activity:
        return card_work.Identify(self._context).tap(uid)

    def left_alone(self, seconds: float) -> Activity | None:
        inviting = seconds > _INVITE_AFTER and not self._settings.preferences.eyes_free
        return Invitation(self._context, 0) if inviting else None


class Invitation(Activity):
    """An idle box calls to passers-by. Its pages take turns, which also spares the screen."""

    def __init__(self, context: Context, turn: int) -> None:
        self._context = context
        self._turn = turn

    def view(self, viewer: int) -> View:
        if viewer != TABLE:
            return bystander(viewer, "Care to play? Press ok.")
        calls = [Page("Care to play?", (game.title, "No rules to read."), game.icon) for game in GAMES.values()]
        posters = [poster() for poster in self._context.posters]
        pages = [page for call in calls for page in (call, *posters)]
        ask = Read("guide", "", "teach us", pages=(pages[self._turn % len(pages)],))
        return View(self._context.store.settings.preferences.name, ask=ask, help=_HELP)

    def stirred(self, button: str) -> Activity | None:
        return Lobby(self._context, "guide" if button == "ok" else "")

    def tap(self, uid: bytes) -> Activity:
        return Lobby(self._context).tap(uid)

    def left_alone(self, seconds: float) -> Activity | None:
        if seconds < _INVITE_AFTER:  # a phone or the host has stirred the table
            return Lobby(self._context)
        turn = int(seconds - _INVITE_AFTER) // _TURN
        return Invitation(self._context, turn) if turn != self._turn else None
