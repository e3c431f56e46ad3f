"""The host page's figures, from finished games."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from statistics import median

from device.gateway.history import ListedGame
from device.locale.words import Words
from firmware.api.text import msg

Bars = list[tuple[str, float]]
DAYS = 14


def charts(games: Iterable[ListedGame], today: date, words: Words) -> dict[str, Bars]:
    by_day: Counter[date] = Counter()
    minutes: defaultdict[str, list[float]] = defaultdict(list)
    for game in games:
        by_day[game.day] += 1
        minutes[words(game.title)].append(game.minutes)
    days = [today - timedelta(back) for back in reversed(range(DAYS))]
    weekdays = [*words(msg("Mon Tue Wed Thu Fri Sat Sun")).split(), *[""] * 7]  # an owner's translation may be short
    return {
        words(msg("Plays by game")): [(title, len(lengths)) for title, lengths in sorted(minutes.items())],
        words(msg("Median minutes")): [
            (title, round(median(lengths), 1)) for title, lengths in sorted(minutes.items())
        ],
        words(msg("Plays in the last {days} days", days=DAYS)): [
            (f"{weekdays[day.weekday()]} {day.day}", by_day[day]) for day in days
        ],
    }
