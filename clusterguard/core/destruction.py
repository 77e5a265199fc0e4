"""What a change would destroy: removals, the reach of a replacement, and deletion protection."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from clusterguard.core.approvals import Remove, Request
from clusterguard.core.comparison import Comparison
from clusterguard.core.findings import Finding
from clusterguard.core.graph import Deployed, dependants_by_key, reachable
from clusterguard.core.guard_rules import PROTECTED, PROVIDER_REPLACES, REMOVED
from clusterguard.core.kinds import Kind, Removal
from clusterguard.core.paths import render
from clusterguard.core.resources import Key, Resource
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import count

_MOST_RENAME_HINTS = 3


class Destroying(NamedTuple):
    """A finding, the approval that would lift it, and the deployed resources that it is about."""

    finding: Finding
    request: Request
    lost: list[Resource]
    """What is deleted, and then what cannot do without that."""


class Destruction:
    def __init__(self, comparison: Comparison, new: Snapshot, stack: Deployed) -> None:
        """`stack` is all that is deployed, where the comparison holds only a part of that."""
        self._comparison, self._new, self._stack = comparison, new, stack

    def reach(self, key: Key) -> list[Resource]:
        """The deployed self of a proposed resource, and then every other that is replaced along with it."""
        return reachable(self._comparison.paired[key], self._replaced_with)

    def served_by(self, old: Resource) -> list[Resource]:
        """For a part of another part, such as a shared network's NAT: what is deployed on that other."""
        owner = old.links.owner
        successor = self._comparison.successors.get(owner) if owner and owner.kind.is_part else None
        if not (owner and successor):
            return []
        return [*self._deployed_dependants.get(owner, ()), *self.served_by(self._comparison.paired[successor])]

    def removed(self) -> list[Resource]:
        """What is taken out. What lies under an unreadable part of the config is not known to be."""
        return [old for old in self._comparison.removed if not self._is_opaque(old)]

    def removals(self, replaced: Collection[Key]) -> Iterator[Destroying]:
        """One finding for each removed cluster or lone resource that needs an approval, with all that goes with it."""
        successors, groups = self._comparison.successors, defaultdict(list)
        for old in self.removed():
            owner = old.links.owner
            if old.kind.removal is not Removal.NEEDS_APPROVAL or old.lifecycle.retained:
                continue
            if old.kind.is_part and not old.kind.is_relied_on and owner and successors.get(owner) in replaced:
                continue  # The approval that replaces a cluster covers the parts that the new one does without.
            groups[self._leader(old)].append(old)
        for leader, lost in groups.items():
            lost.sort(key=lambda old: (old.key != leader, old.kind.is_part))
            yield self._removal(lost, is_led=lost[0].key == leader)

    def _leader(self, old: Resource) -> Key:
        """The outermost of its owners that is removed too, or else itself."""
        owner = old.links.owner
        if not owner or owner in self._comparison.successors or owner in self._comparison.context.roots:
            return old.key
        if not old.entry and owner in self._removed_by_key and self._removed_by_key[owner].lifecycle.retained:
            return old.key  # Its owner stays in the cloud, and no entry answers for both.
        return self._leader(self._removed_by_key[owner]) if owner in self._removed_by_key else owner

    def _removal(self, lost: list[Resource], *, is_led: bool) -> Destroying:
        """Without `is_led`, the cluster itself is retained, and its entry answers for what is not."""
        first = lost[0]
        origin = first.origin._replace(source=self._new.source or first.origin.source)
        request = Request(first, origin.root if is_led else origin.entry, Remove())
        finding = REMOVED.finding(
            origin,
            request.written,
            f"This is removed, which deletes {describe(lost)}.",
            remedy=self._rename_hint(first) + REMOVED.remedy,
            approval=request.terms,
            destroys=describe(lost),
        )
        needing = [user for old in lost if old.kind.is_part for user in self._deployed_dependants.get(old.key, ())]
        return Destroying(finding, request, [*lost, *needing])

    def _replaced_with(self, old: Resource) -> list[Resource]:
        comparison = self._comparison
        dependants = (
            self._dependants.get(comparison.successors[old.key], []) if old.key in comparison.successors else []
        )
        compared = [comparison.paired[each.key] for each in dependants if each.key in comparison.paired]
        # What is not being compared keeps the links that it was deployed with.
        others = [each for each in self._stack.dependants(old) if not self._is_compared(each)]
        return compared + others

    def _is_compared(self, old: Resource) -> bool:
        return old.key in self._comparison.successors or old.key in self._removed_by_key

    def _is_opaque(self, old: Resource) -> bool:
        path, owner = old.origin.entry, self._removed_by_key.get(old.links.owner or old.key, old)
        if owner is not old and self._is_opaque(owner):
            return True
        return any(path[:length] in self._new.opaque for length in range(1, len(path) + 1))

    def _rename_hint(self, old: Resource) -> str:
        owner = self._comparison.successors.get(old.links.owner) if old.links.owner else None
        candidates = self._additions.get((old.kind, owner), [])[:_MOST_RENAME_HINTS]
        if not (old.kind.naming.takes_renamed_from and old.entry and candidates):
            return ""
        names = " or ".join(render(added.origin.entry) for added in candidates)
        return f"If {names} is this {old.kind.noun} under a new key, give it `renamedFrom: {old.entry.own_name}`. "

    @cached_property
    def _removed_by_key(self) -> dict[Key, Resource]:
        return {old.key: old for old in self._comparison.removed}

    @cached_property
    def _deployed_dependants(self) -> dict[Key, list[Resource]]:
        return dependants_by_key([*self._comparison.paired.values(), *self._comparison.removed])

    @cached_property
    def _additions(self) -> dict[tuple[Kind, Key | None], list[Resource]]:
        additions = defaultdict(list)
        for added in self._comparison.added:
            if added.entry:
                additions[added.kind, added.links.owner].append(added)
        return additions

    @cached_property
    def _dependants(self) -> dict[Key, list[Resource]]:
        return dependants_by_key(root.resource for root in self._comparison.context.roots.values())


