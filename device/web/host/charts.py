"""The host page's figures, from finished games."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from statistics import median

from device.locale.words import Words
from device.storage.journal import PastGame
from firmware.api.text import msg

Bars = list[tuple[str, float]]
DAYS = 14


def charts(games: Iterable[PastGame], title_of: Callable[[str], str], today: date, words: Words) -> dict[str, Bars]:
    by_day: Counter[date] = Counter()
    minutes: defaultdict[str, list[float]] = defaultdict(list)
    for past in games:
        by_day[date.fromtimestamp(past.started)] += 1
        minutes[title_of(past.record["game"])].append(past.seconds / 60)
    days = [today - timedelta(back) for back in reversed(range(DAYS))]
    weekdays = (words(msg("Mon Tue Wed Thu Fri Sat Sun")).split() * 7 or [""] * 7)[:7]
    return {
        words(msg("Plays by game")): [(title, len(lengths)) for title, lengths in sorted(minutes.items())],
        words(msg("Median minutes")): [
            (title, round(median(lengths), 1)) for title, lengths in sorted(minutes.items())
        ],
        words(msg("Plays in the last {days} days", days=DAYS)): [
            (f"{weekdays[day.weekday()]} {day.day}", by_day[day]) for day in days
        ],
    }
