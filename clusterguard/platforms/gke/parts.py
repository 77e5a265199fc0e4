"""The network, subnet, NAT and node account that a cluster makes for itself."""

from collections.abc import Iterator
from typing import Any

from clusterguard.core.platform import Entry
from clusterguard.core.resources import Key, Kind, Resource
from clusterguard.core.values import Data
from clusterguard.platforms.gke.defaults import NODE_CIDR
from clusterguard.platforms.gke.kinds import ACCOUNT, CLUSTER, GRANT, NAT, NETWORK, ROUTER, SUBNET
from clusterguard.platforms.gke.names import account_email, account_id, checksum, derive, region_of

DERIVED = frozenset((name,) for name in ("name", "project", "region", "network", "router", "accountId", "member"))

_NODE_ROLE = "roles/container.defaultNodeServiceAccount"
_REGISTRY_ROLE = "roles/artifactregistry.reader"
_FLOW_LOGS = {"aggregationInterval": "INTERVAL_5_SEC", "flowSampling": 0.5, "metadata": "INCLUDE_ALL_METADATA"}


def network_parts(entry: Entry, name: Any) -> list[Resource]:
    """The network, subnet, router and NAT, in that order."""
    project, region = entry.value["project"], derive(region_of, entry.value["location"])
    link = derive("projects/{}/global/networks/{}".format, project, name)
    regional = {"name": name, "project": project, "region": region}
    network = _part(entry, NETWORK, {"name": name, "project": project, "autoCreateSubnetworks": False})
    in_network = {"network": (network.key, "selfLink")}
    subnet = regional | {"network": link, "ipCidrRange": entry.value.get("nodeCidr", NODE_CIDR)}
    subnet |= {"privateIpGoogleAccess": True} | ({"logConfig": _FLOW_LOGS} if entry.value.get("flowLogs") else {})
    router = _part(entry, ROUTER, regional | {"network": link}, needs=in_network)
    nat = regional | {"router": name, "natIpAllocateOption": "AUTO_ONLY"}
    nat["sourceSubnetworkIpRangesToNat"] = "ALL_SUBNETWORKS_ALL_IP_RANGES"
    return [
        network,
        _part(entry, SUBNET, subnet, needs=in_network),
        router,
        _part(entry, NAT, nat, needs={"router": (router.key, "name")}),
    ]


def subnet_link(subnet: Resource) -> Any:
    place = (subnet.body[field] for field in ("project", "region", "name"))
    return derive("projects/{}/regions/{}/subnetworks/{}".format, *place)


def account_part(entry: Entry, name: Any) -> tuple[Resource, Any]:
    """The node account, and its email."""
    body = {"accountId": derive(account_id, name), "project": entry.value["project"], "displayName": "GKE nodes"}
    return _part(entry, ACCOUNT, body), derive(account_email, body["accountId"], body["project"])


def grants(entry: Entry, email: Any, account: Key | None) -> Iterator[Resource]:
    """The node account's roles. One that we did not make gets only the registries that the config lists."""
    own = entry.value["project"]
    roles = {"node": (own, _NODE_ROLE), "registry": (own, _REGISTRY_ROLE)} if account else {}
    listed = entry.value.get("registryProjects")
    for project in listed if isinstance(listed, list) else ():
        if isinstance(project, str) and not (account and project == own):
            # The name shows in URNs, and the project may be secret.
            roles[f"registry-{checksum(project)}"] = project, _REGISTRY_ROLE
    for detail, (project, role) in roles.items():
        body = {"project": project, "role": role, "member": derive("serviceAccount:{}".format, email)}
        needs = {"member": (account, "member")} if account else {}
        yield _part(entry, GRANT, body, detail, needs=needs)


def _part(entry: Entry, kind: Kind, body: Data, detail: str = "", **details: Any) -> Resource:
    aliases = {("ipCidrRange",): (*entry.path, "nodeCidr"), ("logConfig",): (*entry.path, "flowLogs")}
    origin = entry.origin(part=kind.part, derived=DERIVED, **{"aliases": aliases} if kind is SUBNET else {})
    name = f"{entry.name}/{detail}" if detail else entry.name
    owner = Key(CLUSTER, entry.path)
    return Resource(Key(kind, entry.path, detail), body, origin, name, owner, **details)
