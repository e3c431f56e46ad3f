"""Role decks as files."""

import re
from functools import lru_cache

from device.locale.words import refusing
from device.system.toml_files import toml_text
from firmware.api.moves import Refusal
from firmware.api.role_deck_file import deck_from
from firmware.api.role_decks import RoleDeck
from firmware.api.text import Verbatim, msg
from firmware.api.toml import NotToml, table_in

DECKS = "games"  # in the data folder
LARGEST_DECK = 100_000  # bytes
MOST_DECKS = 40


def name_for(words: str) -> str:
    """As commands, records and folders have it."""
    return re.sub(r"[\W_]+", "-", words.casefold()).strip("-")[:40] or "deck"


@lru_cache(maxsize=2 * MOST_DECKS)
def read_deck(data: bytes, name: str) -> RoleDeck:
    if len(data) > LARGEST_DECK:
        too_large = msg("A role deck may take up to {size} KB.", size=LARGEST_DECK // 1000)
        raise refusing(msg("{key}: {cause}", key=Verbatim(name), cause=too_large))
    return deck_in(toml_text(data, name), name)


def deck_in(text: str, name: str) -> RoleDeck:
    try:
        return deck_from(table_in(text))
    except Refusal as refusal:
        cause = refusal.reason
    except NotToml as error:
        cause = msg("It is not valid TOML: {cause}.", cause=Verbatim(str(error)))
    raise refusing(msg("{key}: {cause}", key=Verbatim(name), cause=cause))
