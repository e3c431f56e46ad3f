"""What is wrong with the box just now, and what it has yet to say about that."""

import logging

from device.locale.words import typed
from device.storage.store import Store
from firmware.api.text import Quote, Text, Verbatim, msg

NOT_SAVING = msg("Not saving: the disk is full or read-only. The game goes on.")

log = logging.getLogger(__name__)


class Health:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._parts: dict[str, Text] = {}
        self._was_saving = True
        self._untold: list[Text] = []
        for problem in store.catalogue.problems:
            self.tell(Quote(problem))
        for notice in store.catalogue.skipped:
            self.tell(notice)
        for problem in store.library.pack_files.all_problems():
            self.tell(msg("A pack is skipped. {problem}", problem=Quote(problem)))
        self._languages: list[Text] = [
            msg("A language is skipped. {problem}", problem=Quote(problem)) for problem in store.languages.problems
        ]
        if (code := store.settings.preferences.language) and not store.languages.get(code):
            known = Verbatim(", ".join(store.languages.names))
            self._languages.append(msg("There is no language {code}. Use {known}.", code=Verbatim(code), known=known))
        for notice in self._languages:
            self.tell(notice)

    def note(self, part: str, trouble: Text) -> None:
        """A blank trouble is one that is over."""
        if trouble:
            self._parts[part] = trouble
            log.warning("%s", typed(trouble))
        else:
            self._parts.pop(part, None)

    def tell(self, notice: Text) -> None:
        log.warning("%s", typed(notice))
        self._untold.append(notice)

    def ails(self, part: str) -> bool:
        return part in self._parts

    @property
    def saving(self) -> bool:
        return self._store.saving

    @property
    def speechless(self) -> list[Text]:
        """Why the box cannot be heard, if it cannot."""
        return [self._parts[part] for part in ("speaker", "voice") if part in self._parts]

    def troubles(self) -> tuple[Text, ...]:
        packs = [problem for problems in self._store.library.pack_files.problems.values() for problem in problems]
        files = (*map(Quote, (*self._store.catalogue.problems, *packs)), *self._store.catalogue.skipped)
        return (*self._parts.values(), *files, *self._languages, *(() if self.saving else (NOT_SAVING,)))

    def news(self) -> list[Text]:
        """Each is given once."""
        while self._store.database.notices:
            self.tell(self._store.database.notices.pop(0))
        if self._was_saving and not self.saving:
            self.tell(NOT_SAVING)
        news, self._untold, self._was_saving = self._untold, [], self.saving
        return news
