"""A region's way out to the internet: a router, its NAT, and the NAT's fixed addresses."""

from dataclasses import replace

from clusterguard.cloud import lifecycle
from clusterguard.core.paths import FieldPath
from clusterguard.core.platform import ConfigEntry
from clusterguard.core.resources import Key, Resource
from clusterguard.core.values import Data
from clusterguard.platforms.gke.kinds import ADDRESS, NAT, ROUTER
from clusterguard.platforms.gke.layout import address_detail
from clusterguard.platforms.gke.names import derive, shortened
from clusterguard.platforms.gke.parts import part

MOST_ADDRESSES = 300
"""Cloud NAT's limit for one gateway."""

_LONGEST_NAME = 63
_FOLLOW_THE_COUNT = ("natIpAllocateOption", "natIps")


def of_region(
    entry: ConfigEntry, network: Resource, subnet: Resource, detail: str = "", owner: Key | None = None
) -> list[Resource]:
    """For the subnet's region. They belong to `owner`, if not to the entry."""
    name, renamed = network.body["name"], network.lifecycle.former_keys
    regional = {"name": name, "project": network.body["project"], "region": subnet.body["region"]}
    router = part(entry, ROUTER, regional | {"network": subnet.body["network"]}, {"network": network.key}, detail)
    nat = part(entry, NAT, regional | {"router": name}, {"router": router.key}, detail)
    router, nat = (lifecycle.following_renames(each, renamed) for each in (router, nat))
    addresses = _addresses(entry, network, region_label(entry, subnet), regional)
    aliases: dict[FieldPath, FieldPath] = {(name,): (*entry.path, "natAddresses") for name in _FOLLOW_THE_COUNT}
    body = nat.body | _translation(addresses, lifecycle.deployed_self(entry, nat))
    nat = replace(nat, body=body, origin=nat.origin._replace(aliases=aliases))
    made = [router, *addresses, nat]
    return [replace(each, links=each.links._replace(owner=owner)) for each in made] if owner else made


def region_label(entry: ConfigEntry, subnet: Resource) -> str:
    """What stands for a subnet's region in a key. One that cannot be read is taken to be as it was deployed."""
    for each in (subnet, lifecycle.deployed_self(entry, subnet)):
        if each and isinstance(each.body.get("region"), str):
            return str(each.body["region"])
    return "unknown"


def address_link(address: Resource) -> object:
    place = (address.body[field] for field in ("project", "region", "name"))
    return derive("projects/{}/regions/{}/addresses/{}".format, *place)


def _addresses(entry: ConfigEntry, network: Resource, region: str, regional: Data) -> list[Resource]:
    """A count that cannot be used is reported elsewhere, and leaves the deployed addresses as they are."""
    count = entry.value.get("natAddresses", 0)
    is_usable = isinstance(count, int) and 0 <= count <= MOST_ADDRESSES
    made = []
    for number in range(1, (count if is_usable else MOST_ADDRESSES) + 1):
        address = part(entry, ADDRESS, {}, detail=address_detail(region, number))
        address = lifecycle.following_renames(address, network.lifecycle.former_keys)
        deployed = lifecycle.deployed_self(entry, address)
        if not (is_usable or deployed):
            break
        # Another name would mean another address, so a deployed one keeps its own.
        name = deployed.body.get("name") if deployed else derive(_address_name, regional["name"], number)
        made.append(replace(address, body=regional | {"name": name}))
    return made


def _address_name(network: str, number: int) -> str:
    return shortened(f"{network}-nat-{number}", _LONGEST_NAME)


def _translation(addresses: list[Resource], deployed: Resource | None) -> Data:
    inputs: Data = {
        "natIpAllocateOption": "MANUAL_ONLY" if addresses else "AUTO_ONLY",
        "sourceSubnetworkIpRangesToNat": "ALL_SUBNETWORKS_ALL_IP_RANGES",
    }
    # The provider keeps the addresses that it has unless it is given an empty list.
    if addresses or (deployed and "natIps" in deployed.body):
        inputs["natIps"] = list(map(address_link, addresses))
    return inputs
