"""The Google resources that we guard."""

from collections.abc import Hashable

from clusterguard.core.kinds import Kind, Naming, Protection, ProviderTraits, Reference, Removal, Role
from clusterguard.core.values import Data
from clusterguard.platforms.gke.inputs import CLUSTER_INPUTS, POOL_INPUTS
from clusterguard.platforms.gke.names import ClusterId, account_email, account_in, is_link_to, last_segment

NODE_ACCOUNT = ("nodeConfig", "serviceAccount")
AUTO_PROVISIONED_ACCOUNT = ("clusterAutoscaling", "autoProvisioningDefaults", "serviceAccount")
ACCOUNT_PATHS = (NODE_ACCOUNT, AUTO_PROVISIONED_ACCOUNT)

_GOOGLE = ProviderTraits(telling_defaults=(("name",), ("deletionProtection",)), respells=is_link_to)


def _prevents_deletion(inputs: Data) -> bool:
    return inputs.get("deletionPolicy") == "PREVENT"


def _is_protected_cluster(inputs: Data) -> bool:
    return inputs.get("deletionProtection") is not False or _prevents_deletion(inputs)


def _lifts_protection(inputs: Data) -> str:
    if _prevents_deletion(inputs):
        return "`deletionProtection: false` with `deletionPolicy: DELETE`"
    return "`deletionProtection: false`"


def _identify_by_name(inputs: Data) -> Hashable | None:
    return (str(inputs.get("project")), inputs["name"]) if isinstance(inputs.get("name"), str) else None


def _identify_account(inputs: Data) -> Hashable:
    return account_email(str(inputs.get("accountId")), str(inputs.get("project")))


def _identify_pool(inputs: Data) -> Hashable | None:
    """A pool that Pulumi names has a name only in a state."""
    cluster = ClusterId.of_pool(inputs)
    return (cluster, inputs["name"]) if cluster and isinstance(inputs.get("name"), str) else None


def _part(type: str, noun: str, part_name: str, naming: Naming) -> Kind:
    return Kind(type=type, noun=noun, role=Role.PART, part_name=part_name, naming=naming, provider=_GOOGLE)


_BY_NAME = Naming(name_in=last_segment, identify=_identify_by_name)

NETWORK = _part("gcp:compute/network:Network", "network", "network", _BY_NAME._replace(takes_renamed_from=True))
SUBNET = _part("gcp:compute/subnetwork:Subnetwork", "subnet", "subnet", _BY_NAME)
ROUTER = _part("gcp:compute/router:Router", "router", "router", _BY_NAME)
NAT = _part("gcp:compute/routerNat:RouterNat", "NAT", "nat", _BY_NAME)
ADDRESS = Kind(
    type="gcp:compute/address:Address",
    noun="fixed IP",
    role=Role.PART,
    part_name="address",
    is_relied_on=True,
    naming=_BY_NAME,
    provider=_GOOGLE,
)
ACCOUNT = _part(
    "gcp:serviceaccount/account:Account",
    "node account",
    "account",
    Naming(name_at=("accountId",), name_in=account_in, identify=_identify_account),
)
GRANT = Kind(
    type="gcp:projects/iAMMember:IAMMember",
    noun="role grant",
    role=Role.PART,
    part_name="grant",
    removal=Removal.HOLDS_NOTHING,
    references=(Reference(("member",), ACCOUNT),),
)
CLUSTER = Kind(
    type="gcp:container/cluster:Cluster",
    noun="cluster",
    role=Role.CLUSTER,
    protection=Protection(_is_protected_cluster, _lifts_protection),
    naming=Naming(name_in=last_segment, identify=ClusterId.of_cluster, takes_renamed_from=True),
    provider=_GOOGLE._replace(inputs=CLUSTER_INPUTS | {"nodePools": [POOL_INPUTS]}, inherited=("project",)),
    references=(
        Reference(("network",), NETWORK),
        Reference(("subnetwork",), SUBNET),
        *(Reference(path, ACCOUNT) for path in ACCOUNT_PATHS),
    ),
)
POOL = Kind(
    type="gcp:container/nodePool:NodePool",
    noun="pool",
    role=Role.MEMBER,
    protection=Protection(_prevents_deletion, lambda inputs: "`deletionPolicy: DELETE`"),
    naming=Naming(identify=_identify_pool, takes_renamed_from=True, can_overlap=True),
    provider=_GOOGLE._replace(inputs=POOL_INPUTS),
    references=(Reference(("cluster",), CLUSTER), Reference(NODE_ACCOUNT, ACCOUNT)),
)

KINDS = (CLUSTER, POOL, NETWORK, SUBNET, ROUTER, NAT, ADDRESS, ACCOUNT, GRANT)
