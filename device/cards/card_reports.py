"""A card as `letterbox scan` and `/events` report it. docs/readers.md describes the fields."""

import json
from datetime import datetime

from device.storage.library import Library
from firmware.api.packs import MAILBOX


def card_report(library: Library, uid: bytes) -> str:
    """A known card has the UID that it was enrolled under, whichever reader has read it."""
    fields: dict[str, str | None] = dict.fromkeys(("game", "pack", "name", "kind"))
    found = library.matches(uid)
    if len(set(found.values())) == 1:
        uid, tagged = next(iter(found.items()))
        card = library.card(tagged)
        game = None if tagged.game == MAILBOX else tagged.game
        fields = {"game": game, "pack": tagged.pack, "name": card.name, "kind": card.kind}
    now = datetime.now().astimezone().isoformat(timespec="milliseconds")
    return json.dumps({"uid": uid.hex().upper(), "time": now} | fields, ensure_ascii=False)
