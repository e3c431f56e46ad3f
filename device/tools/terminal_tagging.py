"""Card work from the command line. The box does the work; the terminal follows it."""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from device.activities import Context
from device.activities.tagging import PackWork, SkipCard, UndoCard
from device.app.wiring import App
from device.catalogue import Catalogue
from device.core.equipment import Equipment
from device.demo.presser import Presser, Stuck
from device.locale.words import typed
from device.storage.database import FULL
from device.storage.store import Store
from device.system import backends, readers
from device.system.config import Config, load_config
from device.system.errors import InputError
from firmware.api.moves import TABLE, Refusal
from firmware.api.prompts import Page
from firmware.api.text import run_on
from hal.computer import Computer
from hal.ports import Hardware, VirtualHardware

_COMMANDS = {"skip": SkipCard(), "undo": UndoCard()}


def _open(config: Config, reader: str) -> Hardware:
    if reader == "rc522":
        backends.need_pi("Give --reader pcsc or pn532:PORT, or --reader keyboard to type UIDs or pipe them in.")
        return backends.open_real(config, readers.opener(reader, config, must_answer=True))
    return Computer(readers.opener(reader, config, must_answer=True))


def work_at_desk(
    data: Path,
    catalogue: Catalogue,
    begin: Callable[[Context], PackWork],
    write: Callable[[str], None],
    *,
    hal: str,
    reader: str,
    uid_format: str,
    config_file: Path | None,
) -> tuple[Page, ...]:
    """With a keyboard, each line of input is a UID, skip or undo. With another reader, it goes on until Ctrl-C."""
    config = load_config(config_file, data)
    reader = reader or config.reader.kind or ("keyboard" if uid_format else "rc522")
    if reader == "none" and hal == "pi":
        raise InputError("That needs a reader. Give --reader pcsc, pn532:PORT, rc522 or keyboard.")
    with Store(data, catalogue, config.table, owner=True) as store:
        typing = hal != "pi" or reader == "keyboard"
        bench = backends.open_virtual_hardware("twin" if hal == "twin" else "mock", (), config) if typing else None
        hardware = bench or _open(config, reader)
        with closing(hardware):
            app, unread = App(hardware, store, equipment=Equipment(uid_format=uid_format)), 0
            table = app.table
            if table.in_play:
                raise InputError("A game is in play. Finish or abandon it first: cards would give its secrets away.")
            work = begin(app.context)
            told: list[str] = []

            def follow() -> None:
                view = work.view(TABLE)
                if told[-1:] != [line := f"{typed(view.title)}: {typed(run_on(*view.lines))}"]:
                    told[:] = [line]
                    write(line)

            table.watchers.append(follow)
            table.on_refusal = lambda reason: write(typed(reason))
            table.go(work)
            table.refresh()
            try:
                if bench:
                    unread = _from_input(app, bench, write)
                while not bench and table.activity is work:
                    app.run_for(0.2)
            except KeyboardInterrupt:
                write("Stopped. Run the same command to go on.")
            store.catch_up()
            if not store.saving:
                raise InputError(f"Not all of that is saved: {FULL}.")
            for page in (findings := work.findings()):
                write("\n  ".join(typed.all((page.title, *page.lines))))
            if unread:
                raise InputError(f"{unread} of the lines could not be taken for a card. The rest were.")
            return findings


def _from_input(app: App, bench: VirtualHardware, write: Callable[[str], None]) -> int:
    """Returns how many lines were no card, or could be more than one."""
    presser, unread = Presser(app, bench), 0
    for line in filter(None, (line.strip().lstrip("\ufeff") for line in sys.stdin)):
        try:
            if line in _COMMANDS:
                motions = presser.do(TABLE, _COMMANDS[line])
            else:
                app.store.library.find(uid := app.read_line(line))
                motions = presser.tap(uid)
            for seconds in motions:
                app.run_for(seconds)
        except Refusal as refusal:
            unread += 1
            write(f"Not taken: {line!r}. {typed(refusal.reason)}")
        except Stuck:
            write(f"There is nothing to {line}.")
    return unread
