"""The config that adopts the clusters and pools of a plain program."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from clusterguard.core.paths import FieldPath, dig, render
from clusterguard.core.redaction import HIDDEN
from clusterguard.core.resources import Key, Resource
from clusterguard.core.shapes import OTHERS, Shape
from clusterguard.core.values import Data, Unknown, leaves, overlaid
from clusterguard.platforms.gke.inputs import CLUSTER_ENTRY, CLUSTER_INPUTS, POOL_INPUTS
from clusterguard.platforms.gke.kinds import CLUSTER, POOL
from clusterguard.platforms.gke.live import as_inputs

_GOOGLES_LABELS = ("goog-gke", "goog-pulumi", "goog-terraform")

_TAINTS = ("nodeConfig", "taints")
_TAINTS_ARE_IGNORED = (
    "The provider cannot import a pool's taints, so `ignoreChanges` keeps the first update from sending them again. "
    "Take `nodeConfig.taints` out of that list before you edit them or replace the pool."
)
_TAINTS_MAY_BE_SENT = (
    "The provider cannot import a pool's taints. In another stack than this one, the first update sends the same "
    "taints again, unless you add `nodeConfig.taints` to the pool's `options.ignoreChanges`."
)


class Adoption(NamedTuple):
    entries: Data
    """The value of `gkeClusters`."""
    notes: list[str]
    """What that leaves for the user to do."""


class _Made(NamedTuple):
    """What a state knows of one cluster or pool."""

    inputs: Data
    outputs: Any
    defaulted: Sequence[FieldPath] = ()
    ignored: Sequence[FieldPath] = ()

    @classmethod
    def of(cls, resource: Resource) -> _Made:
        return cls(resource.body, resource.outputs, resource.defaulted, resource.lifecycle.ignored)


def adopting_config(resources: Sequence[Resource], secrets: Collection[str], *, needs_import: bool) -> Adoption:
    """A Pulumi state's resources may be taken over in their own stack. Any others need an import."""
    entries: Data = {}
    by_key: dict[Key | None, Data] = {}
    notes: list[str] = []
    for cluster in (resource for resource in resources if resource.kind is CLUSTER):
        entry = by_key[cluster.key] = _entry(_Made.of(cluster), CLUSTER_INPUTS, ("project", "location"))
        notes += _add_inline_pools(entry, cluster)
        if isinstance(entry["name"], Unknown) or entry["name"] in secrets:
            entries[f"cluster-{len(entries)}"] = entry
        elif entry["name"] in entries:
            entries[f"{entry['name']}-{len(entries)}"] = entry
        else:
            entries[entry.pop("name")] = entry
    for pool in (resource for resource in resources if resource.kind is POOL):
        if pool.links.owner in by_key:
            _add_pool(by_key[pool.links.owner], _entry(_Made.of(pool), POOL_INPUTS, ()))
        else:
            notes.append(f"{pool.origin.name} is left out, since its cluster is not in this state.")
    for cluster in (resource for resource in resources if resource.kind is CLUSTER):
        notes += _undeclared_pools(by_key[cluster.key], cluster, secrets)
        _hide_pool_names(by_key[cluster.key], secrets)
    notes += _spare_taints(entries, needs_import=needs_import)
    return Adoption(entries, notes + _take_out_secrets(entries, secrets))


def _spare_taints(entries: Data, *, needs_import: bool) -> list[str]:
    """Returns the note on them, if any pool has taints."""
    pools = [pool for entry in entries.values() for pool in entry.get("nodePools", {}).values()]
    tainted = [pool for pool in pools if dig(pool, _TAINTS)]
    if not tainted:
        return []
    if not needs_import:
        return [_TAINTS_MAY_BE_SENT]
    for pool in tainted:
        pool.setdefault("options", {}).setdefault("ignoreChanges", []).append(render(_TAINTS))
    return [_TAINTS_ARE_IGNORED]


def _add_inline_pools(entry: Data, cluster: Resource) -> list[str]:
    """Returns notes on those that cannot be read."""
    written = cluster.body.get("nodePools") or []
    if isinstance(written, Unknown):
        advice = "Export it with --show-secrets, or add each as `NAME: {adopt: true}`."
        return [f"The inline pools of {cluster.origin.name} are left out, since the state has them encrypted. {advice}"]
    live = _live_pools(cluster)
    for position, inputs in enumerate(written):
        outputs = live.get(dig(inputs, ("name",))) or dig(cluster.outputs, ("nodePools", position))
        _add_pool(entry, _entry(_Made(inputs, outputs), POOL_INPUTS, ()))
    return []


