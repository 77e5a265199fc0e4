"""The config that adopts the clusters and pools of a plain program."""

from collections.abc import Collection
from typing import Any

from clusterguard.core.paths import dig, render
from clusterguard.core.resources import Resource
from clusterguard.core.shapes import Shape
from clusterguard.core.values import Data, Unknown, leaves, overlaid
from clusterguard.platforms.gke.kinds import CLUSTER, CLUSTER_INPUTS, POOL, POOL_INPUTS
from clusterguard.platforms.gke.live import as_inputs

_GOOGLES_LABELS = ("goog-gke", "goog-pulumi", "goog-terraform")


def adopting_config(resources: list[Resource], secrets: Collection[str]) -> tuple[Data, list[str]]:
    """The `gkeClusters` entries, and notes on what they leave for the user to do."""
    entries: Data = {}
    by_key: dict[Any, Data] = {}
    notes: list[str] = []
    for cluster in (resource for resource in resources if resource.kind is CLUSTER):
        entry = by_key[cluster.key] = _entry(cluster, CLUSTER_INPUTS, ("project", "location"))
        key = entry["name"] if entry["name"] not in entries else f"{entry['name']}-{len(entries)}"
        entries[key] = entry
        inline = zip(cluster.body.get("nodePools") or (), dig(cluster.live, ("nodePools",)) or (), strict=False)
        for inputs, live in inline:
            _add_pool(entry, _entry(Resource(cluster.key, inputs, cluster.origin, live=live), POOL_INPUTS, ()))
    for pool in (resource for resource in resources if resource.kind is POOL):
        if pool.owner in by_key:
            _add_pool(by_key[pool.owner], _entry(pool, POOL_INPUTS, ()))
        else:
            notes.append(f"{pool.origin.name} is left out, since its cluster is not in this state.")
    for key, entry in entries.items():
        if entry["name"] == key:
            del entry["name"]
    for path, value in list(leaves(entries)):
        if isinstance(value, Unknown) or value in secrets:
            dig(entries, path[:-1])[path[-1]] = "[secret]"
            notes.append(
                f"Set the secret with: pulumi config set --secret --path 'clusterguard:gkeClusters.{render(path)}'"
            )
    return entries, notes


def _add_pool(cluster: Data, pool: Data) -> None:
    for inherited in ("cluster", "project", "location", "namePrefix"):
        pool.pop(inherited, None)
    cluster.setdefault("nodePools", {})[pool.pop("name")] = pool


def _entry(resource: Resource, shape: Shape, placed_by: tuple[str, ...]) -> Data:
    """What the program wrote. A state's outputs hold what the server filled in, and only say where the resource is."""
    inputs = as_inputs(resource.body, shape)
    for path in resource.defaulted:
        inputs = overlaid(inputs, None, path)
    for labels in filter(None, (inputs.get("resourceLabels"), dig(inputs, ("nodeConfig", "resourceLabels")))):
        for key in [key for key in labels if key.startswith(_GOOGLES_LABELS)] if isinstance(labels, dict) else ():
            del labels[key]
    # Automation moves these, so a copy of today's value would fight it tomorrow.
    if "autoscaling" in inputs:
        inputs.pop("nodeCount", None)
    if dig(resource.live, ("management", "autoUpgrade")):
        inputs.pop("version", None)
    inputs.pop("initialNodeCount", None)
    ignored = [render(path) for path in resource.ignored if path != ("initialNodeCount",)]
    if inputs.pop("removeDefaultNodePool", None) and inputs.pop("nodeConfig", None) and "nodeConfig" not in ignored:
        ignored.append("nodeConfig")  # It described the pool that was removed.
    place = {name: dig(resource.live, (name,)) or resource.body.get(name) for name in ("name", *placed_by)}
    options = {"options": {"ignoreChanges": ignored}} if ignored else {}
    return {"adopt": True} | place | {name: value for name, value in inputs.items() if name not in place} | options
