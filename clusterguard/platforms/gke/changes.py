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
from clusterguard.platforms.gke import equivalence
from clusterguard.platforms.gke.kinds import (
    ACCOUNT,
    CLUSTER,
    CLUSTER_INPUTS,
    GRANT,
    NAT,
    NETWORK,
    POOL,
    POOL_INPUTS,
    ROUTER,
    SUBNET,
    load,
)

REPLACE, UPDATE, KEEP, UNKNOWN = "replace", "update", "keep", "unknown"

# The inputs that replace a supporting resource. Its others change in place.
_PART_INPUTS = {
    NETWORK: "name project description autoCreateSubnetworks networkProfile internalIpv6Range",
    SUBNET: "name project region network description ipCidrRange reservedInternalRange purpose",
    ROUTER: "name project region network",
    NAT: "name project region router",
    ACCOUNT: "accountId project",
    GRANT: "project role member",
}
_PART_INPUTS_KEPT = ("name", "project", "region", "internalIpv6Range", "purpose", "ipCidrRange")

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
        return "keeps the stored" in self.note


class Change(NamedTuple):
    field: Field
    effect: str
    note: str = ""
    stored: Any = None


_UNMEASURED = Entry(REPLACE, "Its effect has not been measured, so it counts as replacing.")


@cache
def table(kind: Kind) -> dict[str, Entry]:
    if kind in _PART_INPUTS:
        kept = "Omitting it keeps the stored value."
        return {name: Entry(REPLACE, kept * (name in _PART_INPUTS_KEPT)) for name in _PART_INPUTS[kind].split()}
    entries = {
        path: Entry(row["effect"], row.get("note", "")) for path, row in load("replacement.json")[kind.type].items()
    }
    if kind is CLUSTER:
        entries |= {f"nodePools.{path}": entry for path, entry in table(POOL).items()}
        entries["nodePools"] = Entry("replace-if", "Omitting the list keeps the stored entries.")
    return entries


def changes(root: Field, live: Any) -> Iterator[Change]:
    """Each input that differs, with its effect. `live` is the deployed resource's outputs, if they are known."""
    kind = root.resource.kind
    if kind in _PART_INPUTS:
        shape: Shape = dict.fromkeys(table(kind), object)
        for name in shape:
            yield from _compare(root.at((name,)), object, name, dig(live, (name,)), root, live is not None)
    else:
        shape = POOL_INPUTS if kind is POOL else CLUSTER_INPUTS | {"nodePools": [POOL_INPUTS]}
        yield from _within(root, shape, "", live, root, live is not None)


def _within(field: Field, shape: Shape, prefix: str, live: Any, root: Field, has_live: bool) -> Iterator[Change]:
    new, old = field.raw or {}, field.was or {}
    for name in new | old:
        # What only the deployed side has, and the SDK does not take, is the provider's own bookkeeping.
        if new.get(name) != old.get(name) and (name in shape or name in new):
            below = field.at((name,))
            yield from _compare(below, shape.get(name), prefix + name, dig(live, (name,)), root, has_live)


def _compare(field: Field, shape: Shape, path: str, live: Any, root: Field, has_live: bool) -> Iterator[Change]:
    new, old = field.raw, field.was
    entry = table(root.resource.kind).get(path)
    stored = old if live is None or isinstance(live, Unknown) else live
    item_shape = shape[0] if isinstance(shape, list) else shape
    is_block = isinstance(item_shape, dict) and OTHERS not in item_shape
    if new == old:
        return
    if entry and entry.keeps and (new is None or (new == [] and not is_block)):
        if pruned(old) is not None:
            yield Change(field, KEEP, entry.note, stored)
    elif not is_block:
        yield from _leaf(field, path, entry or _UNMEASURED, stored, root)
    elif isinstance(new, Unknown) or isinstance(stored, Unknown):
        if any(
            row.effect != UPDATE for at, row in table(root.resource.kind).items() if f"{at}.".startswith(f"{path}.")
        ):
            yield Change(field, UNKNOWN)
    elif not isinstance(new, type(shape) | None) or not isinstance(old, type(shape) | None):
        yield Change(field, *_UNMEASURED)
    elif isinstance(shape, list):
        if entry and len(equivalence.counted(path, new, stored)) != len(stored or ()):
            yield Change(field, REPLACE, entry.note, stored)
        elif not equivalence.same_set(path, new, stored):
            for position in range(
                min(len(new or ()), len(stored or ())) if entry else max(len(new or ()), len(old or ()))
            ):
                yield from _within(
                    field.at((position,)), item_shape, f"{path}.", dig(live, (position,)), root, has_live
                )
    else:
        has_one = stored is not None or (not has_live and path.rpartition(".")[2] in _ALWAYS_STORED)
        if entry and has_one != (new is not None):
            yield Change(field, REPLACE, entry.note, stored)
        elif new is not None or not equivalence.is_kept(path):
            yield from _within(field, shape, f"{path}.", live, root, has_live)


def _leaf(field: Field, path: str, entry: Entry, stored: Any, root: Field) -> Iterator[Change]:
    if unknown_in([field.raw, stored]):
        if entry.effect != UPDATE:
            yield Change(field, UNKNOWN)
        return
    earlier = [stored] if field.was is None or unknown_in(field.was) else [stored, field.was]
    if any(equivalence.same(path, entry.note, value, field, root) for value in earlier):
        return
    condition = _CONDITIONS.get(path)
    replaces = condition(stored, field.raw, root.raw) if condition else entry.effect == REPLACE
    yield Change(field, REPLACE if replaces else UPDATE, entry.note, stored)
