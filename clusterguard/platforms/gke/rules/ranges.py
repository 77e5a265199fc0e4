"""The address ranges of nodes, pods, services and the control plane."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.findings import WARNING
from clusterguard.core.paths import FieldPath, dig
from clusterguard.core.resources import Key
from clusterguard.core.syntax import Network, cidr, overlap, overlapping
from clusterguard.core.values import show
from clusterguard.platforms.gke.kinds import CLUSTER, POOL, SUBNET
from clusterguard.platforms.gke.rules.declare import gke_rule, pools_of
from clusterguard.platforms.gke.secondary import RANGES, ranges_in

DOCS = "https://cloud.google.com/kubernetes-engine/docs/concepts/alias-ips"
PODS, SERVICES = "ipAllocationPolicy.clusterIpv4CidrBlock", "ipAllocationPolicy.servicesIpv4CidrBlock"
CONTROL_PLANE = "privateClusterConfig.masterIpv4CidrBlock"

_BARE_SIZE = re.compile(r"/([12]?[0-9]|3[0-2])")


class Range(NamedTuple):
    field: Field
    noun: str
    widest: int = 0
    narrowest: int = 32
    takes_bare_size: bool = True


def prefix_length(field: Field) -> int | None:
    """The size of an IPv4 range, written whole or as a bare size such as /14."""
    if _BARE_SIZE.fullmatch(field.text):
        return int(field.text[1:])
    network = cidr(field.text)
    return network.prefixlen if network and network.version == 4 else None


def subnet_of(cluster: Field, context: Context) -> Field | None:
    needed = cluster.resource.links.needs.get("subnetwork")
    return context.roots.get(needed) if needed else None


def secondary_ranges(subnet: Field) -> dict[str, Field]:
    return {item["rangeName"].text: item["ipCidrRange"] for item in subnet[RANGES].items()}


def _ranges(root: Field, context: Context) -> list[Range]:
    """A subnet of ours answers for its own ranges. Another program's is judged with its cluster."""
    ranges = _of_subnet(root) if root.resource.kind is SUBNET else _of_cluster(root, context)
    return [each for each in ranges if each.field.raw not in (None, "")]


def _node_range(subnet: Field) -> Range:
    return Range(subnet["ipCidrRange"], "node", 9, 29, takes_bare_size=False)


def _of_subnet(subnet: Field) -> list[Range]:
    if not subnet.resource.entry:
        return []
    items = subnet[RANGES].items() if isinstance(subnet[RANGES].raw, list) else []
    further = [Range(item["ipCidrRange"], "secondary", 4, 29, takes_bare_size=False) for item in items]
    return [_node_range(subnet), *further]


def _of_cluster(cluster: Field, context: Context) -> list[Range]:
    subnet = subnet_of(cluster, context)
    ranges = [_node_range(subnet)] if subnet and not subnet.resource.entry else []
    ranges += [Range(cluster["clusterIpv4Cidr"], "pod"), Range(cluster[PODS], "pod")]
    ranges += [Range(cluster[SERVICES], "service", 16, 27)]
    ranges += [Range(cluster[CONTROL_PLANE], "control plane", 28, 28, takes_bare_size=False)]
    for pool in pools_of(cluster, context):
        if pool["networkConfig.createPodRange"].raw:
            ranges.append(Range(pool["networkConfig.podIpv4CidrBlock"], "pool's pod"))
    return ranges


def _placed(root: Field, context: Context) -> list[tuple[Range, Network]]:
    known = (each for each in context.once(_ranges, root) if isinstance(each.field.raw, str))
    return [(each, network) for each in known if (network := cidr(each.field.text))]


def _not_a_range(field: Field, what: str, wanted: str) -> Problem:
    network = cidr(field.text, host_bits=True)
    if not network or cidr(field.text):
        return field.problem(f"{what} is not {wanted}.")
    address = field.text.partition("/")[0]
    return field.problem(
        f"{what} has host bits: {address} is an address within {network}, not its start.",
        f"Write {network}, or another range that starts at a multiple of its size.",
    )


@gke_rule("gke-range-invalid", (CLUSTER, SUBNET), source=DOCS)
def range_invalid(root: Field, context: Context) -> Iterator[Problem]:
    """A subnet is /9 to /29, a service range that GKE creates /16 to /27, and the control plane's range /28.

    Write an IPv4 range, such as 10.10.0.0/22. Pod and service ranges that GKE creates may be a bare size, such as /14.
    """
    for field, noun, widest, narrowest, takes_bare_size in context.once(_ranges, root):
        if field.unknown:
            yield field.unknown
        elif (size := prefix_length(field)) is None or (field.text.startswith("/") and not takes_bare_size):
            yield _not_a_range(field, f"The {noun} range {show(field.raw)}", "an IPv4 range")
        elif not widest <= size <= narrowest:
            sizes = f"/{widest}" if widest == narrowest else f"/{widest} to /{narrowest}"
            yield field.problem(f"The {noun} range must be {sizes}, not /{size}.")


class _Claim(NamedTuple):
    """A range that something has on a network."""

    holder: Field
    noun: str
    field: Field | None
    """Where it is written, unless GKE chose it."""
    order: int


_Held = tuple[Network, _Claim]


