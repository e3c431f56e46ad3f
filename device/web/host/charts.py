"""The host page's figures, from finished games."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from statistics import median

from device.storage.journal import Past

Bars = list[tuple[str, float]]
DAYS = 14


def charts(games: Iterable[Past], title_of: Callable[[str], str], today: date) -> dict[str, Bars]:
    by_day: Counter[date] = Counter()
    minutes: defaultdict[str, list[float]] = defaultdict(list)
    for past in games:
        by_day[date.fromtimestamp(past.started)] += 1
        minutes[title_of(past.record["game"])].append(past.seconds / 60)
    days = [today - timedelta(back) for back in reversed(range(DAYS))]
    return {
        "Plays by game": [(title, len(lengths)) for title, lengths in sorted(minutes.items())],
        "Median minutes": [(title, round(median(lengths), 1)) for title, lengths in sorted(minutes.items())],
        f"Plays in the last {DAYS} days": [(day.strftime("%a %d %b"), by_day[day]) for day in days],
    }
