"""`letterbox bench`: the figures in the docs, as Markdown tables. docs/performance.md gives the method."""

from collections.abc import Iterable, Iterator

from device.system import backends


def table(*head: str, rows: Iterable[Iterable[object]]) -> Iterator[str]:
    yield "| " + " | ".join(head) + " |"
    yield "|" + "---|" * len(head)
    for row in rows:
        yield "| " + " | ".join(map(str, row)) + " |"
    yield ""


def percentile_99(values: list[float]) -> float:
    return sorted(values)[-(-99 * len(values) // 100) - 1]


def report(what: str, quick: bool) -> Iterator[str]:
    from device.tools.bench import effort, play

    scale = 0.05 if quick else 1.0
    if what == "balance":
        yield from table(
            "Players",
            "Games",
            "Best character",
            "Worst character",
            "Seat 1",
            "First player",
            rows=play.balance(scale),
        )
    elif what == "presses":
        yield from table("Measure", "Result", "Reach", rows=play.presses(scale))
        yield from table("From the menu to the verdict", "Median", "Most", "Reach", rows=effort.rows(scale))
    else:
        backends.need_libraries("twin")
        from device.tools.bench import process

        if what == "memory":
            yield from table("Measure", "Result", "Reach", rows=process.memory(scale))
            return
        from device.tools.bench import (
            buses,
            phones,
            photos,
        )  # only now: their libraries would count as the box's memory

        head = ("Work", "Driver", "Transfers", "Bus time (modelled)", "CPU (measured)")
        yield from table(*head, rows=buses.against_stock(scale))
        for rows in (buses.figures(scale), process.figures(scale), phones.figures(scale), photos.figures(scale)):
            yield from table("Measure", "Result", "Reach", rows=rows)
