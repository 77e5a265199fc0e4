"""A GKE cluster, with its network, node account and pools."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import pulumi

from clusterguard.components._component import explicit_provider
from clusterguard.components._gke_inputs import ClusterInputs
from clusterguard.components._google import GoogleComponent
from clusterguard.components.node_pool import Lifecycle, NodePool, NodePoolArgs
from clusterguard.core.paths import dig
from clusterguard.core.resources import Resource
from clusterguard.core.values import Data
from clusterguard.platforms.gke import GKE
from clusterguard.platforms.gke.kinds import CLUSTER, POOL
from clusterguard.platforms.gke.kubeconfig import Access, kubeconfig


class GkeClusterArgs(ClusterInputs, Lifecycle, total=False):
    """The inputs of `gcp.container.Cluster`, and ours."""

    flow_logs: bool
    node_cidr: pulumi.Input[str]
    node_pools: Mapping[str, NodePoolArgs]
    node_service_account: pulumi.Input[str]
    registry_projects: Sequence[pulumi.Input[str]]


class GkeCluster(GoogleComponent):
    """A Standard or Autopilot cluster with safe defaults. It makes its network and node account unless given them."""

    type_name = GKE.component

    location: pulumi.Output[str]
    kubeconfig: pulumi.Output[str]
    node_service_account: pulumi.Output[str | None]
    workload_pool: pulumi.Output[str | None]
    node_pools: dict[str, NodePool]

    def __init__(
        self, resource_name: str, opts: pulumi.ResourceOptions | None = None, **args: Unpack[GkeClusterArgs]
    ) -> None:
        project = getattr(explicit_provider(opts, "gcp"), "project", None)
        self._admit(resource_name, {"project": project, **args}, opts)

    def _build(self, resources: list[Resource]) -> Data:
        self.node_pools = {}
        for resource in resources:
            if resource.kind is POOL:
                _, owner, _, key = map(str, resource.key.entry)
                self.node_pools[key] = NodePool.admitted(
                    f"{owner}/{key}", [resource], pulumi.ResourceOptions(parent=self)
                )
            else:
                self._google(resource)
        main = next(resource for resource in resources if resource.kind is CLUSTER)
        cluster: Any = self._guard.registered[main.key]
        self.resource, self.id, self.name, self.location = cluster, cluster.id, cluster.name, cluster.location
        self.node_service_account = pulumi.Output.from_input(self._marked(main.settings["nodeServiceAccount"]))
        self.workload_pool = cluster.workload_identity_config.apply(lambda config: config and config.workload_pool)
        # It waits for the pools by their URNs, which a preview knows: an unknown kubeconfig replaces what uses it.
        pools = [pool.resource.urn for pool in self.node_pools.values()]
        parts = (cluster.id, cluster.endpoint, cluster.control_plane_endpoints_config, cluster.master_auth)
        self.kubeconfig = pulumi.Output.secret(
            pulumi.Output.all(*parts, *pools).apply(lambda known: _kubeconfig(*known[:4]))
        )
        outputs = {"id": self.id, "name": self.name, "location": self.location, "kubeconfig": self.kubeconfig}
        return outputs | {"nodeServiceAccount": self.node_service_account, "workloadPool": self.workload_pool}


def _kubeconfig(cluster_id: str, endpoint: str, endpoints: Any, auth: Any) -> str:
    dns = dig(endpoints, ("dns_endpoint_config",)) or {}
    certificates = (dig(auth, (name,)) for name in ("cluster_ca_certificate", "client_certificate", "client_key"))
    access = Access((dns.get("allow_external_traffic") and dns.get("endpoint")) or endpoint, *certificates)
    try:
        return kubeconfig("_".join(["gke", *cluster_id.split("/")[1::2]]), access)
    except ValueError as error:
        raise pulumi.RunError(f"There is no kubeconfig for {cluster_id}: {error}. Run `pulumi refresh`.") from None
