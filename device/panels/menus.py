"""The menu behind the back button: a tree of things that can be done just now."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from device.panels.screens import Frame, Item, Listing
from device.panels.walk import Offer

SECRETS = "See my secrets"


@dataclass(frozen=True)
class Group:
    label: str
    entries: tuple["Offer | Group", ...]


Entry = Offer | Group
Entries = Callable[[], Sequence[Entry]]


def label(entry: Entry) -> str:
    name = entry.label if isinstance(entry, Group) else entry.prompt.label or entry.prompt.text
    return name[:1].upper() + name[1:]


def find(entries: Sequence[Entry], wanted: Callable[[Offer], bool]) -> tuple[Entry, ...]:
    """The way to the first offer that is wanted: the groups to open, then the offer. Empty if there is none."""
    for entry in entries:
        if isinstance(entry, Offer):
            if wanted(entry):
                return (entry,)
        elif way := find(entry.entries, wanted):
            return (entry, *way)
    return ()


class Menu:
    """It keeps its place by label, since entries come and go as others play."""

    def __init__(self, entries: Entries, path: Sequence[str] = ()) -> None:
        self.root = entries
        self.path = list(path)
        self._at = ""

    def entries(self) -> Sequence[Entry]:
        entries = self.root()
        for depth, name in enumerate(self.path):
            group = next((e for e in entries if isinstance(e, Group) and label(e) == name), None)
            if group is None:
                del self.path[depth:]
                break
            entries = group.entries
        return entries

    def place(self) -> tuple[Sequence[Entry], int]:
        entries = self.entries()
        return entries, next((n for n, entry in enumerate(entries) if label(entry) == self._at), 0)

    def move(self, by: int) -> None:
        entries, cursor = self.place()
        self._at = label(entries[(cursor + by) % len(entries)])

    def ok(self) -> Offer | None:
        entries, cursor = self.place()
        entry = entries[cursor]
        if isinstance(entry, Offer):
            return entry
        self.path.append(label(entry))
        self._at = ""
        return None

    def back(self) -> bool:
        if not self.path:
            return False
        self._at = self.path.pop()
        return True

    def screen(self, badge: str) -> Listing:
        entries, cursor = self.place()
        frame = Frame(self.path[-1] if self.path else "Menu", badge, f"<>{cursor + 1}/{len(entries)}", "choose")
        return Listing(frame, "", tuple(Item(label(entry)) for entry in entries), cursor)

    def spoken(self) -> tuple[str, ...]:
        entries, cursor = self.place()
        return self.path[-1] if self.path else "Menu", label(entries[cursor])
