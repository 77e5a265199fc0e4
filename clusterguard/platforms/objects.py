"""What the platforms whose resources are Kubernetes objects share."""

from collections.abc import Iterator
from typing import Any

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.paths import Path
from clusterguard.core.platform import Entry
from clusterguard.core.resources import Key, Kind, Resource
from clusterguard.core.rules import CHECKS, IMMUTABILITY, declare
from clusterguard.core.shapes import OTHERS, Shape, loose

METADATA = {"name": str, "namespace": str, "labels": {OTHERS: str}}

_MOVED = declare(
    "object-moved",
    IMMUTABILITY,
    "An object's name, namespace and cluster are its identity. Changing one deletes it and creates another.",
    "Undo the edit, or approve the replacement.",
)


def object_kind(api_version: str, name: str, shape: Shape, noun: str = "", **details: Any) -> Kind:
    """A kind of manifest. Fields that `shape` does not name pass through."""
    shape = loose({"metadata": METADATA} | shape)
    kind = Kind(
        type=f"kubernetes:{api_version}:{name}", noun=noun or name, shape=shape, from_provider=("context",), **details
    )
    if not kind.is_context:
        CHECKS[kind].append((_MOVED, _moved))
    return kind


def from_entry(kind: Kind, entry: Entry, *, spec_at: Path = ("spec",), **metadata: Any) -> Resource:
    """The object that a config entry stands for. `context`, if the entry has one, rides along in the body."""
    _, api_version, name = kind.type.split(":")
    metadata = {"name": entry.name} | {key: value for key, value in metadata.items() if value is not None}
    body = {"apiVersion": api_version, "kind": name, "metadata": metadata}
    body["spec"] = entry.value.get("spec", {}) if spec_at else entry.value
    if spec_at and "context" in entry.value:
        body["context"] = entry.value["context"]
    aliases = {("metadata", "name"): entry.path, ("metadata",): entry.path, ("spec",): entry.path + spec_at}
    origin = entry.origin(aliases=aliases)
    protected = kind.is_cluster and entry.value.get("deletionProtection") is not False
    return Resource(Key(kind, entry.path), body, origin, entry.name, protected=protected)


def _moved(root: Field, context: Context) -> Iterator[Problem]:
    for field in (root["metadata.name"], root["metadata.namespace"], root["context"]):
        ignored = field.path[-1] == "namespace" and root.resource.kind.scope
        if field.raw and field.was and not ignored and field.changed:
            yield Problem(field, f"{field.change}.", replaces=True)
