"""`letterbox scan`: the reader and the card library, with no table."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from device.cards.card_reports import card_report
from device.cards.uids import UidParser
from device.catalogue import Catalogue
from device.locale.words import typed
from device.storage.store import Store
from device.system import readers
from device.system.config import Config
from firmware.api.moves import Refusal
from hal.computer import Computer
from hal.ports import InputEnded, PartChanged, TagSeen, TagTyped

Write = Callable[[str], None]


def scan_cards(
    config: Config, data: Path, catalogue: Catalogue, reader: str, uid_format: str, write: Write, warn: Write
) -> int:
    """Returns how many lines were no card. It claims the folder, or it could overhear a running table's reader."""
    unread = 0
    with (
        Store(data, catalogue, owner=reader != "keyboard") as store,
        closing(Computer(readers.opener(reader, config, must_answer=True))) as computer,
        suppress(KeyboardInterrupt),
    ):
        computer.attend(cards=True, buttons=False)
        typist = UidParser(store, uid_format)

        def report(uid: bytes) -> None:
            try:
                store.library.find(uid)
            except Refusal as refusal:
                warn(f"{uid.hex().upper()}: {typed(refusal.reason)}")
            write(card_report(store.library, uid))

        while not isinstance(event := computer.wait(0.2), InputEnded):
            match event:
                case TagSeen(uid):
                    report(uid)
                case PartChanged(_, trouble):
                    warn(trouble or "The reader is back.")
                case TagTyped(line):
                    try:
                        uid, told = typist.read(line)
                    except Refusal as refusal:
                        unread += 1
                        warn(f"{line!r}: {typed(refusal.reason)}")
                        continue
                    if told:
                        warn(typed(told))
                    report(uid)
    return unread
