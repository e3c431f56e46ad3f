"""Options that several commands take."""

from pathlib import Path

import click


def _data_folder(context: click.Context, option: click.Parameter, value: Path | None) -> Path:
    if value:
        return value
    import platformdirs

    return Path(platformdirs.user_data_dir("letterbox"))


PATH = click.Path(path_type=Path)
data_option = click.option(
    "--data",
    type=PATH,
    metavar="DIR",
    envvar="LETTERBOX_DATA",
    callback=_data_folder,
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