def _live_pools(cluster: Resource) -> Data:
    """By name, as the cluster reported them when it was last read."""
    pools = dig(cluster.outputs, ("nodePools",))
    if not isinstance(pools, list):
        return {}
    return {pool["name"]: pool for pool in pools if isinstance(dig(pool, ("name",)), str)}


def _undeclared_pools(entry: Data, cluster: Resource, secrets: Collection[str]) -> list[str]:
    """Another state may own them, so the user decides. Those that GKE provisions by itself are its own."""
    if entry.get("enableAutopilot"):
        return []
    names = [name for name in _live_pools(cluster) if name not in entry.get("nodePools", {}) and name not in secrets]
    advice = "It stays as it is. To manage it, add it to `nodePools` with `adopt: true`."
    return [
        f"{cluster.origin.name} has a pool {name} that is no resource of this state. {advice}"
        for name in names
        if not name.startswith("nap-")
    ]


def _hide_pool_names(entry: Data, secrets: Collection[str]) -> None:
    pools = entry.get("nodePools", {})
    for position, name in enumerate(list(pools)):
        if name in secrets:
            pools[f"pool-{position}"] = pools.pop(name) | {"name": name}


def _add_pool(cluster: Data, pool: Data) -> None:
    for inherited in ("cluster", "project", "location", "namePrefix"):
        pool.pop(inherited, None)
    pools = cluster.setdefault("nodePools", {})
    if isinstance(pool["name"], str):
        pools[pool.pop("name")] = pool
    else:
        pools[f"pool-{len(pools)}"] = pool | {"name": HIDDEN}


def _entry(made: _Made, shape: Shape, placed_by: tuple[str, ...]) -> Data:
    """What the program wrote. A state's outputs hold what the server filled in, and only say where the resource is."""
    inputs = as_inputs(made.inputs, shape)
    for path in made.defaulted:
        inputs = overlaid(inputs, None, path)
    for labels in (inputs.get("resourceLabels"), dig(inputs, ("nodeConfig", "resourceLabels"))):
        if isinstance(labels, dict):
            for key in [key for key in labels if key.startswith(_GOOGLES_LABELS)]:
                del labels[key]
    if dig(inputs, ("nodeConfig", "resourceLabels")) == {}:
        del inputs["nodeConfig"]["resourceLabels"]
    # Automation moves these, so a copy of today's value would fight it tomorrow.
    if "autoscaling" in inputs:
        inputs.pop("nodeCount", None)
    if dig(made.outputs, ("management", "autoUpgrade")):
        inputs.pop("version", None)
    inputs.pop("initialNodeCount", None)
    if inputs.pop("removeDefaultNodePool", None):
        inputs.pop("nodeConfig", None)  # It described the pool that was removed.
    place = {name: dig(made.outputs, (name,)) or made.inputs.get(name) for name in ("name", *placed_by)}
    entry = {"adopt": True} | place | {name: value for name, value in inputs.items() if name not in place}
    if ignored := [render(path) for path in made.ignored if path[0] in inputs]:
        entry["options"] = {"ignoreChanges": ignored}
    return entry


def _take_out_secrets(entries: Data, secrets: Collection[str]) -> list[str]:
    """A secret text gets a placeholder. A whole object that is encrypted is left out, and so keeps its live value."""
    notes = []
    for path, value in list(leaves(entries)):
        if not (isinstance(value, Unknown) or value in secrets):
            continue
        holder, where = dig(entries, path[:-1]), f"clusterguard:gkeClusters.{render(path)}"
        if isinstance(holder, dict) and not _takes_text(path):
            del holder[path[-1]]
            notes.append(f"{where} is left out, since it is secret. It keeps its live value.")
        else:
            holder[path[-1]] = HIDDEN
            notes.append(f"Set the secret with: pulumi config set --secret --path '{where}'")
    return notes


def _takes_text(path: FieldPath) -> bool:
    """`path` begins with the entry's key."""
    shape = CLUSTER_ENTRY
    for step in path[1:]:
        shape = shape[0] if isinstance(shape, list) else shape.get(step, shape.get(OTHERS))
    return shape is str
