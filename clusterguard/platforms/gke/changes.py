"""What the provider does with an edit: `replacement.json`, applied to two versions of a resource's inputs."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from clusterguard.core.fields import Field
from clusterguard.core.paths import dig
from clusterguard.core.resources import Kind
from clusterguard.core.shapes import OTHERS, Shape
from clusterguard.core.syntax import cidr, inside
from clusterguard.core.values import Unknown, pruned, unknown_in
from clusterguard.platforms.gke import equivalence, kinds
from clusterguard.platforms.gke.kinds import CLUSTER, POOL

REPLACE, UPDATE, KEEP, UNKNOWN = "replace", "update", "keep", "unknown"

# The inputs that replace a supporting resource. Its others change in place.
_PART_INPUTS = {
    kinds.NETWORK: "name project description autoCreateSubnetworks networkProfile internalIpv6Range",
    kinds.SUBNET: "name project region network description ipCidrRange reservedInternalRange",
    kinds.ROUTER: "name project region network",
    kinds.NAT: "name project region router",
    kinds.ACCOUNT: "accountId project",
    kinds.GRANT: "project role member",
}
_PART_INPUTS_KEPT = ("name", "project", "region", "internalIpv6Range", "ipCidrRange")
_SHAPES = {CLUSTER: kinds.CLUSTER_INPUTS | {"nodePools": [kinds.POOL_INPUTS]}, POOL: kinds.POOL_INPUTS}

# GKE reports these objects for every cluster and pool, so writing one out adds nothing.
_ALWAYS_STORED = ("ipAllocationPolicy", "nodeConfig", "shieldedInstanceConfig", "clientCertificateConfig")

# When a leaf marked `replace-if` replaces, from its stored value, its new one and the resource's new inputs.
# The other such leaves replace only along with their object.
_CONDITIONS: dict[str, Callable[[Any, Any, Any], bool]] = {
    "enableL4IlbSubsetting": lambda old, new, _: bool(old and not new),
    "enableFqdnNetworkPolicy": lambda old, new, _: bool(old and not new),
    "enableK8sBetaApis.enabledApis": lambda old, new, _: bool(set(old or ()) - set(new or ())),
    "dnsConfig.additiveVpcScopeDnsDomain": lambda _, __, inputs: bool(inputs.get("enableAutopilot")),
    "ipCidrRange": lambda old, new, _: not ((was := cidr(old or "")) and (now := cidr(new)) and inside(was, now)),
}


class Entry(NamedTuple):
    effect: str
    note: str = ""

    @property
    def keeps(self) -> bool:
        """Whether leaving the input out keeps the stored value."""
        return "Omitting it keeps" in self.note or "Omitting the list keeps" in self.note


class Change(NamedTuple):
    field: Field
    effect: str
    note: str = ""
    stored: Any = None


UNMEASURED = Entry(REPLACE, "Its effect has not been measured, so it counts as replacing.")


@cache
def table(kind: Kind) -> dict[str, Entry]:
    """The effect of each input, by its path without list positions."""
    if kind in _PART_INPUTS:
        kept = "Omitting it keeps the stored value."
        return {name: Entry(REPLACE, kept * (name in _PART_INPUTS_KEPT)) for name in _PART_INPUTS[kind].split()}
    rows = kinds.load("replacement.json")[kind.type]
    entries = {path: Entry(row["effect"], row.get("note", "")) for path, row in rows.items()}
    if kind is CLUSTER:
        entries |= {f"nodePools.{path}": entry for path, entry in table(POOL).items()}
        entries["nodePools"] = Entry("replace-if", "Omitting the list keeps the stored entries.")
    return entries


def changes(root: Field, live: Any) -> Iterator[Change]:
    """Each input that differs, with its effect. `live` is the deployed resource's outputs, if they are known."""
    return _Walk(root, has_live=live is not None).inputs(root, _SHAPES.get(root.resource.kind), "", live)


class _Walk:
    """Descends only where the inputs differ. There it compares with what is stored, as the provider does."""

    def __init__(self, root: Field, *, has_live: bool) -> None:
        self._root, self._has_live, self._table = root, has_live, table(root.resource.kind)

    def inputs(self, field: Field, shape: Shape, prefix: str, live: Any) -> Iterator[Change]:
        new, old = field.raw or {}, field.was or {}
        for name in new | old if shape else self._table:
            # What only the deployed side has, and the SDK does not take, is the provider's own bookkeeping.
            if new.get(name) != old.get(name) and (not shape or name in shape or name in new):
                yield from self._input(field.at((name,)), dig(shape, (name,)), prefix + name, dig(live, (name,)))

    def _input(self, field: Field, shape: Shape, path: str, live: Any) -> Iterator[Change]:
        entry = self._table.get(path)
        stored = field.was if live is None or isinstance(live, Unknown) else live
        inner = shape[0] if isinstance(shape, list) else shape
        is_leaf = not isinstance(inner, dict) or OTHERS in inner
        if entry and entry.keeps and (field.raw is None or (is_leaf and field.raw == [])):
            yield from [Change(field, KEEP, entry.note, stored)] * (pruned(field.was) is not None)
        elif is_leaf:
            yield from self._leaf(field, path, entry or UNMEASURED, stored)
        elif not _fits(shape, field.raw, field.was, stored):
            yield from self._unreadable(field, path, stored)
        elif isinstance(shape, list):
            yield from self._list(field, inner, path, entry, stored, live)
        else:
            exists = stored is not None or (not self._has_live and path.endswith(_ALWAYS_STORED))
            if entry and exists != (field.raw is not None):
                yield Change(field, REPLACE, entry.note, stored)
            elif field.raw is not None or not equivalence.is_kept(path):
                yield from self.inputs(field, shape, f"{path}.", live)

    def _list(
        self, field: Field, shape: Shape, path: str, entry: Entry | None, stored: Any, live: Any
    ) -> Iterator[Change]:
        new, stored = equivalence.counted(path, field.raw, stored), stored or []
        if entry and len(new) != len(stored):
            yield Change(field, REPLACE, entry.note, stored)
        elif not equivalence.same_set(path, new, stored):
            for position in range(max(len(new), len(stored))):
                item = field.at((position,))
                if _fits(shape, item.raw, item.was):
                    yield from self.inputs(item, shape, f"{path}.", dig(live, (position,)))
                elif item.raw != item.was:
                    yield from self._unreadable(item, path, None)

    def _unreadable(self, field: Field, path: str, stored: Any) -> Iterator[Change]:
        """It matters only if something within could replace the resource."""
        if any(entry.effect != UPDATE for at, entry in self._table.items() if f"{at}.".startswith(f"{path}.")):
            is_unknown = unknown_in([field.raw, field.was, stored])
            yield Change(field, UNKNOWN, stored=stored) if is_unknown else Change(field, *UNMEASURED)

    def _leaf(self, field: Field, path: str, entry: Entry, stored: Any) -> Iterator[Change]:
        if unknown_in([field.raw, stored]):
            yield from [Change(field, UNKNOWN, stored=stored)] * (entry.effect != UPDATE)
            return
        earlier = [stored] if field.was is None or unknown_in(field.was) else [stored, field.was]
        if not any(equivalence.same(path, entry.note, value, field, self._root) for value in earlier):
            condition = _CONDITIONS.get(path)
            replaces = condition(stored, field.raw, self._root.raw) if condition else entry.effect == REPLACE
            yield Change(field, REPLACE if replaces else UPDATE, entry.note, stored)


def _fits(shape: Shape, *values: Any) -> bool:
    return all(isinstance(value, type(shape) | None) for value in values)
