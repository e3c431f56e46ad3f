"""The `letterbox` command. Each command imports what it needs only when it runs."""

import logging
import os
import sys

import click

from device.cli import cards, play, records, upkeep
from device.errors import InputError
from firmware.protocol import Refusal
from hal.ports import HardwareError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="letterbox")
def letterbox() -> None:
    """A letter box that runs hidden-information games. Start with: letterbox sim"""


for _command in (*play.COMMANDS, cards.cards, *records.COMMANDS, *upkeep.COMMANDS):
    letterbox.add_command(_command)


def main() -> None:
    logging.basicConfig(level=logging.WARNING, format="letterbox: %(message)s")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        status = letterbox.main(prog_name="letterbox", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        message = error.format_message()
    except click.ClickException as error:
        message = "letterbox: " + " ".join(error.format_message().split())
    except (InputError, Refusal, HardwareError) as error:
        message = f"letterbox: {error}"
    except click.Abort:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except OSError as error:
        message = f"letterbox: {error.filename or 'a file'}: {error.strerror}."
    click.echo(message, err=True)
    sys.exit(2)
