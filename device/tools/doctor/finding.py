"""The result of one check."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    part: str
    ok: bool
    detail: str
    fix: str = ""


def well(part: str, detail: str) -> Finding:
    return Finding(part, True, detail)


def ill(part: str, detail: str, fix: str) -> Finding:
    return Finding(part, False, detail, fix)
