"""Edits that delete nothing, and still take a cluster's workloads down."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.findings import ERROR, WARNING
from clusterguard.core.paths import dig
from clusterguard.core.resources import Key, Resource
from clusterguard.core.rules import IMMUTABILITY
from clusterguard.core.values import Unknown
from clusterguard.platforms.gke.kinds import CLUSTER, POOL
from clusterguard.platforms.gke.machines import machine
from clusterguard.platforms.gke.rules.declare import (
    cluster_of,
    deployed_value,
    gke_rule,
    keeps_first_pool,
    kept_value,
    pool_rule,
    pools_of,
)
from clusterguard.platforms.gke.rules.immutability import is_replaced
from clusterguard.platforms.gke.rules.unwritten import unwritten_taints

TAINTS = "https://cloud.google.com/kubernetes-engine/docs/how-to/node-taints"

_KEEPING_OFF = ("NO_SCHEDULE", "NO_EXECUTE")


class Addon(NamedTuple):
    switch: str
    when_off: bool
    """The switch's value that turns it off."""
    is_on_by_default: bool
    consequence: str


def _driver(name: str, volumes: str, *, is_on_by_default: bool = False) -> Addon:
    return Addon(f"{name}CsiDriverConfig.enabled", False, is_on_by_default, f"Pods can no longer mount {volumes}.")


_ADDONS = (
    _driver("gcePersistentDisk", "persistent disks", is_on_by_default=True),
    _driver("gcpFilestore", "Filestore volumes"),
    _driver("gcsFuse", "Cloud Storage buckets"),
    _driver("lustre", "Lustre volumes"),
    _driver("parallelstore", "Parallelstore volumes"),
    Addon("httpLoadBalancing.disabled", True, True, "Load balancers no longer follow the pods behind them."),
)


def _outage(field: Field, consequence: str, context: Context) -> Problem:
    """It goes by the deployed protection, as a deletion does. A cluster that is out of sight may be protected."""
    cluster = cluster_of(field, context)
    deployed = context.deployed(cluster) if cluster else None
    if deployed and not deployed.lifecycle.protected:
        return field.frozen(consequence, "Deploy it when the workloads may stop.")._replace(severity=WARNING)
    return field.frozen(consequence)._replace(severity=ERROR)


@gke_rule("gke-addon-turned-off", CLUSTER, IMMUTABILITY)
def addon_turned_off(cluster: Field, context: Context) -> Iterator[Problem]:
    """Running workloads depend on the storage drivers and on load balancing. On a protected cluster, turning one off
    needs an approval.

    Leave it on. Or make sure that nothing uses it, and approve the change.
    """
    addons = cluster["addonsConfig"]
    if addons.raw == addons.was or is_replaced(cluster, context):
        return
    for addon in _ADDONS:
        switch = addons[addon.switch]
        if switch.raw == switch.was or switch.raw is None:
            continue  # An add-on that is left out stays as it is.
        before = deployed_value(switch, context)
        was_on = addon.is_on_by_default if before is None else before is not addon.when_off
        if was_on and switch.unknown:
            yield switch.unknown
        elif was_on and switch.flag is addon.when_off:
            yield _outage(switch, addon.consequence, context)


def _taints(taints: Any, *effects: str) -> set[tuple[str, str]]:
    """The key and value of each taint with one of those effects."""
    if not isinstance(taints, list):
        return set()
    chosen = [each for each in taints if dig(each, ("effect",)) in effects]
    return {(str(each.get("key")), str(each.get("value") or "")) for each in chosen}


def _evicting_taints(pool: Field, context: Context) -> set[tuple[str, str]]:
    """Those that the change adds to running nodes."""
    taints = pool["nodeConfig.taints"]
    added = _taints(taints.raw, "NO_EXECUTE") - _taints(taints.was, "NO_EXECUTE")
    if not added or is_replaced(context.roots[pool.resource.key], context):
        return set()
    return added - _taints(deployed_value(pool["nodeConfig.effectiveTaints"], context), "NO_EXECUTE")


@pool_rule("gke-taint-evicts", IMMUTABILITY, first_pool=True, source=TAINTS)
def taint_evicts(pool: Field, context: Context) -> Iterator[Problem]:
    """A NO_EXECUTE taint evicts every pod that does not tolerate it, at once, and disruption budgets do not apply. On a
    protected cluster that needs an approval.

    Take the taint out, or approve the change.
    """
    taints = pool["nodeConfig.taints"]
    if taints.raw == taints.was or pool.was is None or _emptied_by(pool.old, context):
        return
    if taints.unknown:
        yield taints.unknown
    elif _evicting_taints(pool, context):
        yield _outage(taints, "That evicts every pod of the pool that does not tolerate it.", context)


def _emptied_by(pool: Field, context: Context) -> Field | None:
    """The field that holds a pool at no nodes. One that autoscales from zero gets nodes when pods need them."""
    scaling, count = pool["autoscaling"], pool["nodeCount"]
    if scaling.raw:
        most, in_total = scaling["maxNodeCount"], scaling["totalMaxNodeCount"]
        if most.raw or in_total.raw:
            return None
        return in_total if in_total.was else most
    if pool["ignoreNodeCountChanges"].raw or (pool.resource.kind is CLUSTER and not pool.path):
        return None
    size = kept_value(count, context)
    if size is None and not context.deployed(pool):
        size = pool["initialNodeCount"].raw
    return count if size == 0 else None


def _own_barriers(pool: Field, context: Context) -> dict[object, Field]:
    """The user's taints that keep an ordinary pod off a pool."""
    taints = pool["nodeConfig.taints"]
    written = _taints(taints.raw, *_KEEPING_OFF)
    return dict.fromkeys(written | _taints(unwritten_taints(pool, context), *_KEEPING_OFF), taints)


