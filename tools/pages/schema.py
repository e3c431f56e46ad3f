"""Prints every message between the table and its pages as JSON Schema, from which the scripts' types are made."""

import json
from typing import Any

import msgspec

from device.protocol import from_pages, sim, to_pages, views
from device.sim.words import SIM_PHRASES
from device.web.phrases import DESK_PHRASES, PHRASES

Phrases = msgspec.defstruct(
    "Phrases",
    [(name.replace("-", "_"), str) for name in PHRASES | DESK_PHRASES | SIM_PHRASES]
    + [("own", str), ("languages", dict[str, str])],
    rename=lambda name: name.replace("_", "-"),
)
STRUCTS = (
    *(from_pages.PhoneHello, from_pages.BoxHello, from_pages.ScreenHello, from_pages.DeskHello, from_pages.Ping),
    *(sim.SimState, sim.SimError, sim.SimGame, Phrases),
)
UNIONS = {
    "PhoneRequest": from_pages.PhoneRequest,
    "BoxRequest": from_pages.BoxRequest,
    "DeskRequest": from_pages.DeskRequest,
    "SimRequest": sim.SimRequest,
    "PhoneState": to_pages.PhoneState,
    "BoxState": to_pages.BoxState,
    "ScreenState": to_pages.ScreenState,
    "DeskState": to_pages.DeskState,
    "PromptData": views.PromptData,
}


def schema() -> dict[str, Any]:
    roots, definitions = msgspec.json.schema_components((*UNIONS.values(), *STRUCTS))
    definitions |= {name: {"title": name, **root} for name, root in zip(UNIONS, roots, strict=False)}
    everything = [{"$ref": f"#/$defs/{name}"} for name in definitions]
    return {"title": "AnyMessage", "anyOf": everything, "$defs": definitions}


if __name__ == "__main__":
    print(json.dumps(schema()))
