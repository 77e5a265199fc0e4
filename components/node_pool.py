"""A GKE node pool."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypedDict, Unpack

import pulumi

from clusterguard.components._gke_inputs import PoolInputs
from clusterguard.components._google import GoogleComponent
from clusterguard.core.resources import Resource
from clusterguard.core.shapes import REQUIRED
from clusterguard.core.values import Data
from clusterguard.deploy.guard import Guard
from clusterguard.platforms.gke import GKE
from clusterguard.platforms.gke.expand import expand_pool
from clusterguard.platforms.gke.kinds import CLUSTER, POOL_ENTRY

if TYPE_CHECKING:
    from clusterguard.components.gke_cluster import GkeCluster


class Options(TypedDict, total=False):
    custom_timeouts: dict[str, str]
    ignore_changes: Sequence[str]
    retain_on_delete: bool


class Lifecycle(TypedDict, total=False):
    adopt: bool
    renamed_from: str
    options: Options


class NodePoolArgs(PoolInputs, Lifecycle, total=False):
    """The inputs of `gcp.container.NodePool`, bar `cluster`, and ours."""


class NodePool(GoogleComponent):
    """A pool with safe defaults. With no `name`, an approved replacement comes up before the old pool goes."""

    type_name = GKE.member_component

    def __init__(
        self,
        resource_name: str,
        opts: pulumi.ResourceOptions | None = None,
        *,
        cluster: GkeCluster | pulumi.Input[str],
        **args: Unpack[NodePoolArgs],
    ) -> None:
        """`cluster` is a GkeCluster, whose node account and ranges then apply, or the id of any other cluster."""
        ours = (each for each in Guard.current().components if isinstance(each, GoogleComponent))
        # A GkeCluster's own `id` or `name` stands for it, so that its protection covers this pool too.
        meant = (each for each in ours if any(cluster is handle for handle in (each, each.id, each.name)))
        siblings = next((each._resources for each in meant), [])
        owner = next((resource for resource in siblings if resource.kind is CLUSTER), None)
        alone = replace(
            GKE,
            key=GKE.members,
            shape=POOL_ENTRY if owner else POOL_ENTRY | {"cluster": str, REQUIRED: ["cluster"]},
            expand=lambda entry: [expand_pool(entry, owner)],
            members="",
            defaults={"nodePool": ()},
            settings={},
        )
        self._admit(resource_name, {**args} if owner else {**args, "cluster": cluster}, opts, alone, siblings)
        siblings += self._resources

    def _build(self, resources: list[Resource]) -> Data:
        self.resource = self._google(resources[0])
        self.id, self.name = self.resource.id, self.resource.name
        return {"id": self.id, "name": self.name}
