"""What several commands share."""

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hal.ports import UID_FORMATS
from hal.wiring import parse_reader


def data_folder(given: Path | None) -> Path:
    if named := given or os.environ.get("LETTERBOX_DATA"):
        return Path(named)
    import platformdirs

    return Path(platformdirs.user_data_dir("letterbox"))


PATH = click.Path(path_type=Path)
data_option = click.option(
    "--data",
    type=PATH,
    metavar="DIR",
    callback=lambda context, option, value: data_folder(value),
    is_eager=True,
    help="The data folder.  [default: $LETTERBOX_DATA, or the user's data folder]",
)
config_option = click.option(
    "--config",
    "config_file",
    type=PATH,
    metavar="FILE",
    help="The configuration.  [default: config.toml in the data folder]",
)
bench_option = click.option("--hal", type=click.Choice(["mock", "twin"]), default="mock", show_default=True)
uid_format_option = click.option(
    "--uid-format",
    type=click.Choice(UID_FORMATS),
    callback=lambda context, option, value: value or "",
    help="Of a reader that types.  [default: as learnt from a known card, or else hex, with ten digits as decimal]",
)


def _reader(context: click.Context, option: click.Parameter, value: str) -> str:
    try:
        parse_reader(value or "none")
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None
    return value


def reader_option(default: str) -> Callable[[Any], Any]:
    help = f"none, rc522, pcsc, pn532:PORT, keyboard or keyboard:DEVICE.  [default: reader.kind, or {default}]"
    return click.option("--reader", default="", metavar="READER", callback=_reader, help=help)


def open_browser(address: str) -> None:
    """Only for someone who is at a desktop. Some browsers do not return until they are closed."""
    import webbrowser

    desktop = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if "BROWSER" in os.environ or (desktop and sys.stdout.isatty()):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


lang_option = click.option("--lang", default="en", metavar="CODE", help="en, de, es, fr, ru, or one of your own.")