def deletes_first(resource: Resource, old: Resource) -> bool | None:
    """Whether replacing it begins with the delete. None leaves that to another program and its provider."""
    if resource.lifecycle.deletes_first is not None:
        return resource.lifecycle.deletes_first
    if not resource.entry:
        return None
    keeps_its_name = "name" in resource.body and resource.body["name"] == old.body.get("name")
    return keeps_its_name or not resource.kind.naming.can_overlap


def describe(lost: list[Resource]) -> str:
    """Such as "the cluster and its 2 pools", where the first resource takes the others with it."""
    first, *others = (old.kind for old in lost)
    words = f"the {first.noun}"
    for kind in others:
        if kind.is_cluster:
            words += f", the {kind.noun}"
    counted = [kind for kind in others if kind.is_relied_on or not (kind.is_cluster or kind.is_part)]
    for noun, number in Counter(kind.noun for kind in counted).items():
        words += f" and its {count(number, noun)}"
    return words


def announced(resource: Resource, lost: list[Resource]) -> Finding:
    """The finding for a replacement that only the provider knows of. The resource's deployed self leads `lost`."""
    origin, approval = resource.origin, Request.to_replace(resource, lost[0]).terms
    message = f"The provider would replace {describe(lost)}."
    return PROVIDER_REPLACES.finding(origin, origin.root, message, approval=approval, destroys=describe(lost))


def blocked_destroy(old: Resource, protector: Resource | None) -> Finding:
    """The finding for a delete that has no permit. `protector` is what protects the resource, if anything does."""
    origin = old.origin
    if not protector:
        message = f"Nothing permits deleting this {old.kind.noun}."
        return REMOVED.finding(origin, origin.root, message, approval=Request(old, origin.root, Remove()).terms)
    message = f"The {protector.kind.noun} of {protector.origin.name} has deletion protection, so nothing of it may go."
    remedy = f"First deploy {protector.kind.protection.lifted_by(protector.body)}."
    return PROTECTED.finding(origin, origin.root, message, remedy=remedy)


def under_protection(finding: Finding, lost: list[Resource], *, is_approved: bool) -> list[Finding]:
    """The finding, and what deletion protection adds to it. Once the change is approved, that is a refusal."""
    protected = next((old for old in lost if old.lifecycle.protected), None)
    if not protected:
        return [finding]
    lift = protected.kind.protection.lifted_by(protected.body)
    if not is_approved:
        note = f"It has deletion protection, which no approval lifts. First deploy {lift} by itself."
        return [replace(finding, message=f"{finding.message} {note}")]
    refusal = Finding(
        rule=PROTECTED.id,
        severity=PROTECTED.severity,
        resource=finding.resource,
        path=finding.path,
        message=f"The deployed {protected.kind.noun} has deletion protection, so it cannot be removed or replaced yet.",
        remedy=f"First deploy {lift}. Then make this change.",
        place=finding.place,
    )
    return [refusal, finding]
