"""Prometheus metrics. They are open to the network, so they hold only what anyone at the table can see."""

from collections.abc import Iterator
from typing import Any

from aiohttp import web

from device.table import Table
from device.web.phones import Phones
from device.web.server import on_table
from firmware.games import GAMES


class Snapshot:
    def __init__(self, table: Table, phones: Phones) -> None:
        session = table.session if table.in_play else None
        self.box = table.store.settings.preferences.name
        self.playing = session.game.name if session else ""
        self.totals = table.store.journal.totals()
        self.faults = table.faults.count
        self.gauges = (
            ("players", "Players in the game in play.", session.setup.players if session else 0),
            ("game_seconds", "Time played in the game in play.", session.seconds() if session else 0),
            ("idle_seconds", "Time since the table was last touched.", table.idle),
            ("pods", "Pods that answer.", len(table.panels) - 1),
            ("phones", "Seats held by a phone that is alive.", len(table.phones)),
            ("host_calls", "Calls for the host that are not yet answered.", len(phones.calls)),
            ("troubles", "Parts and packs with something wrong.", len(table.troubles())),
            ("saving", "Whether the journal can be written.", table.store.database.saving),
        )

    def collect(self) -> Iterator[Any]:
        from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

        for name, help, value in self.gauges:
            gauge = GaugeMetricFamily(f"letterbox_{name}", help, labels=["box"])
            gauge.add_metric([self.box], value)
            yield gauge
        faults = CounterMetricFamily("letterbox_faults", "Bugs caught since the start.", labels=["box"])
        faults.add_metric([self.box], self.faults)
        playing = GaugeMetricFamily("letterbox_playing", "Whether this game is in play.", labels=["box", "game"])
        plays = CounterMetricFamily("letterbox_games_finished", "Games played to the end.", labels=["box", "game"])
        time = CounterMetricFamily("letterbox_played_seconds", "Time spent on finished games.", labels=["box", "game"])
        for game in GAMES:
            count, seconds = self.totals.get(game, (0, 0))
            playing.add_metric([self.box, game], game == self.playing)
            plays.add_metric([self.box, game], count)
            time.add_metric([self.box, game], seconds)
        yield from (faults, playing, plays, time)


def metrics_route(table: Table, phones: Phones) -> web.RouteDef:
    async def metrics(request: web.Request) -> web.Response:
        from prometheus_client import generate_latest

        snapshot: Any = await on_table(table, lambda: Snapshot(table, phones))
        return web.Response(
            body=generate_latest(snapshot),
            headers={"Content-Type": "text/plain; version=0.0.4; charset=utf-8"},
        )

    return web.get("/metrics", metrics)
