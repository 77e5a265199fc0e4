"""A network that several GKE clusters share."""

from collections.abc import Mapping
from typing import Required, TypedDict, Unpack
from weakref import WeakKeyDictionary

import pulumi
import pulumi_gcp as gcp

from clusterguard.components._base import GuardedComponent, Plan
from clusterguard.components._network import Vpc, ips_of
from clusterguard.core.resources import Key
from clusterguard.deploy.cloud import explicit_provider
from clusterguard.deploy.guard import Guard
from clusterguard.platforms.gke import GKE_NETWORKS
from clusterguard.platforms.gke.kinds import NETWORK

_VPCS: WeakKeyDictionary[Guard, dict[Key, Vpc]] = WeakKeyDictionary()


class RangeArgs(TypedDict, total=False):
    flow_logs: bool
    """Turns on the subnet's flow logs."""
    ipv6_access_type: str
    """For a dual-stack subnet: INTERNAL, which is the default, or EXTERNAL."""
    secondary_ranges: Mapping[str, pulumi.Input[str]]
    """The subnet's ranges for pods and services, by name."""


class SubnetArgs(RangeArgs, total=False):
    region: Required[pulumi.Input[str]]
    ip_cidr_range: Required[pulumi.Input[str]]
    """The range of its nodes. It can only be widened later."""
    name: pulumi.Input[str]
    """Its name in the cloud. The default is NETWORK-KEY."""
    renamed_from: str
    """Its former key, so that a new one replaces nothing."""
    stack_type: str
    """IPV4_IPV6 for a subnet that is to hold a dual-stack cluster."""


class NetworkOptionsArgs(TypedDict, total=False):
    retain_on_delete: bool
    """Leaves all of it in the cloud when it is taken out of the stack."""


class GkeNetworkArgs(TypedDict, total=False):
    name: pulumi.Input[str]
    project: pulumi.Input[str]
    subnets: Mapping[str, SubnetArgs]
    nat_addresses: int
    """How many fixed egress addresses each region that has a subnet gets."""
    renamed_from: str
    """Its former name in the program, so that a new one replaces nothing."""
    options: NetworkOptionsArgs


class GkeNetwork(GuardedComponent):
    """A VPC with its subnets, and a NAT in each of their regions. A GkeCluster joins it with `subnet="NAME/KEY"`."""

    TYPE = "clusterguard:index:GkeNetwork"

    resource: gcp.compute.Network
    id: pulumi.Output[str]
    subnets: dict[str, gcp.compute.Subnetwork]
    nat_addresses: pulumi.Output[list[str]]
    """The fixed egress addresses of every region."""

    def __init__(
        self, resource_name: str, opts: pulumi.ResourceOptions | None = None, **args: Unpack[GkeNetworkArgs]
    ) -> None:
        project = getattr(explicit_provider(opts, "gcp"), "project", None)
        plan = Plan(GKE_NETWORKS, resource_name, {"project": project, **args}, opts)
        super().__init__(self.TYPE, resource_name, None, plan.component_options())

        vpc = Vpc(plan, self)
        _VPCS.setdefault(plan.guard, {})[plan.one(NETWORK).key] = vpc
        self.resource, self.id, self.subnets = vpc.network, vpc.network.id, vpc.subnets
        self.nat_addresses = ips_of([address for of_region in vpc.addresses.values() for address in of_region])
        self.outputs = {"id": self.id, "natAddresses": self.nat_addresses}
        self.register_outputs(self.outputs)


def shared_vpc(guard: Guard, network: Key | None) -> Vpc | None:
    """What this program has constructed for that network."""
    return _VPCS.get(guard, {}).get(network) if network else None
