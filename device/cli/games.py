"""`letterbox games`: the owner's role decks."""

from pathlib import Path

import click

from device.catalogue import installed_games
from device.catalogue.role_deck_file import read_deck
from device.cli.options import PATH, data_option
from device.locale.words import typed
from device.storage.role_decks import OwnRoleDecks
from device.system.errors import InputError
from device.system.textfile import decode, read_limited


@click.group()
def games() -> None:
    """Add your own hidden-role games."""


@games.command()
@click.argument("file", type=PATH)
@click.option("--replace", is_flag=True, help="Replace your deck that has the same title.")
@data_option
def add(file: Path, replace: bool, data: Path) -> None:
    """Check a role deck, and put it on the menu."""
    from device.panels.role_deck_preview import warnings

    deck, own = read_deck(content := read_limited(file), str(file)), OwnRoleDecks(data, installed_games())
    content, taken = decode(content, str(file)).text.encode(), own.titled(deck.title)
    if taken in installed_games():
        raise InputError(f"{file}: title: {deck.title} comes with Letterbox. Give yours another title.")
    if taken and not replace and installed_games().with_own(data)[taken].deck != deck:
        raise InputError(f"{file}: title: you have another deck called {deck.title}. Give --replace to replace it.")
    name = own.save(content, taken)
    for warning in typed.all(warnings(installed_games().game_of(name, deck))):
        click.echo(f"letterbox: {warning}", err=True)
    click.echo(f"{deck.title} is on the menu. Commands call it {name}.")


@games.command()
@click.argument("game")
@data_option
def remove(game: str, data: Path) -> None:
    """Take one of your decks off the menu. Its games, its tags and its file are kept."""
    own = OwnRoleDecks(data, installed_games())
    click.echo(f"Removed. Its file is kept as {own.remove(own.titled(game) or game)}.")
