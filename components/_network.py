"""The resources of a network, whether a cluster makes it for itself or several share it."""

from typing import Any

import pulumi
import pulumi_gcp as gcp

from clusterguard.components._base import Plan
from clusterguard.components._google import arguments
from clusterguard.core.resources import Resource
from clusterguard.core.values import map_leaves
from clusterguard.platforms.gke.facts import LiveRanges
from clusterguard.platforms.gke.kinds import ADDRESS, NAT, NETWORK, ROUTER, SUBNET
from clusterguard.platforms.gke.secondary import RANGES, as_items, ranges_in

_PLACE_OF_A_SUBNET = ("name", "project", "region", "ipCidrRange", "ipv6AccessType")


class Vpc:
    """Constructs the network of a plan. Its subnets are by key, and its NATs and addresses by region."""

    def __init__(self, plan: Plan, parent: pulumi.Resource) -> None:
        self.network = gcp.compute.Network(**arguments(plan, plan.one(NETWORK), parent))
        link = self.network.self_link
        self.subnets = {
            subnet.key.detail: gcp.compute.Subnetwork(
                **_with_ranges(plan, subnet, arguments(plan, subnet, parent, network=link))
            )
            for subnet in plan.all(SUBNET)
        }
        self.regions = {subnet.key.detail: subnet.body["region"] for subnet in plan.all(SUBNET)}
        self.nats: dict[Any, gcp.compute.RouterNat] = {}
        self.addresses: dict[Any, list[gcp.compute.Address]] = {}
        for admitted in plan.all(ADDRESS):
            address = gcp.compute.Address(**arguments(plan, admitted, parent, [self.network]))
            self.addresses.setdefault(admitted.body["region"], []).append(address)
        for admitted_router, nat in zip(plan.all(ROUTER), plan.all(NAT), strict=True):
            region = nat.body["region"]
            router = gcp.compute.Router(**arguments(plan, admitted_router, parent, network=link))
            links: dict[str, Any] = {"router": router.name}
            if region in self.addresses:
                links["nat_ips"] = [address.self_link for address in self.addresses[region]]
            self.nats[region] = gcp.compute.RouterNat(**arguments(plan, nat, parent, **links))


def ips_of(addresses: list[gcp.compute.Address]) -> pulumi.Output[list[str]]:
    return pulumi.Output.all(*(address.address for address in addresses))


def _with_ranges(plan: Plan, subnet: Resource, given: dict[str, Any]) -> dict[str, Any]:
    """The provider would delete the ranges that GKE has added, so ours are sent with them or not at all."""
    old, live = plan.guard.judge.deployed_self(subnet), subnet.fact(LiveRanges)
    if not old or _is_made_anew(plan, subnet, old):
        return given
    if live:
        ranges = as_items(live.of_gke | ranges_in(subnet.body))
        given["secondary_ip_ranges"] = map_leaves(ranges, plan.as_input)
        if not ranges:
            given["send_secondary_ip_range_if_empty"] = True
    elif RANGES in subnet.body:
        given["opts"].ignore_changes = [RANGES]
    return given


def _is_made_anew(plan: Plan, subnet: Resource, old: Resource) -> bool:
    """Then its clusters are too, and GKE's ranges go with them."""
    if not plan.guard.judge.permits.may_replace(old):
        return False
    is_on_another_network = not str(old.body.get("network")).endswith(str(subnet.body["network"]))
    return is_on_another_network or any(subnet.body.get(name) != old.body.get(name) for name in _PLACE_OF_A_SUBNET)
