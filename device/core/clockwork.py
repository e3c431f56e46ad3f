"""What happens with nobody's doing: a table is left alone, a game begins, a group goes home, a disk has room."""

from device.core.activity import Halt
from device.core.idle import Idle
from device.core.session import Session
from device.core.table import Table
from device.storage.store import Store

_TRY_THE_DISK = 2.0


class Clockwork:
    def __init__(self, table: Table, store: Store, idle: Idle) -> None:
        self._table = table
        self._store = store
        self._idle = idle
        self._greeted: Session | None = None
        self._forgotten = self._gone = False
        self._next_try = 0.0

    def __call__(self, now: float) -> None:
        table = self._table
        if now >= self._next_try:
            self._next_try = now + _TRY_THE_DISK
            self._catch_up()
        if instead := table.activity.left_alone(self._idle.seconds):
            table.go(instead)
            table.refresh()
        for extra in table.extras:
            extra.tick(now)
        gone = not table.in_play and (
            self._forgotten or self._idle.over(self._store.settings.preferences.reset_minutes)
        )
        if gone and not self._gone:
            table.part()
        self._gone, self._forgotten = gone, table.activity.paused is Halt.FORGOTTEN
        if table.session is not self._greeted:
            self._greeted = table.session
            if table.in_play and not table.activity.paused:
                for extra in table.extras:
                    extra.greet()
                table.refresh()

    def _catch_up(self) -> None:
        store, was_saving = self._store, self._store.saving
        store.catch_up()
        if store.saving != was_saving or store.database.notices:
            self._table.refresh()
