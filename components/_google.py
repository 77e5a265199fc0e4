"""Registers Google resources, and reads the live ones that are being adopted."""

import asyncio
import importlib
import os
import sys
from dataclasses import replace
from functools import cache
from types import ModuleType
from typing import Any

import pulumi
from pulumi.runtime.sync_await import _sync_await

from clusterguard.components._arguments import snake_case
from clusterguard.components._component import Component, explicit_provider
from clusterguard.core.pairing import pair
from clusterguard.core.paths import dig
from clusterguard.core.resources import Kind, Resource
from clusterguard.core.values import Data, unknown_in
from clusterguard.core.version import Version
from clusterguard.platforms.gke import GKE
from clusterguard.platforms.gke.kinds import CLUSTER, CLUSTER_INPUTS, POOL, POOL_INPUTS
from clusterguard.platforms.gke.live import as_inputs
from clusterguard.platforms.gke.names import last_segment


class GoogleComponent(Component):
    platform = GKE

    id: pulumi.Output[str]
    name: pulumi.Output[str]

    @staticmethod
    def look_up(old: Version, new: Version, opts: pulumi.ResourceOptions | None = None) -> None:
        """What is being adopted is judged as an update of what is live."""
        deployed = pair(old.resources, new.resources)
        clusters: dict[tuple[str, ...], Data | None] = {}
        for resource in new.resources:
            if resource.kind not in (CLUSTER, POOL) or not resource.foreign or resource.key in deployed:
                continue
            if unknown_in([resource.body.get(field) for field in ("project", "location", "cluster", "name")]):
                old.resources.append(replace(resource, presumed=True))
                continue
            place = _cluster_of(resource.body)
            if place not in clusters:
                clusters[place] = _live_cluster(place, opts)
            if live := _live_inputs(resource, clusters[place]):
                old.resources.append(replace(resource, body=live, live=live, protected=True))
                resource.import_id = "/".join(place + (resource.body["name"],) * (resource.kind is POOL))

    def _google(self, resource: Resource) -> Any:
        timeouts = dig(resource.written, ("options", "customTimeouts"))
        options = self._options(
            resource,
            # A cluster reports its pools' settings too, and those may be secret.
            secret_outputs=("nodeConfig", "nodePools") if resource.kind is CLUSTER else (),
            ignore_changes=list(map(_property_path, resource.ignored)),
            custom_timeouts=pulumi.CustomTimeouts(**timeouts) if timeouts else None,
            import_=resource.import_id,
        )
        inputs = {snake_case(name): value for name, value in self._inputs(resource).items()}
        self._guard.registered[resource.key] = _sdk_class(resource.kind)(resource.name, options, **inputs)
        return self._guard.registered[resource.key]


@cache
def _sdk_class(kind: Kind) -> Any:
    """The SDK's own class, without running its package's `__init__`, which imports hundreds of others."""
    import pulumi_gcp

    _, module, name = kind.type.split(":")
    service = module.partition("/")[0]
    package = f"pulumi_gcp.{service}"
    if (
        service == "compute" and f"{package}.outputs" not in sys.modules
    ):  # This import is slow, so what is already registered starts the provider meanwhile.
        _sync_await(asyncio.sleep(0.02))
    bare = ModuleType(package)
    bare.__path__ = [os.path.join(pulumi_gcp.__path__[0], service)]
    lazy, sys.modules[package] = sys.modules[package], bare
    try:
        file = snake_case(name.replace("IAM", "Iam")).lstrip("_")
        return getattr(importlib.import_module(f"{package}.{file}"), name)
    finally:
        sys.modules[package] = lazy


def _property_path(path: tuple[str | int, ...]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) or step == "*" else f'["{step}"]' for step in path[1:])
    return f"{path[0]}{''.join(steps)}"


def _cluster_of(body: Data) -> tuple[str, ...]:
    """The project, location and name of a cluster, or of a pool's cluster."""
    cluster = body.get("cluster") or body["name"]
    if cluster.startswith("projects/"):
        return tuple(cluster.split("/")[1::2])
    return body.get("project", ""), body.get("location", ""), last_segment(cluster)


def _live_cluster(place: tuple[str, ...], opts: pulumi.ResourceOptions | None) -> Data | None:
    from pulumi_gcp import _utilities

    arguments = dict(zip(("project", "location", "name"), place, strict=False))
    options = pulumi.InvokeOptions.merge(
        _utilities.get_invoke_opts_defaults(), pulumi.InvokeOptions(provider=explicit_provider(opts, "gcp"))
    )
    try:
        # The SDK's own function renames every key to Python's spelling, labels aside. This keeps the provider's.
        return pulumi.runtime.invoke("gcp:container/getCluster:getCluster", arguments, options).value  # type: ignore[no-any-return]
    except Exception as error:
        if f"clusters/{place[-1]} not found" in str(error):
            return None
        raise pulumi.RunError(
            f"The cluster {place[-1]} cannot be read, so nothing was adopted or touched: {error}"
        ) from None


def _live_inputs(resource: Resource, cluster: Data | None) -> Data | None:
    if cluster and resource.kind is CLUSTER:
        return as_inputs(cluster, CLUSTER_INPUTS)  # type: ignore[no-any-return]
    for pool in (cluster or {}).get("nodePools") or ():
        if pool["name"] == resource.body["name"]:
            place = {
                field: resource.body[field] for field in ("project", "location", "cluster") if field in resource.body
            }
            return as_inputs(pool, POOL_INPUTS) | place  # type: ignore[no-any-return]
    return None
