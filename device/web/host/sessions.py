"""Who has signed in with the PIN. It is kept in memory, so a restart signs everyone out."""

import secrets
import time
from collections.abc import Callable

SIGNED_IN_FOR = 12 * 3600  # seconds
MOST_SESSIONS = 16


class Sessions:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._until: dict[str, float] = {}  # by token, the oldest first

    def begin(self) -> str:
        if len(self._until) == MOST_SESSIONS:
            self.end(next(iter(self._until)))
        token = secrets.token_urlsafe(32)
        self._until[token] = self._now() + SIGNED_IN_FOR
        return token

    def is_open(self, token: str) -> bool:
        return token in self._until and self._now() < self._until[token]

    def end(self, token: str) -> None:
        self._until.pop(token, None)
