"""Reads `approvals`, `waivers` and `hardening`, wherever they were written."""

from typing import Any

lazy from pydantic import ValidationError

from clusterguard.core.approvals import Approval
from clusterguard.core.findings import Source
from clusterguard.core.guard_rules import mistake
from clusterguard.core.origins import Origin
from clusterguard.core.overrides import HARDENING_LEVELS, Overrides
from clusterguard.core.paths import FieldPath
from clusterguard.core.rules import HARDENING, VALIDATION
from clusterguard.core.shapes import Mistake, conform, suggest
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import Data, Unknown, unknown_in
from clusterguard.core.waivers import Waiver
from clusterguard.platforms.registry import RULEBOOK
lazy from clusterguard.formats.model import mistakes_in
lazy from clusterguard.formats.overrides import ApprovalTerms, OverrideTerms, WaiverTerms

OVERRIDE_KEYS: Data = {"approvals": [object], "waivers": [object], "hardening": str}


def read_overrides(data: Any, source: Source | None = None) -> Snapshot:
    """A snapshot that holds only the sound overrides, and the mistakes in the others."""
    mistakes: list[Mistake] = []
    fitting = conform(data, OVERRIDE_KEYS, mistakes)
    if not isinstance(fitting, dict):
        fitting = {}
    level = fitting.get("hardening")
    if isinstance(level, str) and level not in HARDENING_LEVELS:
        mistakes.append((("hardening",), f"This must be {' or '.join(HARDENING_LEVELS)}."))
    approvals = [_approval(item, Origin.of_entry(at, source), mistakes) for at, item in _items(fitting, "approvals")]
    waivers = [_waiver(item, Origin.of_entry(at, source), mistakes) for at, item in _items(fitting, "waivers")]
    return Snapshot(
        overrides=Overrides(tuple(filter(None, approvals)), tuple(filter(None, waivers)), strict=level == "strict"),
        findings=[mistake(Origin.of_entry(path[:2], source), path, text) for path, text in mistakes],
    )


def _items(data: Data, key: str) -> list[tuple[FieldPath, Any]]:
    items = data.get(key)
    return [((key, position), item) for position, item in enumerate(items)] if isinstance(items, list) else []


def _approval(item: Any, origin: Origin, mistakes: list[Mistake]) -> Approval | None:
    terms = _validated(item, ApprovalTerms, origin.entry, mistakes)
    if not terms:
        return None
    scope = {"path": terms.path, "resource": terms.resource, "stack": terms.stack}
    return Approval(action=terms.action, reason=terms.reason, origin=origin, **scope)


def _waiver(item: Any, origin: Origin, mistakes: list[Mistake]) -> Waiver | None:
    terms = _validated(item, WaiverTerms, origin.entry, mistakes)
    if not terms:
        return None
    rule = RULEBOOK.rules.get(terms.rule)
    if rule and rule.category in (VALIDATION, HARDENING):
        scope = {"path": terms.path, "resource": terms.resource}
        return Waiver(rule=rule.id, reason=terms.reason, until=terms.last_day, origin=origin, **scope)
    if rule:
        fault = "Only validation and hardening rules can be waived. Approve a change, and correct a schema error."
    else:
        fault = f"There is no such rule.{suggest(terms.rule, RULEBOOK.rules)} `clusterguard rules` lists them."
    mistakes.append(((*origin.entry, "rule"), fault))
    return None


def _validated[Terms: OverrideTerms](
    item: Any, model: type[Terms], at: FieldPath, mistakes: list[Mistake]
) -> Terms | None:
    if isinstance(item, dict):
        # Null unsets a term, but `from` and `to` can name an unset value, and can be encrypted.
        values = {term: value for term, value in item.items() if term in ("from", "to")}
        others = {term: value for term, value in item.items() if term not in values and value is not None}
        if unknown_in(others):
            return None
        item = values | others
    elif isinstance(item, Unknown):
        return None
    try:
        terms = model.model_validate(item)
    except ValidationError as error:
        mistakes += [((*at, *path), text) for path, text in mistakes_in(error, model)]
        return None
    if not (terms.path or terms.resource):
        mistakes.append(((*at, "path"), "This field is required. Copy it from the finding."))
        return None
    return terms
