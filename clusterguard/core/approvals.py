"""Approvals: each lifts one immutability finding, and names exactly that change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from clusterguard.core.fields import Field
from clusterguard.core.findings import WARNING, Finding
from clusterguard.core.paths import Path, dig, is_under, parse, render
from clusterguard.core.resources import Key, Origin, Resource
from clusterguard.core.rules import SCHEMA, declare
from clusterguard.core.shapes import REQUIRED
from clusterguard.core.values import Data, pruned, show, unknown_in

APPROVAL_SHAPE = {
    **dict.fromkeys(("path", "resource", "stack", "replace", "reason"), str),
    "from": object,
    "to": object,
    "remove": bool,
    "add": bool,
    REQUIRED: ["reason"],
}

SPENT = declare(
    "approval-spent",
    SCHEMA,
    "An approval whose change is deployed has done its work.",
    "Take the approval out.",
    severity=WARNING,
)
COULD_MATCH = declare(
    "approval-could-match-again",
    SCHEMA,
    "An approval left lying about would wave a later change through unseen.",
    "Take the approval out, or correct it to name the change that you are making.",
)
STANDING = declare(
    "approval-standing",
    SCHEMA,
    "A `replace` approval holds for as long as the resource has that id, and a named resource keeps its id.",
    "Take the approval out after the replacement.",
    severity=WARNING,
)


@dataclass(frozen=True, eq=False)
class Approval:
    terms: Data
    origin: Origin

    @property
    def path(self) -> str:
        return self.terms.get("path") or ""

    @property
    def action(self) -> str:
        return next((action for action in ("remove", "add", "replace") if self.terms.get(action)), "set")

    def covers(self, resource: str) -> bool:
        return self.terms.get("resource") in (None, resource)


def request(origin: Origin, written: Path, **change: Any) -> Data:
    """The approval of a change, without its reason."""
    terms = {} if origin.entry else {"resource": origin.name}
    return terms | ({"path": render(written, by_name=True)} if written else {}) | change


def request_for(field: Field) -> Data:
    origin = field.resource.origin
    if field.path and isinstance(field.path[-1], int) and (field.raw is None or field.was is None):
        return request(origin, origin.written(field.path), **{"remove" if field.raw is None else "add": True})
    return request(origin, origin.written(field.path), **{"from": field.was, "to": field.raw})


class Approvals:
    """The approvals of one run, and which of them it has used."""

    def __init__(self, approvals: Iterable[Approval]) -> None:
        self._unused = dict.fromkeys(approvals)
        self._by_path: dict[str, list[Approval]] = defaultdict(list)
        for approval in self._unused:
            self._by_path[approval.path].append(approval)

    def lift(self, finding: Finding, wanted: Data) -> Finding:
        """The finding, marked as lifted if an unused approval names the wanted change."""
        for approval in self._by_path.get(wanted.get("path", ""), ()):
            agrees = all(_same(approval.terms.get(term), wanted.get(term)) for term in ("from", "to", "remove", "add"))
            if agrees and approval in self._unused and approval.covers(finding.resource):
                del self._unused[approval]
                return replace(finding, lifted_by=f"Approved: {approval.terms['reason']}")
        return finding

    def replacements(self, deployed: Mapping[Key, Resource]) -> Iterator[tuple[Key, Approval]]:
        """The deployed resources that a `replace` approval names by their cloud id."""
        for approval in [approval for approval in self._unused if approval.action == "replace"]:
            for key, old in deployed.items():
                named = approval.covers(old.origin.name) and is_under(render(old.origin.root), approval.path)
                if named and old.id == approval.terms["replace"]:
                    self._unused.pop(approval, None)
                    yield key, approval

    def audit(self, roots: Iterable[Field]) -> Iterator[Finding]:
        """Reports each approval that lifted nothing."""
        written = _by_written_path(roots) if self._unused else {}
        for approval in self._unused:
            reason = next(filter(None, (_could_match(approval, value) for value in _values(approval, written))), "")
            subject = f"The approval of {approval.path or approval.terms.get('resource')}"
            if reason:
                yield COULD_MATCH.finding(approval.origin, approval.origin.entry, f"{subject} {reason}.")
            else:
                yield SPENT.finding(approval.origin, approval.origin.entry, f"{subject} matches no pending change.")


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        # A state has a self link where a config has its relative path.
        short, long = sorted((one, other), key=len)
        return one == other or (long.startswith("https://") and "/" in short and long.endswith(f"/{short}"))
    return bool((pruned(one) or None) == (pruned(other) or None))


def _could_match(approval: Approval, value: Any) -> str:
    if approval.action == "remove":
        return "would cover its next removal, since it is here" if value is not None else ""
    if approval.action == "add":
        return "would cover a later addition, since it is not here" if value is None else ""
    if approval.action == "set" and not _same(value, approval.terms.get("to")) and not unknown_in(value):
        return f"is for a change to {show(approval.terms.get('to'))}, but the value is {show(value)}"
    return ""


def _by_written_path(roots: Iterable[Field]) -> dict[str, list[Field]]:
    index = defaultdict(list)
    for root in roots:
        origin = root.resource.origin
        if not root.resource.kind.is_context:
            index[render(origin.root)].append(root)
        for path, written in origin.aliases.items():
            if path not in origin.derived:
                index[render(written)].append(root.at(path))
    return index


def _values(approval: Approval, written: Mapping[str, list[Field]]) -> list[Any]:
    """What the new version holds at an approval's path, in the innermost resources that it can mean."""
    for length in range(len(approval.path), -1, -1):
        prefix = approval.path[:length]
        if prefix in written and is_under(approval.path, prefix):
            rest = parse(approval.path[length:])
            fields = [field for field in written[prefix] if approval.covers(field.resource.origin.name)]
            if not approval.terms.get("resource") and len(fields) > 1:
                # With no resource named, the approval is spent if it is spent for any of them.
                fields = [field for field in fields if not _could_match(approval, dig(field.raw, rest))][:1] or fields
            return [dig(field.raw, rest) for field in fields]
    return []
