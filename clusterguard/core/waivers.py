"""Waivers: each lifts one validation or hardening rule under one path, for a reason and until a date."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from clusterguard.core.findings import WARNING, Finding
from clusterguard.core.paths import is_under
from clusterguard.core.resources import Origin
from clusterguard.core.rules import SCHEMA, declare
from clusterguard.core.shapes import REQUIRED

WAIVER_SHAPE = {
    **dict.fromkeys(("rule", "path", "resource", "reason", "until"), str),
    REQUIRED: ["rule", "reason", "until"],
}

EXPIRED = declare(
    "waiver-expired",
    SCHEMA,
    "A waiver holds up to and including its end date.",
    "Fix what it waived and take it out, or give it a new date.",
    severity=WARNING,
)
UNUSED = declare(
    "waiver-unused",
    SCHEMA,
    "A waiver that lifts nothing would hide the fault if it came back.",
    "Take the waiver out, or correct its path. A stack's waivers go in its own config.",
    severity=WARNING,
)


@dataclass(frozen=True, eq=False)
class Waiver:
    rule: str
    path: str
    resource: str | None
    reason: str
    until: date
    origin: Origin


class Waivers:
    """The waivers of one run, and which of them it has used."""

    def __init__(self, waivers: Iterable[Waiver], today: date) -> None:
        self._today = today
        self._unused = dict.fromkeys(waivers)
        self._by_rule: dict[str, list[Waiver]] = defaultdict(list)
        for waiver in self._unused:
            if waiver.until >= today:
                self._by_rule[waiver.rule].append(waiver)

    def lift(self, finding: Finding) -> Finding:
        for waiver in self._by_rule.get(finding.rule, ()):
            if is_under(finding.path, waiver.path) and waiver.resource in (None, finding.resource):
                self._unused.pop(waiver, None)
                return replace(finding, lifted_by=f"Waived until {waiver.until}: {waiver.reason}")
        return finding

    def audit(self) -> Iterator[Finding]:
        for waiver in self._unused:
            rule, state = (EXPIRED, f"ended on {waiver.until}") if waiver.until < self._today else (UNUSED, "is unused")
            yield rule.finding(waiver.origin, waiver.origin.entry, f"The waiver of {waiver.rule} {state}.")
