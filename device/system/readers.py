"""Opening a reader by the name that a flag or the configuration gives it. Its library is loaded only then."""

from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from device.system import backends
from device.system.config import Config
from device.system.errors import InputError
from hal.readers import NoReader, OpenReader
from hal.wiring import parse_reader

if TYPE_CHECKING:
    from hal.readers.cabled import ReaderLink

_BUILDING = {"pcsc": " On Linux, first: sudo apt install pcscd libpcsclite-dev swig gcc python3-dev"}


def link_to(reader: str) -> "ReaderLink | None":
    """For the kinds that are on a cable."""
    kind, place = parse_reader(reader)
    try:
        if kind == "pcsc":
            from hal.readers.pcsc import Pcsc

            return Pcsc()
        if kind == "pn532":
            from hal.readers.pn532 import Pn532

            return Pn532(place)
        if place:
            from hal.readers.evdev_keyboard import EvdevKeyboard

            return EvdevKeyboard(place)
    except ImportError:
        extra = "evdev" if kind == "keyboard" else kind
        fix = f"In Letterbox's folder, run: pip install '.[{extra}]'.{_BUILDING.get(kind, '')}"
        raise InputError(f"The library for the reader {kind} is missing. {fix}") from None
    return None


def opener(reader: str, config: Config, *, must_answer: bool) -> OpenReader:
    """One that need not answer yet is reported on the table, and used as soon as it is plugged in."""
    if link := link_to(reader):
        from hal.readers.cabled import CabledReader

        if must_answer:
            with closing(link):
                link.open()
        return partial(CabledReader, link)
    if reader == "keyboard":
        from hal.readers.typed import StandardInput

        return StandardInput
    if reader == "rc522":
        backends.need_pi("The RC522 needs one. Give another --reader: pcsc, pn532:PORT or keyboard.")
        backends.need_libraries("pi")
        from hal.pi.reader_supervisor import ReaderSupervisor

        if must_answer:
            from hal.pi.rc522 import open_connection

            open_connection(*config.reader.wires).close()
        return partial(ReaderSupervisor, config.reader)
    return NoReader
