"""Applies a table of rows as one rule. `rows.py` has the kinds of row, and an example."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem, Unreadable
from clusterguard.core.findings import WARNING
from clusterguard.core.kinds import Kind
from clusterguard.core.rules import VALIDATION, Check, make_rule
from clusterguard.core.values import Unknown
from clusterguard.platforms.conditions import Condition, Site, all_of, has_value

Judge = Callable[[Field, Site], Iterable[Problem]]

_EACH_ITEM, _EACH_VALUE = "[]", "*"


def _is_item_or_has_value(field: Field) -> bool:
    return isinstance(field.path[-1], int) or has_value(field)


@dataclass(frozen=True)
class Row:
    """One fact about the fields that a path matches. Its methods return a copy that differs in one way."""

    path: str
    judge: Judge
    selects: Callable[[Field], bool] = _is_item_or_has_value
    reads_absent: bool = False
    """Whether it is about a field that is left out. No other row costs more than a look-up for one."""
    conditions: tuple[Condition, ...] = ()
    is_warning: bool = False
    reason: str = ""
    remedy: str = ""

    def when(self, *conditions: Condition) -> Row:
        return replace(self, conditions=self.conditions + conditions)

    def even_empty(self) -> Row:
        """Also judges false, 0, "" and [], which upstream tells from no value where its field is a pointer."""
        return replace(self, selects=lambda field: field.present)

    def only(self, *values: Any) -> Row:
        """Judges the field only when it has one of these values."""
        return replace(self, selects=lambda field: field.value in values)

    def unless(self, *values: Any) -> Row:
        """Lets these values pass."""
        return replace(self, selects=lambda field: self.selects(field) and field.value not in values)

    def warns(self, reason: str = "") -> Row:
        """For a verdict that depends on upstream's version, or on something else that we cannot see."""
        return replace(self, is_warning=True, reason=reason or self.reason)

    def because(self, reason: str) -> Row:
        """Adds a sentence to the message."""
        return replace(self, reason=reason)

    def fix(self, remedy: str) -> Row:
        return replace(self, remedy=remedy)


class Group(NamedTuple):
    path: str
    rows: Sequence[Row | Group]
    conditions: tuple[Condition, ...] = ()

    def when(self, *conditions: Condition) -> Group:
        return self._replace(conditions=self.conditions + conditions)


def under(path: str, *rows: Row | Group) -> Group:
    """Rows whose paths start at each match of `path`. Where that is absent they are skipped, even `required` ones."""
    return Group(path, rows)


def _own_version(site: Site) -> str:
    return site.root["spec.kubernetesVersion"].text


def table(
    id: str,
    kinds: Kind | tuple[Kind, ...],
    reason: str,
    *rows: Row | Group,
    version: Callable[[Site], str] = _own_version,
    **details: Any,
) -> Check:
    """A validation rule. `version` finds the Kubernetes version, and `details` are Rule's other fields."""
    rule = make_rule(id, VALIDATION, reason, "Correct the field as the finding says.", **details)
    return Check(rule, kinds if isinstance(kinds, tuple) else (kinds,), Table(rows, version))


@dataclass(frozen=True)
class Table:
    rows: Sequence[Row | Group]
    version: Callable[[Site], str] = _own_version

    def __call__(self, root: Field, context: Context) -> Iterator[Problem]:
        return _problems(self.rows, Site(root, root, context, self.version))


def _problems(rows: Sequence[Row | Group], site: Site, inherited: tuple[Condition, ...] = ()) -> Iterator[Problem]:
    for row in rows:
        for field in matches(site.here, row.path, absent_too=isinstance(row, Row) and row.reads_absent):
            conditions = inherited + row.conditions
            try:
                if type(field.raw) is Unknown:
                    raise Unreadable(field, field.raw)
                if isinstance(row, Row) and not row.selects(field):
                    continue
                if not all(each.holds(site) for each in row.conditions):
                    continue
                if isinstance(row, Row):
                    yield from (_worded(problem, row, conditions) for problem in row.judge(field, site))
                else:
                    yield from _problems(row.rows, site._replace(here=field), conditions)
            except Unreadable as unreadable:  # The other rows are still judged.
                yield unreadable.problem


def _worded(problem: Problem, row: Row, conditions: tuple[Condition, ...]) -> Problem:
    message = problem.message
    if conditions:
        message = f"When {all_of(*conditions).clause}, {message[:1].lower()}{message[1:]}"
    return problem._replace(
        message=f"{message} {row.reason}".strip(),
        remedy=row.remedy or problem.remedy,
        severity=WARNING if row.is_warning else problem.severity,
    )


def matches(start: Field, path: str, *, absent_too: bool = False) -> list[Field]:
    """The fields that a path names. An unknown value on the way is returned in place of what is below it."""
    found: list[Field] = []
    for steps in alternatives(path):
        _collect(start, steps, absent_too, found)
    return found


def _collect(field: Field, steps: tuple[str, ...], absent_too: bool, found: list[Field]) -> None:
    raw = field.raw
    if raw is None and not absent_too:
        return
    if not steps or type(raw) is Unknown:
        found.append(field)
        return
    step, below = steps[0], []
    if step == _EACH_ITEM:
        below = field.items() if type(raw) is list else []
    elif step == _EACH_VALUE:
        below = [value for _, value in field.entries()] if type(raw) is dict else []
    elif absent_too or (type(raw) is dict and step in raw):
        below = [field.at((step,))]
    for each in below:
        _collect(each, steps[1:], absent_too, found)


@cache
def alternatives(path: str) -> tuple[tuple[str, ...], ...]:
    """The steps of each path that the braces in this one stand for."""
    if braces := re.search(r"\{([^{}]*)\}", path):
        spelt_out = (path[: braces.start()] + option.strip() + path[braces.end() :] for option in braces[1].split(","))
        return tuple(steps for each in spelt_out for steps in alternatives(each))
    return (tuple(re.findall(r"\[\]|[^.\[\]]+", path)),)
