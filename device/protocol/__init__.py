"""Every message between the table and a page, stated once. The pages' scripts are checked against these types."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec


@dataclass(frozen=True, eq=False)
class Connection:
    """One open socket. The web makes it, and the table knows the page by it."""

    post: Callable[[str], None]  # any thread may call it
    address: str = ""

    def send(self, message: msgspec.Struct) -> None:
        self.post(msgspec.json.encode(message).decode())
