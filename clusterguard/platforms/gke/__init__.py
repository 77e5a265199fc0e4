"""Google Kubernetes Engine."""

from clusterguard.core.platform import Platform
from clusterguard.core.shapes import OTHERS
from clusterguard.platforms.gke import rules as rules
from clusterguard.platforms.gke.connect import connect
from clusterguard.platforms.gke.expand import expand
from clusterguard.platforms.gke.kinds import CLUSTER_ENTRY, KINDS

GKE = Platform(
    key="gkeClusters",
    component="GkeCluster",
    kinds=KINDS,
    shape=CLUSTER_ENTRY,
    expand=expand,
    members="nodePools",
    member_component="NodePool",
    defaults={"gkeCluster": (), "nodePool": ("nodePools", OTHERS)},
    settings={"project": "gcp:project"},
    connect=connect,
)
