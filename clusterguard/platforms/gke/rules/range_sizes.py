"""Whether the pools fit the node and pod ranges: as they start, at their largest, and during an upgrade."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem, Unreadable
from clusterguard.core.resources import Key
from clusterguard.platforms.gke.defaults import zone_count
from clusterguard.platforms.gke.kinds import CLUSTER
from clusterguard.platforms.gke.rules.declare import gke_rule, keeps_first_pool, pools_of
from clusterguard.platforms.gke.rules.ranges import (
    CONTROL_PLANE,
    DOCS,
    PODS,
    prefix_length,
    secondary_ranges,
    subnet_of,
)

_DEFAULT_POD_PREFIX = 14
_KEPT_BY_GOOGLE = 4
"""The addresses of a subnet that no node can have."""

_WIDEN = "Widen the range, or lower the pools' sizes. Counts are per zone."
_WIDEN_PODS = "Widen the range, or lower the pools' sizes or `maxPodsPerNode`. Counts are per zone."
_NEW_POOL = (
    "A deployed pod range cannot be widened. Keep these pools small enough for it, and put further nodes in a new pool "
    "with a range of its own: `networkConfig: {createPodRange: true, podIpv4CidrBlock: /16}`."
)


class Demand(NamedTuple):
    start: int
    """The nodes that GKE must make before the pool counts as running."""
    most: int
    surge: int
    """The extra nodes that an upgrade adds."""
    block: int
    """The addresses that each node takes."""


class Draw(NamedTuple):
    """What one cluster takes from one range."""

    field: Field
    noun: str
    size: int
    demands: list[Demand]
    first: Demand | None = None
    """Its temporary first pool, which is gone before the others come."""
    endpoints: int = 0
    """The addresses that its control plane takes."""


@gke_rule("gke-range-too-small", source=DOCS)
def range_too_small(cluster: Field, context: Context) -> Iterator[Problem]:
    """Each node takes one address of the subnet, and a pod block of twice its maximum pods, rounded up. Pools that
    cannot start are refused. Where only scaling or an upgrade would fail with IP_SPACE_EXHAUSTED, this warns.

    Widen a node range. A deployed pod range cannot change, so give a new pool a range of its own.
    """
    for draw in context.once(_draws, cluster):
        together = context.once(_draws_by_range)[_place(draw)]
        if draw is together[0]:  # Clusters that share a range get one finding.
            yield from _fit(together, _remedy(draw, context))


def _place(draw: Draw) -> tuple[Key, object]:
    return draw.field.resource.key, draw.field.path


def _draws_by_range(context: Context) -> dict[tuple[Key, object], list[Draw]]:
    by_range = defaultdict(list)
    for cluster in context.all(CLUSTER):
        try:
            draws = context.once(_draws, cluster)
        except Unreadable:
            continue  # The cluster's own turn reports that.
        for draw in draws:
            by_range[_place(draw)].append(draw)
    return by_range


def _fit(draws: list[Draw], remedy: str) -> Iterator[Problem]:
    """Pools are upgraded one at a time."""
    field, noun = draws[0].field, draws[0].noun
    size = draws[0].size - sum(draw.endpoints for draw in draws)
    demands = [demand for draw in draws for demand in draw.demands]
    at_start, at_most = (
        sum(each.start * each.block for each in demands),
        sum(each.most * each.block for each in demands),
    )
    nodes, has = sum(each.most for each in demands), f"The {noun} range has {size} addresses"
    first = next((draw.first for draw in draws if draw.first and draw.first.start * draw.first.block > size), None)
    if at_start > size:
        message = f"{has}, but the pools start with {sum(each.start for each in demands)} nodes, needing {at_start}."
        yield field.problem(message, remedy)._replace(extent=at_start - size)
    elif first:
        fewer = " Or lower the cluster's `defaultMaxPodsPerNode`." if first.block > 1 else ""
        yield field.problem(f"{has}, too few for the cluster's first {first.start} nodes.", f"Widen the range.{fewer}")
    elif at_most > size:
        message = f"{has}, so scaling stops short of the pools' {nodes} nodes, which need {at_most}."
        yield field.warning(message, remedy)._replace(extent=_tightness(at_most, size))
    elif at_most + max((each.surge * each.block for each in demands), default=0) > size:
        message = f"The {noun} range fits the pools' {nodes} nodes, but not the ones that an upgrade adds."
        yield field.warning(message, remedy)._replace(extent=_tightness(at_most, size))


def _tightness(needed: int, size: int) -> float:
    """A warning's extent. It rises with the need and stays below zero, so that a refusal is always the worse fault."""
    return -size / needed


def _remedy(draw: Draw, context: Context) -> str:
    if draw.noun == "node":
        return _WIDEN
    field = draw.field
    is_deployed = context.deployed(field) is not None and field.resource.key not in context.replaced
    is_being_added = field.raw is not None and field.was is None
    return _NEW_POOL if is_deployed and not is_being_added else _WIDEN_PODS


