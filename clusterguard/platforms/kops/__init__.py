"""kOps clusters and their instance groups."""

from clusterguard.core.platform import Platform
from clusterguard.core.shapes import OTHERS, REQUIRED
from clusterguard.platforms.kops import cluster, etcd, groups, hardening, networks, subnets, updates
from clusterguard.platforms.kops.kinds import CLUSTER, GROUP, connect, expand

__all__ = ["KOPS", "cluster", "etcd", "groups", "hardening", "networks", "subnets", "updates"]

KOPS = Platform(
    key="kopsClusters",
    component="KopsCluster",
    kinds=(CLUSTER, GROUP),
    shape={
        "spec": CLUSTER.shape["spec"],
        "instanceGroups": {OTHERS: GROUP.shape["spec"]},
        "deletionProtection": bool,
        REQUIRED: ["spec"],
    },
    expand=expand,
    members="instanceGroups",
    connect=connect,
)
