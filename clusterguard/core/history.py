"""Tells the warnings and waived findings that a change did not touch from those that it brings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

from clusterguard.core.approvals import Approval
from clusterguard.core.changes import Change
from clusterguard.core.comparison import Comparison
from clusterguard.core.findings import ERROR, Finding
from clusterguard.core.overrides import Override, Overrides
from clusterguard.core.paths import parse
from clusterguard.core.problems import Breach
from clusterguard.core.resources import Provenance


class History(NamedTuple):
    """What the old version says besides its resources."""

    findings: Sequence[Finding] = ()
    """What reading it found."""
    overrides: Overrides | None = None
    """A state does not record them. Then they are taken to be as they are now."""


class Historian:
    """Without a history, no finding is existing."""

    def __init__(self, history: History | None, comparison: Comparison, overrides: Overrides, today: date) -> None:
        self._history, self._comparison, self._now, self._today = history, comparison, overrides, today
        self._before = overrides
        if history and history.overrides is not None:
            self._before = history.overrides

    def may_be_old(self, breach: Breach, finding: Finding) -> bool:
        """Whether a finding is existing, provided that the deployed resource has its fault."""
        if self._history is None or (finding.severity is ERROR and not finding.lifted_by):
            return False
        resource = breach.problem.field.resource
        old = self._comparison.paired.get(resource.key)
        if not old or (resource.entry and old.provenance is Provenance.EXTERNAL):
            return False
        is_as_strict = self._before.strict == self._now.strict
        return is_as_strict and self._waivers_of(finding, self._before) == self._waivers_of(finding, self._now)

    def of_reading(self, findings: Iterable[Finding], touched: Touched) -> list[Finding]:
        """For what a reader found, such as a value that it could not read. They are returned, marked if existing."""
        had = {(each.rule, each.path, each.message) for each in self._history.findings} if self._history else set()
        return [
            _existing(each) if (each.rule, each.path, each.message) in had and each.path not in touched else each
            for each in findings
        ]

    def of_unused(self, override: Override, finding: Finding, touched: Touched) -> Finding:
        """An unused approval or waiver is old news if it was there, and the change is about other things."""
        if not self._history or self._history.overrides is None or _terms(override) not in self._earlier_terms:
            return finding
        return finding if override.path in touched else _existing(finding)

    def _waivers_of(self, finding: Finding, overrides: Overrides) -> list[str]:
        waivers = overrides.waivers_of(finding.rule)
        return [_terms(each) for each in waivers if each.covers(finding) and not each.has_ended(self._today)]

    @cached_property
    def _earlier_terms(self) -> set[str]:
        overrides: list[Override] = [*self._before.approvals, *self._before.waivers]
        return set(map(_terms, overrides))


class Touched:
    """The written paths at, above and below those of some changes."""

    def __init__(self, changes: Sequence[Change]) -> None:
        self._changes = changes

    def __contains__(self, written: str) -> bool:
        path = _keys(written)
        return path in self._above or any(path[:length] in self._at for length in range(len(path)))

    @cached_property
    def _at(self) -> set[tuple[str, ...]]:
        return {_keys(change.path) for change in self._changes}

    @cached_property
    def _above(self) -> set[tuple[str, ...]]:
        return {path[:length] for path in self._at for length in range(len(path) + 1)}


def _keys(written: str) -> tuple[str, ...]:
    """One path may give a list's item by position, and another by name."""
    return tuple(step for step in parse(written) if isinstance(step, str))


def _existing(finding: Finding) -> Finding:
    return finding if finding.severity is ERROR else replace(finding, existing=True)


def _terms(override: Override) -> str:
    """All that it says, wherever it is written."""
    what = override.action if isinstance(override, Approval) else (override.rule, override.until)
    return repr((what, override.path, override.resource, override.reason))
