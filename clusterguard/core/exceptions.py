"""Reads `approvals`, `waivers` and `hardening`, wherever they were written."""

from contextlib import suppress
from datetime import date
from typing import Any

from clusterguard.core.approvals import APPROVAL_SHAPE, Approval
from clusterguard.core.findings import Source
from clusterguard.core.resources import Origin
from clusterguard.core.rules import HARDENING, RULES, SHAPE, VALIDATION
from clusterguard.core.shapes import Mistake, conform, suggest
from clusterguard.core.values import Data, unknown_in
from clusterguard.core.version import Version
from clusterguard.core.waivers import WAIVER_SHAPE, Waiver

EXCEPTIONS_SHAPE: Data = {"approvals": [APPROVAL_SHAPE], "waivers": [WAIVER_SHAPE], "hardening": str}
HARDENING_LEVELS = ("standard", "strict")


def exceptions_from(data: Any, source: Source | None = None) -> Version:
    """A version that holds only the exceptions in a file or a pack's config."""
    version = Version(source=source)
    mistakes: list[Mistake] = []
    fitting = conform(data, EXCEPTIONS_SHAPE, mistakes)
    read_exceptions(fitting if isinstance(fitting, dict) else {}, version, mistakes)
    version.findings += [SHAPE.finding(Origin.of_entry(at[:2], source), at, text, remedy="") for at, text in mistakes]
    return version


def read_exceptions(data: Data, version: Version, mistakes: list[Mistake]) -> None:
    """Adds the sound exceptions to the version. `data` already fits EXCEPTIONS_SHAPE."""
    level = data.get("hardening")
    version.strict = level == "strict"
    if isinstance(level, str) and level not in HARDENING_LEVELS:
        mistakes.append((("hardening",), f"This must be {' or '.join(HARDENING_LEVELS)}."))
    for key, fault_in in (("approvals", _approval_fault), ("waivers", _waiver_fault)):
        for position, terms in enumerate(data[key] if isinstance(data.get(key), list) else ()):
            if not isinstance(terms, dict) or unknown_in([terms[term] for term in terms.keys() - {"from", "to"}]):
                continue
            origin = Origin.of_entry((key, position), version.source)
            if fault := _common_fault(terms) or fault_in(terms):
                mistakes.append(((key, position, *fault[:-1]), fault[-1]))
            elif key == "approvals":
                version.approvals.append(Approval(terms, origin))
            else:
                scope = terms.get("path") or "", terms.get("resource")
                version.waivers.append(Waiver(terms["rule"], *scope, terms["reason"], _date(terms["until"]), origin))


def _common_fault(terms: Data) -> tuple[str, ...]:
    if not terms["reason"].strip():
        return "reason", "A reason is required. Say why this is safe."
    if not (terms.get("path") or terms.get("resource")):
        return "path", "This field is required. Copy it from the finding."
    return ()


def _approval_fault(terms: Data) -> tuple[str, ...]:
    actions = ["from" in terms or "to" in terms, *(bool(terms.get(term)) for term in ("remove", "add", "replace"))]
    if sum(actions) != 1:
        return ("An approval names one change: `from` and `to`, `remove: true`, `add: true` or `replace: CLOUD_ID`.",)
    return ()


def _waiver_fault(terms: Data) -> tuple[str, ...]:
    rule = RULES.get(terms["rule"])
    if not rule:
        return "rule", f"There is no such rule.{suggest(terms['rule'], RULES)} `clusterguard rules` lists them."
    if rule.category not in (VALIDATION, HARDENING):
        return (
            "rule",
            "Only validation and hardening rules can be waived. Approve a change, and correct a schema error.",
        )
    with suppress(ValueError):
        _date(terms["until"])
        return ()
    return "until", "This must be a date, such as 2027-06-30."


def _date(text: str) -> date:
    return date.fromisoformat(text.partition("T")[0])