def _draws(cluster: Field, context: Context) -> list[Draw]:
    policy, subnet = cluster["ipAllocationPolicy"], subnet_of(cluster, context)
    if policy["autoIpamConfig.enabled"].flag or policy["additionalIpRangesConfigs"].items():
        return []  # GKE draws on further subnets, of sizes that we do not know.
    pools = [(pool, _demand(pool, cluster)) for pool in pools_of(cluster, context)]
    first = _first_pool(cluster)
    return [
        *_on_ranges_of_pools(subnet, pools, cluster),
        *_on_pods(cluster, subnet, pools, first),
        *_on_nodes(cluster, subnet, pools, first),
    ]


def _block(max_pods: int, *overprovisioning: Field) -> int:
    """The first of the settings that is written decides whether a node's block is doubled."""
    is_exact = next((setting["disabled"].flag for setting in overprovisioning if setting.present), False)
    exact = 1 << (min(max(max_pods, 8), 512) - 1).bit_length()
    return exact if is_exact else 2 * exact


def _demand(pool: Field, cluster: Field) -> Demand:
    zones, scaling, upgrade = zone_count(pool.raw, cluster.raw), pool["autoscaling"], pool["upgradeSettings"]
    asked = pool["nodeCount"].number if pool["nodeCount"].present else pool["initialNodeCount"].number
    start = max(asked * zones, scaling["minNodeCount"].number * zones, scaling["totalMinNodeCount"].number, 0)
    most = max(scaling["totalMaxNodeCount"].number or scaling["maxNodeCount"].number * zones, start)
    surge = upgrade["maxSurge"].number if upgrade["maxSurge"].present else 1
    max_pods = pool["maxPodsPerNode"].number or cluster["defaultMaxPodsPerNode"].number or 110
    block = _block(max_pods, pool["networkConfig.podCidrOverprovisionConfig"], _overprovisioning(cluster))
    return Demand(start, most, most if upgrade["strategy"].text == "BLUE_GREEN" else min(surge, most), block)


def _overprovisioning(cluster: Field) -> Field:
    return cluster["ipAllocationPolicy.podCidrOverprovisionConfig"]


def _first_pool(cluster: Field) -> Demand:
    max_pods = 32 if cluster["enableAutopilot"].flag else cluster["defaultMaxPodsPerNode"].number or 110
    nodes = max(cluster["initialNodeCount"].number, 1) * zone_count(None, cluster.raw)
    return Demand(nodes, nodes, 0, _block(max_pods, _overprovisioning(cluster)))


def _addresses(prefix: int) -> int:
    return 1 << (32 - prefix)


def _with_kept_first_pool(cluster: Field, demands: list[Demand], first: Demand) -> list[Demand]:
    return [*demands, first] if keeps_first_pool(cluster) else demands


def _on_ranges_of_pools(subnet: Field | None, pools: list[tuple[Field, Demand]], cluster: Field) -> Iterator[Draw]:
    """Those that GKE creates for a pool, and the subnet's other named ones."""
    for pool, demand in pools:
        block, name = pool["networkConfig.podIpv4CidrBlock"], pool["networkConfig.podRange"].text
        if name and name == cluster["ipAllocationPolicy.clusterSecondaryRangeName"].text:
            continue
        if name and subnet:
            block = secondary_ranges(subnet).get(name, block)
        if (prefix := prefix_length(block)) is not None:
            yield Draw(block, "pool's pod", _addresses(prefix), [demand])


def _takes_pods_from(pool: Field, range_name: str) -> bool:
    """Whether a pool draws on the cluster's pod range, which has that name if it has one."""
    network = pool["networkConfig"]
    if network["podRange"].text:
        return network["podRange"].text == range_name
    return not network["createPodRange"].flag


def _on_pods(cluster: Field, subnet: Field | None, pools: list[tuple[Field, Demand]], first: Demand) -> Iterator[Draw]:
    policy = cluster["ipAllocationPolicy"]
    name = policy["clusterSecondaryRangeName"]
    pods = cluster["clusterIpv4Cidr"] if cluster["clusterIpv4Cidr"].present else cluster[PODS]
    if name.text:
        pods = secondary_ranges(subnet).get(name.text, name) if subnet else name
    prefix = prefix_length(pods) if pods.present else _DEFAULT_POD_PREFIX
    if prefix is not None and not policy["additionalPodRangesConfig"].present:
        demands = [demand for pool, demand in pools if _takes_pods_from(pool, name.text)]
        yield Draw(pods, "pod", _addresses(prefix), _with_kept_first_pool(cluster, demands, first), first)


def _on_nodes(cluster: Field, subnet: Field | None, pools: list[tuple[Field, Demand]], first: Demand) -> Iterator[Draw]:
    prefix = prefix_length(subnet["ipCidrRange"]) if subnet else None
    if not subnet or prefix is None or prefix > 29:
        return
    # The control plane's endpoint takes an address, unless it has a range of its own.
    elsewhere = cluster[CONTROL_PLANE].present or cluster["privateClusterConfig.privateEndpointSubnetwork"].present
    here = [demand for pool, demand in pools if not pool["networkConfig.subnetwork"].present]
    demands = [demand._replace(block=1) for demand in _with_kept_first_pool(cluster, here, first)]
    size = _addresses(prefix) - _KEPT_BY_GOOGLE
    yield Draw(subnet["ipCidrRange"], "node", size, demands, first._replace(block=1), endpoints=0 if elsewhere else 1)
