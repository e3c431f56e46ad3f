"""Wrote 7917b04.zip, with the code of that commit. Run: python -m tests.journals.freeze OUT.zip"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from random import Random

import msgspec

from device.activities.lobby import start_game
from device.sound.piper import common_phrases
from device.sound.voice import cached_phrase
from device.storage.library import Tagged, pretend_uid
from device.storage.shelf import write_whole
from device.storage.store import Store
from firmware.games import GAMES
from firmware.ghost_letters.state import ROWS
from firmware.prompts import chain
from firmware.protocol import TABLE, Answer, Chair, Refusal, Tap
from firmware.whim import any_answer
from tests.command import succeeds
from tests.sitting import GHOSTS, LETTERS, NOISES, Sitting
from tests.web.venue import Venue

LETTERS_TABLES = [
    (2, ()),
    (3, ("characters",)),
    (4, ("discard-role",)),
    (5, ("coop", "short")),
    (6, ("characters", "hint-murderer", "discard-role", "short")),
    (7, ("first-game", "short")),
    (8, ("blackmailer", "strict-majority")),
    (10, ("short",)),
    (12, ("blackmailer", "characters", "hint-murderer")),
]
KITS = [("house", ()), ("house", ("untagged",)), ("own", ("untagged",)), ("own", ()), ("mine", ())]
RENAMES = {
    LETTERS: {"anchor": "Якорь", "detective-7": "Witness", "witness": "Detective"},
    NOISES: {"mystery-egg": "Egg", "lost-glove": "Mystery glove", "bathroom": "Loo", "hall": "Bathroom"},
}


def plain(value):
    """Cards by name, and the rest as it is."""
    if isinstance(value, dict):
        return value["name"] if "id" in value or "icon" in value else {k: plain(v) for k, v in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def knew(view):
    private = [step for prompt in (view.ask, *view.actions) if prompt and prompt.secret for step in chain(prompt)]
    pages = [*view.secrets, *(page for step in private for page in getattr(step, "pages", ()))]
    return {
        **{f"known {name}": plain(value) for name, value in msgspec.to_builtins(view.known).items()},
        "waiting": list(view.waiting),
        "asked": view.ask is not None,
        "tap": view.tap and view.tap.kind,
        "felt": list(view.felt),
        "revealed": bool(view.revealed),
        "pulses": [count for page in view.secrets for count in page.pulses],
        "read": [line for page in pages for line in (page.title, *page.lines)]
        + [choice.label for step in private if step.hidden for choice in step.choices],
    }


def one_move(play, library, rng, with_pods):
    """Mostly what the demo players would do, and otherwise anything that is on offer."""
    session = play.session
    game, pack, viewers = session.game, session.entry.opening.pack_name, [*session.setup.seats, TABLE]
    rng.shuffle(viewers)
    public = session.view(TABLE)
    known, state = public.known, session.state
    if known.phase == "PickLayout" and with_pods:
        rooms = public.ask.choices[1].then
        picked = [choice.key for choice in rng.sample(rooms.choices, 4)] if rooms else []
        return play.answer(Answer(TABLE, "layout", ("enter", *picked)))
    if known.phase == "Counting" and with_pods and public.ask.id == "count" and not state.rooms:  # a tie
        symbols = 58 - state.points(public.waiting[0])
        return play.answer(Answer(TABLE, "count", ("Bathroom", "0", str(min(60, symbols)), "0")))
    if known.phase == "NameClues":
        return play.answer(Answer(public.waiting[0], "guess", tuple(map(str, state.true_clues))))
    if known.phase == "Vote" and with_pods and state.phase.stage != "arrest" and rng.random() < 0.9:  # good luck
        seat, true = (*public.waiting, TABLE)[0], state.true_clues[ROWS.index(state.phase.stage)]
        return play.answer(Answer(seat, session.view(seat).ask.id, (str(true),)))
    if rng.random() < (0.6 if public.ask and not public.waiting else 0.2):
        seat = rng.choice([TABLE, viewers[0], *public.waiting])
        view = session.view(seat)
        prompts = [p for p in (view.ask, *view.actions) if p and p.id and (p.id != "ending" or rng.random() < 0.1)]
        if prompts:
            return play.answer(any_answer(seat, rng.choice(prompts), rng))
    if public.tap and public.tap.id == "hint" and rng.random() < 0.6:
        if card := rng.choice(session.state.phase.round.letters).card.id:
            return play.tap(library.tags(game.name, pack)[card, 1])
    if public.tap and public.tap.kind == "clue" and pack == "own" and rng.random() < 0.5:
        return play.tap(b"\x04" + rng.randbytes(6))
    for seat in viewers:
        move = game.demo(Chair(seat, session.view(seat), session.hand(seat) if seat else (), with_pods), rng)
        if isinstance(move, Tap):
            return play.tap(library.tags(game.name, pack)[move.card.id, 1])
        if move:
            return play.answer(move)
    if public.tap and public.tap.id == "role card":
        play.answer(Answer(TABLE, "deal"))


def whole_games(data):
    for game in RENAMES:
        (listed := data.parent / "list.csv").write_text(succeeds("cards", "export", "--game", game, "--data", data))
        succeeds("cards", "import", listed, "--game", game, "--pack", "mine", "--data", data)
        listed.unlink()
    table, games, steps = Sitting(data=data, pretend=False), [], set()
    library = table.store.library
    for game, renames in RENAMES.items():
        for pack in ("house", "own", "mine"):
            for card in library.pack(game, pack).cards:
                if card.kind in GAMES[game].tagged_kinds:
                    library.bind(pretend_uid(game, pack, card.id), Tagged(game, pack, card.id))
        for card, name in renames.items():
            library.rename(Tagged(game, "mine", card), name)
    tables = [
        *((LETTERS, n, (*options, *more), pack) for n, options in LETTERS_TABLES for pack, more in KITS),
        *((NOISES, n, more, pack) for n in (2, 3, 4) for pack, more in KITS),
        *((GHOSTS, 4 + 2 * n, ("no-touch",) * (n % 2) + ("free-haunting",) * (n // 2), "") for n in range(4)),
        (GHOSTS, 4, ("no-touch", "free-haunting"), ""),
        (GHOSTS, 5, (), ""),
    ]
    for number, (game, players, options, pack) in enumerate(tables):
        rng = Random(number)
        play = start_game(table.table.context, game, players, options, pack)
        session, seen, last = play.session, [], {}
        while not session.over:
            if len(seen) == len(session.entry.moves):
                now = {str(viewer): knew(session.view(viewer)) for viewer in range(players + 1)}
                seen.append({v: {k: x for k, x in now[v].items() if last.get(v, {}).get(k, ...) != x} for v in now})
                last = now
            phase, made = type(session.state.phase).__name__, len(session.entry.moves)
            try:
                one_move(play, library, rng, with_pods=number % 2 == 0)
            except Refusal:
                continue
            steps |= {(game, phase, getattr(move, "ask", "tap")) for move in session.entry.moves[made:]}
        games.append({"id": session.entry.row, "pack": pack, "record": session.entry.record, "knew": seen})
    table.close()
    print(*sorted(steps), sep="\n")
    print([game["record"].get("ending") for game in games], sum(len(game["knew"]) for game in games))
    return games


def evening(data):
    """A café's box: a PIN, a shared recap, three phones, recorded phrases, and a game in its first talk."""
    venue = Venue(data, pods=4)
    with venue.table() as table:
        table.start(LETTERS, 4).finish()
    tokens = {seat: venue.seated(seat, name).last["token"] for seat, name in ((1, "Ada"), (2, "Жора"), (3, "ada"))}
    with venue.table() as table:
        table.bench.plug(5, True), table.bench.plug(6, True), table.bench.plug(7, True)
        table.wait(1)
        table.start(LETTERS, 7).until("Talk")
        table.answer(TABLE, "radio pass")
        facts = {"roles": table.session.state.roles, "moves": len(table.moves)}
    facts |= {"pin": venue.pin, "link": f"/recap/1-{venue.cafe.pin.share_key(1)}", "tokens": tokens}
    venue.close()
    facts["phrases"] = common_phrases(1)[:150]
    for phrase in facts["phrases"]:
        write_whole(cached_phrase(data, phrase), b"\x10\x00" * 10)
    return facts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "games.json").write_text(json.dumps(whole_games(root / "games")))
        exports = {
            g: succeeds("cards", "export", "--game", g, "--pack", "mine", "--data", root / "games") for g in RENAMES
        }
        (root / "exports.json").write_text(json.dumps(exports))
        (root / "evening.json").write_text(json.dumps(evening(root / "evening")))
        succeeds("backup", root / "evening.zip", "--data", root / "evening")
        shutil.copytree(root / "evening", root / "broken", ignore=shutil.ignore_patterns("voice-1"))

        with Store(root / "broken", owner=True) as store:
            store.journal.give_up()
        shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", root)
