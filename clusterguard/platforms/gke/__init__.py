"""Google Kubernetes Engine."""

from clusterguard.core.platform import Platform, Section
from clusterguard.core.rules import Check
from clusterguard.core.shapes import OTHERS
from clusterguard.platforms.gke.connect import connect
from clusterguard.platforms.gke.expand import expand_cluster, expand_lone_pool
from clusterguard.platforms.gke.inputs import CLUSTER_ENTRY, NETWORK_ENTRY, POOL_ENTRY
from clusterguard.platforms.gke.join import join
from clusterguard.platforms.gke.kinds import KINDS, NETWORK
from clusterguard.platforms.gke.layout import NETWORKS
from clusterguard.platforms.gke.look_up import look_up
from clusterguard.platforms.gke.networks import expand_network
lazy from clusterguard.platforms.gke.checks import CHECKS


def _checks() -> tuple[Check, ...]:
    return CHECKS


NODE_POOLS = Section(
    key="nodePools",
    component="clusterguard:index:NodePool",
    shape=POOL_ENTRY | {"cluster": str},
    expand=expand_lone_pool,
    shared={"nodePool": ()},
)
GKE_NETWORKS = Platform(
    key=NETWORKS,
    component="clusterguard:index:GkeNetwork",
    kinds=(NETWORK,),
    checks=_checks,
    shape=NETWORK_ENTRY,
    expand=expand_network,
    members="subnets",
    fallbacks={"project": "gcp:project"},
)
GKE = Platform(
    key="gkeClusters",
    component="clusterguard:index:GkeCluster",
    kinds=KINDS,
    checks=_checks,
    shape=CLUSTER_ENTRY,
    expand=expand_cluster,
    members=NODE_POOLS.key,
    member_section=NODE_POOLS,
    shared={"gkeCluster": (), "nodePool": (NODE_POOLS.key, OTHERS)},
    fallbacks={"project": "gcp:project"},
    join=join,
    connect=connect,
    look_up=look_up,
)