def _barriers(pool: Field, context: Context, *, is_alone: bool) -> dict[object, Field]:
    """The same, with the taints that GKE adds. It taints GPU nodes only where there are other pools."""
    nodes = pool["nodeConfig"]
    name, image = nodes["machineType"], nodes["imageType"]
    found = _own_barriers(pool, context)
    kind = machine(name.raw if isinstance(name.raw, str) else "")
    if kind.family and kind.family.is_arm and nodes["taintConfig.architectureTaintBehavior"].raw != "NONE":
        found["arm"] = name
    if kind.family and kind.family.has_tpus:
        found["tpu"] = name
    accelerators = nodes["guestAccelerators"]
    if not is_alone and (kind.has_built_in_gpus or dig(accelerators.raw, (0, "count"))):
        found["gpu"] = accelerators if accelerators.raw else name
    if str(image.raw).upper().startswith("WINDOWS"):
        found["windows"] = image
    if nodes["sandboxConfig"].raw:
        found["sandbox"] = nodes["sandboxConfig"]
    if pool["queuedProvisioning.enabled"].raw is True:
        found["queued"] = pool["queuedProvisioning.enabled"]
    return found


class _Room(NamedTuple):
    """Where a cluster's pods can run after the change."""

    is_unlimited: bool
    """Whether GKE makes nodes by itself, or keeps a first pool that we do not manage."""
    is_alone: bool
    """Whether it has just one pool."""
    barriers: set[frozenset[object]]
    """Those of each pool that can have nodes."""

    def takes_pods_of(self, old: Field, context: Context) -> bool:
        """The pods of a tainted pool were placed on purpose, so they are stranded only if no node is left at all."""
        if self.is_unlimited or (self.barriers and _own_barriers(old, context)):
            return True
        tolerated = _barriers(old, context, is_alone=False).keys()
        return any(barriers <= tolerated for barriers in self.barriers)


def _pools_of_unknown_clusters(context: Context) -> list[Field]:
    return [pool for pool in context.all(POOL) if isinstance(pool["cluster"].raw, Unknown) and not context.owner(pool)]


def _room(cluster: Field, context: Context) -> _Room:
    # A pool that is released stays in the cloud.
    released = [Field(old, old.body) for old in context.once(_removed_pools)[cluster.resource.key]]
    pools = [*pools_of(cluster, context), *context.once(_pools_of_unknown_clusters)]
    pools += [pool for pool in released if pool.resource.lifecycle.retained]
    provisions = cluster["enableAutopilot"].raw or kept_value(cluster["clusterAutoscaling.enabled"], context)
    # Taking `removeDefaultNodePool` out does not bring that pool back.
    has_first_pool = not cluster["removeDefaultNodePool"].was and keeps_first_pool(cluster)
    is_alone = len(pools) == 1
    with_nodes = [pool for pool in pools if not _emptied_by(pool, context)]
    barriers = {frozenset(_barriers(pool, context, is_alone=is_alone)) for pool in with_nodes}
    return _Room(bool(provisions) or has_first_pool, is_alone, barriers)


def _removed_pools(context: Context) -> dict[Key | None, list[Resource]]:
    """By the key that their cluster has now."""
    successors = {old.key: key for key, old in context.paired.items()}
    pools = defaultdict(list)
    for old in context.removed:
        if old.kind is POOL and old.links.owner:
            pools[successors.get(old.links.owner)].append(old)
    return pools


def _closed_by(pool: Field, context: Context, *, is_alone: bool) -> Field | None:
    """The edit that leaves a pool unable to run the pods that it ran."""
    if emptied := _emptied_by(pool, context):
        return emptied
    had = _barriers(pool.old, context, is_alone=False)
    added = [field for barrier, field in _barriers(pool, context, is_alone=is_alone).items() if barrier not in had]
    return added[0] if added and not _evicting_taints(pool, context) else None


@pool_rule("gke-no-pool-left", IMMUTABILITY, needs_whole_stack=True, source=TAINTS)
def no_pool_left(pool: Field, context: Context) -> Iterator[Problem]:
    """Ordinary pods, the cluster's own DNS among them, need a pool that has nodes and no taint. On a protected cluster,
    emptying or tainting the last such pool needs an approval.

    Add another pool with nodes and no taint, in this change or an earlier one. Or approve the change.
    """
    if pool.was is None or _emptied_by(pool.old, context):
        return
    if pool["nodeCount"].raw != pool["nodeCount"].was and (unknown := pool["nodeCount"].unknown):
        yield unknown
    if not _closed_by(pool, context, is_alone=False):
        return
    cluster = cluster_of(pool, context)
    room = context.once(_room, cluster) if cluster else None
    field = _closed_by(pool, context, is_alone=room is not None and room.is_alone)
    if field and not room:
        yield field.not_checked("some other pool must take this one's pods, and its cluster is out of sight")
    elif field and room and not room.takes_pods_of(pool.old, context):
        yield _outage(field, "That leaves no pool that can run an ordinary pod.", context)


@gke_rule("gke-last-pool-removed", severity=WARNING, ratchets=False, needs_whole_stack=True, source=TAINTS)
def last_pool_removed(cluster: Field, context: Context) -> Iterator[Problem]:
    """The approval that removes a pool also covers the outage that follows if it was the last one.

    Add another pool with nodes and no taint, in this change or an earlier one.
    """
    if not context.removed:
        return
    for old in context.once(_removed_pools)[cluster.resource.key]:
        pool = Field(old, old.body)
        if not (_emptied_by(pool, context) or context.once(_room, cluster).takes_pods_of(pool, context)):
            yield cluster.problem(f"Without {old.origin.name}, no pool can run an ordinary pod.")
