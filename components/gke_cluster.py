"""A GKE cluster, with its network, node account and pools."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Unpack

import pulumi
import pulumi_gcp as gcp
lazy import pulumi_kubernetes as kubernetes

from clusterguard.components._base import GuardedComponent, Plan
from clusterguard.components._gke_inputs import ClusterInputs
from clusterguard.components._google import arguments
from clusterguard.components._network import Vpc, ips_of
from clusterguard.components.gke_network import RangeArgs, shared_vpc
from clusterguard.components.node_pool import LifecycleArgs, NodePool, NodePoolArgs, OurCluster, stand_for_cluster
from clusterguard.core.paths import dig
from clusterguard.deploy.cloud import explicit_provider
from clusterguard.platforms.gke import GKE
from clusterguard.platforms.gke.facts import NodeAccount
from clusterguard.platforms.gke.kinds import ACCOUNT, CLUSTER, GRANT, NETWORK, POOL
from clusterguard.platforms.gke.kubeconfig import Access, kubeconfig
from clusterguard.platforms.gke.names import ClusterId


class GkeClusterArgs(ClusterInputs, LifecycleArgs, RangeArgs, total=False):
    """Every input of `gcp.container.Cluster`, of which only `location` is required, and these of ours."""

    subnet: str
    """A subnet of a GkeNetwork that is already constructed, as "NETWORK/SUBNET", so that none is made."""
    nat_addresses: int
    """How many fixed egress addresses its own network gets."""
    node_cidr: pulumi.Input[str]
    """The range of its own subnet. The default is 10.0.0.0/20, and it can only be widened later."""
    node_pools: Mapping[str, NodePoolArgs]
    """The pools, by key. Each becomes a NodePool component of its own."""
    node_service_account: pulumi.Input[str]
    """The email of an existing node account, so that none is made."""
    registry_projects: Sequence[pulumi.Input[str]]
    """Other projects whose images the nodes may pull."""


class GkeCluster(GuardedComponent):
    """A Standard or Autopilot cluster with safe defaults. It makes its network and node account unless given them."""

    TYPE = "clusterguard:index:GkeCluster"

    resource: gcp.container.Cluster
    id: pulumi.Output[str]
    name: pulumi.Output[str]
    location: pulumi.Output[str]
    network: pulumi.Output[str | None]
    """Its VPC, as a firewall rule takes it."""
    nat_addresses: pulumi.Output[list[str]]
    """The fixed addresses that its traffic to the internet comes from."""
    kubeconfig: pulumi.Output[str]
    """A secret. It signs in through gke-gcloud-auth-plugin, and resolves once the pools exist."""
    node_service_account: pulumi.Output[str | None]
    workload_pool: pulumi.Output[str | None]
    node_pools: dict[str, NodePool]

    def __init__(
        self, resource_name: str, opts: pulumi.ResourceOptions | None = None, **args: Unpack[GkeClusterArgs]
    ) -> None:
        project = getattr(explicit_provider(opts, "gcp"), "project", None)
        plan = Plan(GKE, resource_name, {"project": project, **args}, opts)
        super().__init__(self.TYPE, resource_name, None, plan.component_options())
        self._resource_name = resource_name

        admitted, node_account = plan.one(CLUSTER), self._node_account(plan)
        parts = list(node_account)
        links: dict[str, Any] = {}
        addresses: list[gcp.compute.Address] = []
        needs = admitted.links.needs
        vpc = Vpc(plan, self) if plan.all(NETWORK) else shared_vpc(plan.guard, needs.get("network"))
        if vpc:
            key = needs["subnetwork"].detail
            subnet, region = vpc.subnets[key], vpc.regions[key]
            links = {"network": vpc.network.self_link, "subnetwork": subnet.self_link}
            parts += [vpc.network, subnet, vpc.nats[region]]  # Private nodes pull their first images through the NAT.
            addresses = vpc.addresses.get(region, [])

        cluster = self.resource = gcp.container.Cluster(**arguments(plan, admitted, self, parts, **links))
        self.network, self.nat_addresses = cluster.network, ips_of(addresses)
        self.id, self.name, self.location = cluster.id, cluster.name, cluster.location
        stand_for_cluster(OurCluster(admitted, node_account), self, self.id, self.name)

        self.node_pools = {}
        for pool in plan.all(POOL):
            if pool.entry:  # It was admitted with this cluster, so its arguments are not needed again.
                child = pulumi.ResourceOptions(parent=self)
                self.node_pools[pool.entry.member] = NodePool(pool.entry.component_name, child, cluster=self)

        account = admitted.fact(NodeAccount)
        self.node_service_account = pulumi.Output.from_input(plan.as_input(account.email if account else None))
        self.workload_pool = cluster.workload_identity_config.apply(lambda config: dig(config, ("workload_pool",)))
        self.kubeconfig = self._kubeconfig()
        self.outputs = {
            "id": self.id,
            "name": self.name,
            "location": self.location,
            "kubeconfig": self.kubeconfig,
            "nodeServiceAccount": self.node_service_account,
            "workloadPool": self.workload_pool,
        }
        if addresses:
            self.outputs["natAddresses"] = self.nat_addresses
        self.register_outputs(self.outputs)

    @cached_property
    def provider(self) -> kubernetes.Provider:
        """For Kubernetes resources in this cluster. It is made on first use, and they wait for the pools."""
        return kubernetes.Provider(
            self._resource_name,
            kubeconfig=self.kubeconfig,
            # Without this, a new endpoint or CA in the kubeconfig would replace all that was deployed with it.
            cluster_identifier=self.id,
            opts=pulumi.ResourceOptions(parent=self),
        )

    def _node_account(self, plan: Plan) -> list[pulumi.Resource]:
        """The account, unless the cluster was given one, and its role grants."""
        made: list[pulumi.Resource] = []
        links: dict[str, Any] = {}
        if plan.all(ACCOUNT):
            account = gcp.serviceaccount.Account(**arguments(plan, plan.one(ACCOUNT), self))
            made, links = [account], {"member": account.member}
        return made + [gcp.projects.IAMMember(**arguments(plan, grant, self, **links)) for grant in plan.all(GRANT)]

    def _kubeconfig(self) -> pulumi.Output[str]:
        cluster = self.resource
        # It waits for the pools by their URNs, which a preview knows: an unknown kubeconfig replaces what uses it.
        known = pulumi.Output.all(
            id=cluster.id,
            endpoint=cluster.endpoint,
            endpoints=cluster.control_plane_endpoints_config,
            auth=cluster.master_auth,
            pools=[pool.resource.urn for pool in self.node_pools.values()],
        )
        return pulumi.Output.secret(known.apply(_kubeconfig_text))


def _kubeconfig_text(cluster: Mapping[str, Any]) -> str:
    dns, auth = dig(cluster, ("endpoints", "dns_endpoint_config")) or {}, cluster["auth"] or {}
    has_dns_endpoint = dns.get("allow_external_traffic") and dns.get("endpoint")
    access = Access(
        endpoint=dns["endpoint"] if has_dns_endpoint else cluster["endpoint"],
        ca_certificate=auth.get("cluster_ca_certificate"),
        client_certificate=auth.get("client_certificate"),
        client_key=auth.get("client_key"),
    )
    try:
        return kubeconfig("_".join(["gke", *(ClusterId.parse(cluster["id"]) or ())]), access)
    except ValueError as error:
        raise pulumi.RunError(f"There is no kubeconfig for {cluster['id']}: {error}. Run `pulumi refresh`.") from None
