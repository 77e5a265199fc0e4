"""How much time a maintenance window leaves for maintenance."""

import re
from bisect import bisect_right
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

Span = tuple[datetime, datetime]

_SHORTEST_USEFUL = timedelta(hours=4)
_LOOK_AHEAD = timedelta(days=500)
_RULE = re.compile(r"(?=.*\bFREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)\b)(?!.*INTERVAL=0+\b)[A-Z0-9=;,+-]+")


class Window(NamedTuple):
    start: datetime
    length: timedelta
    recurrence: str


@lru_cache(maxsize=256)
def is_recurrence(text: str) -> bool:
    from dateutil.rrule import rrulestr  # Only clusters with a window pay for the import.

    try:
        return bool(_RULE.fullmatch(text) and rrulestr(text.rstrip(";"), ignoretz=True))
    except (ValueError, KeyError, IndexError):
        return False


@lru_cache(maxsize=256)
def fewest_hours(window: Window, blocked: tuple[Span, ...], days: int) -> float:
    """The fewest hours available in any period of that many days, at the window's start or around an exclusion."""
    period = timedelta(days=days)
    starts = {window.start, *(max(start - period, window.start) for start, _ in blocked)}
    return min(_fewest(_stretches(window, blocked, start), start, period) for start in starts) / timedelta(hours=1)


def _stretches(window: Window, blocked: tuple[Span, ...], first: datetime) -> list[Span]:
    from dateutil.rrule import rrulestr

    rule = rrulestr(re.sub(r"(UNTIL=\d{8})[^;]*", r"\1T235959Z", window.recurrence.rstrip(";")), dtstart=window.start)
    stretches: list[Span] = []
    for start in rule.between(first - window.length, first + _LOOK_AHEAD, inc=True):
        joined = stretches and stretches[-1][1] >= start
        stretches.append((stretches.pop()[0] if joined else start, start + window.length))
    for since, until in blocked:
        stretches = [
            cut
            for start, end in stretches
            for cut in ((start, min(end, since)), (max(start, until), end))
            if cut[0] < cut[1]
        ]
    return [(start, end) for start, end in stretches if end - start >= _SHORTEST_USEFUL]


def _fewest(stretches: list[Span], first: datetime, period: timedelta) -> timedelta:
    starts = [start for start, _ in stretches]
    totals = list(accumulate((end - start for start, end in stretches), initial=timedelta()))

    def available_by(moment: datetime) -> timedelta:
        begun = bisect_right(starts, moment)
        return totals[begun] - (max(stretches[begun - 1][1] - moment, timedelta()) if begun else timedelta())

    # The worst period begins as a stretch ends.
    beginnings = [first, *(end for _, end in stretches if first < end <= first + _LOOK_AHEAD - period)]
    return min(available_by(moment + period) - available_by(moment) for moment in beginnings)
