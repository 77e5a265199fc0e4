"""Where the parts of a cluster or a shared network are: their keys, their owners and their paths in the config.

A config and a state must agree on these, so both take them from here.
"""

import re

from clusterguard.core.addresses import EntryAddress
from clusterguard.core.findings import Source
from clusterguard.core.origins import Origin
from clusterguard.core.paths import FieldPath, render
from clusterguard.core.resources import Key, Resource
from clusterguard.platforms.gke.kinds import ADDRESS, CLUSTER, NETWORK, SUBNET

NETWORKS = "gkeNetworks"
PART_DERIVED = frozenset((name,) for name in ("name", "project", "region", "network", "router", "accountId", "member"))

_SUBNET_DERIVED: frozenset[FieldPath] = frozenset({("name",), ("project",), ("network",)})
_ADDRESS_DETAIL = re.compile(r".+-nat-[0-9]+")


def is_shared(resource: Resource) -> bool:
    """Whether it is a `gkeNetworks` entry, or a part of one."""
    return resource.entry is not None and resource.entry.section == NETWORKS


def subnet_key(reference: str) -> Key:
    """From a cluster's `subnet`, such as main/europe."""
    network, _, subnet = reference.partition("/")
    return Key(SUBNET, EntryAddress(NETWORKS, network), subnet)


def address_detail(region: str, number: int) -> str:
    return f"{region}-nat-{number}"


def is_nat_address(key: Key) -> bool:
    """A user may put an address of their own under one of our components."""
    return key.kind is ADDRESS and bool(_ADDRESS_DETAIL.fullmatch(key.detail))


def head_of(address: EntryAddress) -> Key:
    """The resource that an entry stands for."""
    return Key(NETWORK if address.section == NETWORKS else CLUSTER, address)


def origin_of_part(key: Key, address: EntryAddress, source: Source | None = None) -> Origin:
    if key.kind is ADDRESS:  # Nothing of it is derived, so no approval of another change takes it away.
        return Origin(render(address.path), (*address.path, "natAddresses", key.detail), source)
    if address.section != NETWORKS:
        return Origin(render(address.path), address.path, source, key.kind.part_name, derived=PART_DERIVED)
    if key.kind is NETWORK:
        return Origin.of_entry(address.path, source)
    if key.kind is SUBNET:
        return Origin.of_entry((*address.path, "subnets", key.detail), source)._replace(derived=_SUBNET_DERIVED)
    return Origin.of_entry(address.path, source, f"{key.kind.part_name}-{key.detail}")._replace(derived=PART_DERIVED)
