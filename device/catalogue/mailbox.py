"""The mailbox is no game, but it has packs as a game does: any cards, of any kind."""

from firmware.api.game import CardKit, MenuEntry, WithCards
from firmware.api.packs import CLUE, MAILBOX, PACK_VERSION, Pack
from firmware.api.text import BLANK, msg

ANY_GAME = WithCards(
    MAILBOX,
    MenuEntry(msg("Mailbox"), "inbox", msg("Counts the letters of any game."), BLANK, range(0), 0),
    cards=CardKit({CLUE: msg("card")}, any_kind=True),
)
PACKS = {"own": Pack(PACK_VERSION, MAILBOX, "My cards", learns=True)}
