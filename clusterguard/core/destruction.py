"""What a change would destroy: removals, the reach of a replacement, and deletion protection."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from clusterguard.core.approvals import request
from clusterguard.core.findings import Finding
from clusterguard.core.pairing import Comparison
from clusterguard.core.paths import render
from clusterguard.core.resources import Key, Kind, Resource
from clusterguard.core.rules import IMMUTABILITY, declare
from clusterguard.core.values import count
from clusterguard.core.version import Version

REMOVED = declare(
    "resource-removed",
    IMMUTABILITY,
    "Taking something out of the config deletes it from the cloud, with everything that runs on it.",
    "Put it back, or approve the removal.",
)
PROTECTED = declare(
    "deletion-protected",
    IMMUTABILITY,
    "A protected cluster is never removed or replaced, even with an approval. Lifting protection takes its own update.",
    "First deploy `deletionProtection: false`, and no `deletionPolicy: PREVENT`. Then make this change.",
)
ANNOUNCED = declare(
    "provider-replaces",
    IMMUTABILITY,
    "A provider can ask for a replacement that the config does not show, as after drift or on --replace.",
    "Undo the drift or the flag, or approve the replacement. If it was deleted by hand, run `pulumi refresh` first. "
    "If it has moved within a program, give it an alias.",
)


class Destruction:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    def reach(self, key: Key) -> dict[Key, Resource]:
        """A deployed resource, and every other that is replaced along with it."""
        reached = {key: self._comparison.deployed[key]}
        for dependant in self._dependants.get(key, ()):
            reached |= self.reach(dependant)
        return reached

    def removals(self, new: Version) -> Iterator[tuple[Finding, list[Resource]]]:
        """One finding for each removed cluster or lone resource, with all that goes with it."""
        context = self._comparison.context
        staying: dict[Key | None, Key] = {old.key: key for key, old in self._comparison.deployed.items()}
        groups: dict[Key, list[Resource]] = defaultdict(list)
        for old in self._comparison.removed:
            unreadable = any(old.origin.entry[:length] in new.opaque for length in range(1, 5))
            goes_with_replacement = old.kind.part and staying.get(old.owner) in context.replaced
            if old.kind.removal and not (old.retained or unreadable or goes_with_replacement):
                owner_gone = old.owner not in staying and old.owner not in context.roots
                groups[old.owner if old.owner and owner_gone else old.key].append(old)
        for key, lost in groups.items():
            lost.sort(key=lambda old: (old.key != key, bool(old.kind.part)))
            first = lost[0]
            origin = first.origin._replace(source=new.source or first.origin.source)
            written = origin.root if first.key == key else origin.entry
            message = f"This is removed, which deletes {describe(lost)}."
            remedy = self._rename_hint(first, staying.get(first.owner)) + REMOVED.remedy
            details = {"severity": first.kind.removal, "remedy": remedy, "destroys": describe(lost)}
            yield (
                REMOVED.finding(origin, written, message, approval=request(origin, written, remove=True), **details),
                lost,
            )

    def _rename_hint(self, old: Resource, owner: Key | None) -> str:
        candidates = self._additions.get((old.kind, owner), [])[:3]
        if not (old.kind.is_renamable and old.origin.entry and candidates):
            return ""
        names = " or ".join(render(added.origin.entry) for added in candidates)
        return f"If {names} is this {old.kind.noun} under a new key, give it `renamedFrom: {old.origin.entry[-1]}`. "

    @cached_property
    def _additions(self) -> dict[tuple[Kind, Key | None], list[Resource]]:
        additions = defaultdict(list)
        for added in self._comparison.added:
            additions[added.kind, added.owner].append(added)
        return additions

    @cached_property
    def _dependants(self) -> dict[Key, list[Key]]:
        dependants = defaultdict(list)
        for key in self._comparison.deployed:
            for needed, _ in self._comparison.context.roots[key].resource.needs.values():
                dependants[needed].append(key)
        return dependants


def describe(lost: list[Resource]) -> str:
    """ "the cluster and its 2 pools", where the first resource takes the others with it."""
    others = [old.kind for old in lost[1:] if not old.kind.part]
    clusters = "".join(f", the {kind.noun}" for kind in others if kind.is_cluster)
    members = Counter(kind.noun for kind in others if not kind.is_cluster)
    return f"the {lost[0].kind.noun}{clusters}" + "".join(f" and its {count(n, noun)}" for noun, n in members.items())


def announced(resource: Resource, old: Resource, lost: list[Resource]) -> Finding:
    """The finding for a replacement that only the provider knows of."""
    origin, message = resource.origin, f"The provider would replace {describe(lost)}."
    approval = request(origin, origin.root, replace=old.id)
    return ANNOUNCED.finding(origin, origin.root, message, approval=approval, destroys=describe(lost))


def under_protection(finding: Finding, lost: list[Resource]) -> Iterator[Finding]:
    """The finding, and what deletion protection adds to it. That is a refusal of its own once the rest is approved."""
    protected = next((old for old in lost if old.protected), None)
    if protected and finding.lifted_by:
        message = (
            f"The deployed {protected.kind.noun} has deletion protection, so it cannot be removed or replaced yet."
        )
        unliftable = {"rule": PROTECTED.id, "severity": PROTECTED.severity, "approval": None, "lifted_by": ""}
        yield replace(finding, message=message, remedy=PROTECTED.remedy, destroys="", **unliftable)  # type: ignore[arg-type]
    elif protected:
        note = "It has deletion protection, which an earlier update must lift with `deletionProtection: false`."
        finding = replace(finding, message=f"{finding.message} {note}")
    yield finding
