"""How much time a maintenance window leaves for maintenance."""

import re
from bisect import bisect_right
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

lazy from dateutil.rrule import rrulestr

Span = tuple[datetime, datetime]
"""A start and an end."""

_SHORTEST_USEFUL = timedelta(hours=4)
"""GKE does not count a stretch of time that is shorter than this."""
_LOOK_AHEAD = timedelta(days=500)
# A recurrence rule that repeats daily or less often, and whose interval is not 0.
_RULE = re.compile(r"(?=.*\bFREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)\b)(?!.*INTERVAL=0+\b)[A-Z0-9=;,+-]+")


class Window(NamedTuple):
    start: datetime
    length: timedelta
    recurrence: str


class _Stretch(NamedTuple):
    """An unbroken time in which maintenance can run."""

    start: datetime
    end: datetime

    @property
    def length(self) -> timedelta:
        return self.end - self.start


@lru_cache(maxsize=256)
def is_recurrence(text: str) -> bool:
    try:
        return bool(_RULE.fullmatch(text) and rrulestr(text.rstrip(";"), ignoretz=True))
    except ValueError, KeyError, IndexError:
        return False


@lru_cache(maxsize=256)
def fewest_hours(window: Window, blocked: tuple[Span, ...], days: int) -> float:
    """The fewest hours that are open for maintenance in any period of that many days.

    The window repeats for ever, so we search only _LOOK_AHEAD from its start, and from one period before each
    exclusion in `blocked`.
    """
    period = timedelta(days=days)
    search_starts = {window.start}
    for since, _ in blocked:
        search_starts.add(max(since - period, window.start))
    fewest = min(_least_open_time(_open_stretches(window, blocked, first), first, period) for first in search_starts)
    return fewest / timedelta(hours=1)


def _open_stretches(window: Window, blocked: tuple[Span, ...], first: datetime) -> list[_Stretch]:
    """The times from `first` on that are in the window, outside every exclusion, and long enough to count."""
    stretches = _occurrences(window, first)
    for since, until in blocked:
        stretches = _without(stretches, since, until)
    return [stretch for stretch in stretches if stretch.length >= _SHORTEST_USEFUL]


def _occurrences(window: Window, first: datetime) -> list[_Stretch]:
    """Each time that the window is open, in order. Occurrences that touch or overlap are joined."""
    # dateutil needs UNTIL in UTC when the start has a time zone, so we take the end of that day in UTC.
    recurrence = re.sub(r"(UNTIL=\d{8})[^;]*", r"\1T235959Z", window.recurrence.rstrip(";"))
    rule = rrulestr(recurrence, dtstart=window.start)
    stretches: list[_Stretch] = []
    for start in rule.between(first - window.length, first + _LOOK_AHEAD, inc=True):
        end = start + window.length
        if stretches and stretches[-1].end >= start:
            stretches[-1] = _Stretch(stretches[-1].start, end)
        else:
            stretches.append(_Stretch(start, end))
    return stretches


def _without(stretches: list[_Stretch], since: datetime, until: datetime) -> list[_Stretch]:
    """The parts of the stretches that lie before `since` or after `until`."""
    parts = []
    for stretch in stretches:
        before = _Stretch(stretch.start, min(stretch.end, since))
        after = _Stretch(max(stretch.start, until), stretch.end)
        parts += [part for part in (before, after) if part.start < part.end]
    return parts


def _least_open_time(stretches: list[_Stretch], first: datetime, period: timedelta) -> timedelta:
    """The open time in the worst period that begins at `first` or later."""
    starts = [stretch.start for stretch in stretches]
    running_totals = list(accumulate((stretch.length for stretch in stretches), initial=timedelta()))

    def open_time_before(moment: datetime) -> timedelta:
        begun = bisect_right(starts, moment)
        if begun == 0:
            return timedelta()
        still_to_come = max(stretches[begun - 1].end - moment, timedelta())
        return running_totals[begun] - still_to_come

    # Only periods that begin as a stretch ends need to be tried: beginning at another time never leaves less.
    last = first + _LOOK_AHEAD - period
    beginnings = [first] + [stretch.end for stretch in stretches if first < stretch.end <= last]
    return min(open_time_before(moment + period) - open_time_before(moment) for moment in beginnings)