@gke_rule("gke-ranges-overlap", (CLUSTER, SUBNET), source=DOCS)
def ranges_overlap(root: Field, context: Context) -> Iterator[Problem]:
    """The ranges of a network's subnets, and its clusters' pod, service and control plane ranges, must be disjoint.

    Move one of the two ranges. A subnet made for the cluster is 10.0.0.0/20 unless `nodeCidr` says otherwise.
    """
    yield from context.once(_overlaps).get(root.resource.key, ())


def _network_of(root: Field) -> object:
    """What stands for the network of a cluster or subnet. Where that is not known, it is taken to be alone there."""
    if needed := root.resource.links.needs.get("network"):
        return needed
    link = root.raw.get("network")
    if not isinstance(link, str):
        return root.resource.key
    return link.partition("projects/")[2] or f"{root.raw.get('project')}/global/networks/{link}"


def _claims_by_network(context: Context) -> dict[object, list[_Held]]:
    claims: dict[object, list[_Held]] = defaultdict(list)
    seen = set()
    for root in (*context.all(SUBNET), *context.all(CLUSTER)):
        on_network = claims[_network_of(root)]
        for each, block in context.once(_placed, root):
            place = (each.field.resource.key, each.field.path)
            if place not in seen:  # Several clusters may be on another program's subnet.
                seen.add(place)
                on_network.append((block, _Claim(root, each.noun, each.field, len(on_network))))
        if root.resource.kind is CLUSTER:
            on_network += [(block, _Claim(root, "pod", None, -1)) for block in _chosen_by_gke(root, context)]
    return claims


def _chosen_by_gke(cluster: Field, context: Context) -> Iterator[Network]:
    """The pod ranges that a state has for a cluster and its pools, where the config left their place to GKE."""
    deployed = context.deployed(cluster)
    if deployed and not deployed.recorded:
        return  # An old config says nothing of what GKE chose.
    reported_at: dict[Field, FieldPath] = {}
    is_placed = any(cidr(str(cluster[path].raw)) for path in (PODS, "clusterIpv4Cidr"))
    if not (is_placed or cluster["ipAllocationPolicy.clusterSecondaryRangeName"].raw):
        reported_at[cluster] = ("clusterIpv4Cidr",)
    for pool in context.members(cluster, POOL):
        block = pool["networkConfig.podIpv4CidrBlock"]
        if pool["networkConfig.createPodRange"].raw and not cidr(str(block.raw)):
            reported_at[pool] = block.path
    for root, path in reported_at.items():
        old = context.deployed(root)
        is_kept = old and old.entry and root.resource.key not in context.replaced
        if old and is_kept and (chosen := cidr(str(dig(old.outputs, path)))):
            yield chosen


def _overlaps(context: Context) -> dict[Key, list[Problem]]:
    """Two clusters are each told of their overlap. Otherwise only the range that is the likelier mistake is."""
    found = defaultdict(list)
    for claims in _claims_by_network(context).values():
        told = set()
        for pair in overlapping(claims):
            (block, claim), (other, rival) = _culprit_first(*pair)
            if claim.field and claim.order not in told:
                told.add(claim.order)
                message = f"The {claim.noun} range {block} overlaps the {rival.noun} range {other}"
                if rival.holder.resource.origin.name != claim.holder.resource.origin.name:
                    message += f" of {rival.holder.resource.origin.name}, on the same network"
                found[claim.holder.resource.key].append(claim.field.problem(f"{message}."))
    return found


def _culprit_first(one: _Held, other: _Held) -> tuple[_Held, _Held]:
    holders = {one[1].holder, other[1].holder}
    are_two_clusters = len(holders) == 2 and all(holder.resource.kind is CLUSTER for holder in holders)
    return (one, other) if are_two_clusters or _blame(one[1]) > _blame(other[1]) else (other, one)


def _blame(claim: _Claim) -> tuple[bool, int]:
    """A range that is new is blamed before one that is deployed, and then a later one before an earlier one."""
    field = claim.field
    if not field:
        return False, claim.order
    if field.path[0] == RANGES:
        return field.raw not in ranges_in(claim.holder.was).values(), claim.order
    return field.raw != field.was, claim.order


@gke_rule("gke-range-docker-bridge", (CLUSTER, SUBNET), severity=WARNING, source=DOCS)
def range_docker_bridge(root: Field, context: Context) -> Iterator[Problem]:
    """172.17.0.0/16 is Docker's default bridge network, and traffic to it can stay on the node.

    Choose a range outside it.
    """
    for each, network in context.once(_placed, root):
        if overlap(network, cidr("172.17.0.0/16") or network):
            yield each.field.problem(f"The {each.noun} range {network} overlaps 172.17.0.0/16.")


@gke_rule("gke-authorized-network-invalid")
def authorized_network_invalid(cluster: Field, context: Context) -> Iterator[Problem]:
    """The provider takes only whole ranges as authorized networks.

    Write a range with no host bits. A single address is a /32.
    """
    for item in cluster["masterAuthorizedNetworksConfig.cidrBlocks"].items():
        if (block := item["cidrBlock"]).unknown:
            yield block.unknown
        elif not cidr(block.text):
            yield _not_a_range(block, show(block.raw), "a range")
