"""The one registry of rules. Admission, the packs, `explain` and the reference docs are views of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.findings import ERROR, WARNING, Finding, Severity
from clusterguard.core.paths import Path, render
from clusterguard.core.resources import Kind, Origin
from clusterguard.core.values import Unknown

Check = Callable[[Field, Context], Iterable[Problem]]


class Category(StrEnum):
    SCHEMA = "schema"
    VALIDATION = "validation"
    IMMUTABILITY = "immutability"
    HARDENING = "hardening"


SCHEMA, VALIDATION, IMMUTABILITY, HARDENING = Category


@dataclass(frozen=True, eq=False)
class Rule:
    id: str
    category: Category
    reason: str
    remedy: str
    severity: Severity = ERROR
    ratchets: bool = False
    """Whether a fault that is deployed and untouched only warns. Hardening always ratchets."""
    strict_only: bool = False
    """Whether it is off until hardening is strict."""
    enforced_by: str = ""
    """The server that refuses this change too, so that no approval is offered."""
    source: str = ""
    """Where upstream states or enforces it."""
    references: tuple[str, ...] = ()
    """Checkov ids and CIS controls."""

    def finding(self, origin: Origin, written: Path, message: str, **details: Any) -> Finding:
        details = {"severity": self.severity, "remedy": self.remedy, "path": render(written)} | details
        return Finding(rule=self.id, resource=origin.name, message=message, place=origin.locate(written), **details)


RULES: dict[str, Rule] = {}
CHECKS: dict[Kind, list[tuple[Rule, Check]]] = defaultdict(list)


def declare(id: str, category: Category, reason: str, remedy: str, **details: Any) -> Rule:
    """Registers a rule that the guard applies itself, rather than through a function of one resource."""
    if id in RULES:
        raise ValueError(f"the rule {id} is declared twice")
    usual: dict[str, Any] = {"severity": WARNING, "ratchets": True} if category is HARDENING else {}
    RULES[id] = Rule(id, category, reason, remedy, **usual | details)
    return RULES[id]


def rule(id: str, kinds: Kind | tuple[Kind, ...], category: Category, **details: Any) -> Callable[[Check], Check]:
    """Registers a check. Its docstring has two paragraphs: the reason, then the remedy.

    Immutability rules run only on a resource that is deployed and differs. `details` are Rule's other fields.
    """

    def register(check: Check) -> Check:
        reason, remedy = (" ".join(paragraph.split()) for paragraph in (check.__doc__ or "").split("\n\n"))
        declared = declare(id, category, reason, remedy, **details)
        for kind in kinds if isinstance(kinds, tuple) else (kinds,):
            CHECKS[kind].append((declared, check))
        return check

    return register


SHAPE = declare(
    "schema",
    SCHEMA,
    "Every field must be spelt as upstream spells it and have the right type, or it would be dropped or misread.",
    "Correct the field, or take it out.",
)
NOT_CHECKED = declare(
    "not-checked",
    VALIDATION,
    "Some rules need a value or an object that is not at hand. That warns offline, and refuses at deployment.",
    "Run pulumi preview for the full verdict.",
    severity=WARNING,
)


def not_checked(origin: Origin, written: Path, unknown: Unknown) -> Finding:
    severity = ERROR if unknown.refuses else WARNING
    return NOT_CHECKED.finding(origin, written, f"Not checked: {unknown.reason}.", severity=severity, remedy="")
