"""Prometheus metrics. They are open to the network, so they hold only what anyone at the table can see."""

from collections.abc import Iterator
from typing import Any

from aiohttp import web

from device.front.seats import Front
from device.web.phone.phones import Phones
from device.web.server import on_table


class Snapshot:
    def __init__(self, front: Front, phones: Phones) -> None:
        now = front.status()
        self.box, self.faults, self.totals = now.box, now.faults, front.totals()
        self.playing = now.game if now.in_play else ""
        self.gauges = (
            ("players", "Players in the game in play.", len(now.seats) * now.in_play),
            ("game_seconds", "Time played in the game in play.", now.seconds * now.in_play),
            ("idle_seconds", "Time since the table was last touched, or in a game since it last moved on.", now.idle),
            ("pods", "Pods that answer.", len(now.pods)),
            ("phones", "Seats held by a phone that is alive.", sum(map(phones.presence.alive, phones.door.seats))),
            ("host_calls", "Calls for the host that are not yet answered.", len(phones.calls)),
            ("troubles", "Parts and packs with something wrong.", len(now.troubles)),
            ("saving", "Whether the journal can be written.", now.saving),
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
        for game, (count, seconds) in self.totals.items():
            playing.add_metric([self.box, game], game == self.playing)
            plays.add_metric([self.box, game], count)
            time.add_metric([self.box, game], seconds)
        yield from (faults, playing, plays, time)


def metrics_route(front: Front, phones: Phones) -> web.RouteDef:
    async def metrics(request: web.Request) -> web.Response:
        from prometheus_client import generate_latest

        snapshot: Any = await on_table(front, lambda: Snapshot(front, phones))
        return web.Response(
            body=generate_latest(snapshot),
            headers={"Content-Type": "text/plain; version=0.0.4; charset=utf-8"},
        )

    return web.get("/metrics", metrics)
