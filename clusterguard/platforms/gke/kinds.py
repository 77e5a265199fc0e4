"""The Google resources that we guard, and the shapes of their config."""

import json
import os
from typing import Any

from clusterguard.core.resources import Kind
from clusterguard.core.shapes import OTHERS, REQUIRED, Shape
from clusterguard.core.values import Data


def _prevents_deletion(inputs: Data) -> bool:
    return inputs.get("deletionPolicy") == "PREVENT"


CLUSTER = Kind(
    type="gcp:container/cluster:Cluster",
    noun="cluster",
    is_cluster=True,
    from_provider=("project",),
    is_renamable=True,
    protects=lambda inputs: inputs.get("deletionProtection") is not False or _prevents_deletion(inputs),
)
POOL = Kind(
    type="gcp:container/nodePool:NodePool",
    noun="pool",
    is_renamable=True,
    can_overlap=True,
    protects=_prevents_deletion,
)
NETWORK = Kind(type="gcp:compute/network:Network", noun="network", part="network")
SUBNET = Kind(type="gcp:compute/subnetwork:Subnetwork", noun="subnet", part="subnet")
ROUTER = Kind(type="gcp:compute/router:Router", noun="router", part="router")
NAT = Kind(type="gcp:compute/routerNat:RouterNat", noun="NAT", part="nat")
ACCOUNT = Kind(type="gcp:serviceaccount/account:Account", noun="node account", part="account")
GRANT = Kind(type="gcp:projects/iAMMember:IAMMember", noun="role grant", part="grant", removal=None, is_disposable=True)

KINDS = (CLUSTER, POOL, NETWORK, SUBNET, ROUTER, NAT, ACCOUNT, GRANT)


def load(name: str) -> Any:
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return json.load(file)


def _with_types(shape: Any) -> Shape:
    if isinstance(shape, dict):
        return {key: part if key == REQUIRED else _with_types(part) for key, part in shape.items()}
    if isinstance(shape, list):
        return [_with_types(shape[0])]
    return {"str": str, "int": int, "float": float, "bool": bool}[shape]


CLUSTER_INPUTS, POOL_INPUTS = _with_types(load("inputs.json")).values()

LIFECYCLE_KEYS = {
    "adopt": bool,
    "renamedFrom": str,
    "options": {
        "customTimeouts": {"create": str, "update": str, "delete": str},
        "ignoreChanges": [str],
        "retainOnDelete": bool,
    },
}
POOL_ENTRY = {key: shape for key, shape in POOL_INPUTS.items() if key != "cluster"} | LIFECYCLE_KEYS
CLUSTER_KEYS = LIFECYCLE_KEYS | {
    "flowLogs": bool,
    "nodeCidr": str,
    "nodePools": {OTHERS: POOL_ENTRY},
    "nodeServiceAccount": str,
    "registryProjects": [str],
}
CLUSTER_ENTRY = CLUSTER_INPUTS | CLUSTER_KEYS | {REQUIRED: ["location"]}
