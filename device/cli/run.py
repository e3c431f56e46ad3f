"""`letterbox run`. It has a file to itself so that a box loads little before its first screen."""

from pathlib import Path

import click

from device.cli.shared import config_option, data_option
from device.config import load_config
from device.service import run_table


@click.command()
@data_option
@config_option
def run(data: Path, config_file: Path | None) -> None:
    """Run the real table, on a Raspberry Pi."""
    run_table(load_config(config_file, data), data)
