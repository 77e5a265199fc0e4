"""A GKE node pool."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict, Unpack
from weakref import WeakKeyDictionary

import pulumi
import pulumi_gcp as gcp

from clusterguard.components._base import GuardedComponent, Plan
from clusterguard.components._gke_inputs import PoolInputs
from clusterguard.components._google import arguments
from clusterguard.core.resources import Resource
from clusterguard.platforms.gke import NODE_POOLS
from clusterguard.platforms.gke.kinds import POOL
lazy from clusterguard.components.gke_cluster import GkeCluster


class OurCluster(NamedTuple):
    admitted: Resource
    node_account: Sequence[pulumi.Resource]
    """The account and its role grants. Nodes need them until they are gone, even if the cluster no longer does."""


_CLUSTERS: WeakKeyDictionary[object, OurCluster] = WeakKeyDictionary()


class OptionsArgs(TypedDict, total=False):
    custom_timeouts: dict[str, str]
    """How long `create`, `update` and `delete` may take, such as "45m"."""
    ignore_changes: Sequence[str]
    """The inputs whose edits are never sent, in the provider's spelling, such as "nodeConfig.labels"."""
    retain_on_delete: bool
    """Leaves it in the cloud when it is taken out of the stack."""


class LifecycleArgs(TypedDict, total=False):
    adopt: bool
    """Takes over one that exists. It gets none of our defaults, and what you leave out keeps its live value."""
    renamed_from: str
    """Its former name in the program, so that a new one replaces nothing."""
    options: OptionsArgs
    """Pulumi's options for the cluster or pool itself, where `opts` is for the component."""


class NodePoolArgs(PoolInputs, LifecycleArgs, total=False):
    """Every input of `gcp.container.NodePool` but `cluster`, and ours."""


class NodePool(GuardedComponent):
    """A pool with safe defaults. With no `name`, an approved replacement comes up before the old pool goes."""

    TYPE = "clusterguard:index:NodePool"

    resource: gcp.container.NodePool
    id: pulumi.Output[str]
    name: pulumi.Output[str]

    def __init__(
        self,
        resource_name: str,
        opts: pulumi.ResourceOptions | None = None,
        *,
        cluster: GkeCluster | pulumi.Input[str],
        **args: Unpack[NodePoolArgs],
    ) -> None:
        """
        :param cluster: A GkeCluster, or its `id` or `name`. The pool then gets that cluster's node account. Or the id
            of any other cluster.
        """
        ours = _CLUSTERS.get(cluster) if isinstance(cluster, pulumi.Output | GuardedComponent) else None
        if ours:
            plan = Plan(NODE_POOLS, resource_name, {**args}, opts, ours.admitted)
        else:
            plan = Plan(NODE_POOLS, resource_name, {**args, "cluster": cluster}, opts)
        super().__init__(self.TYPE, resource_name, None, plan.component_options())

        admitted, after = plan.one(POOL), ours.node_account if ours else ()
        link = _link_to_cluster(plan, admitted)
        self.resource = gcp.container.NodePool(**arguments(plan, admitted, self, after, **link))
        self.id, self.name = self.resource.id, self.resource.name
        self.outputs = {"id": self.id, "name": self.name}
        self.register_outputs(self.outputs)


def stand_for_cluster(cluster: OurCluster, *handles: object) -> None:
    """A pool that is given any of these objects belongs to that cluster, even while its id is unknown."""
    _CLUSTERS.update(dict.fromkeys(handles, cluster))


def _link_to_cluster(plan: Plan, pool: Resource) -> dict[str, Any]:
    """Where this program has the pool's cluster, its output stands for the same text, so that the two go together."""
    cluster = plan.guard.transformation.constructed.get(pool.links.owner) if pool.links.owner else None
    text = pool.body["cluster"]
    if not isinstance(cluster, gcp.container.Cluster):
        return {}
    if isinstance(text, str) and "/" not in text:
        return {"cluster": cluster.name}
    is_its_id = not isinstance(text, str) or (text.startswith("projects/") and "/locations/" in text)
    return {"cluster": cluster.id} if is_its_id else {}
