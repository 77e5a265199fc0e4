"""The components. Each admits its own change before it registers anything, and imports its SDK only then."""

from clusterguard.components.gke_cluster import GkeCluster
from clusterguard.components.keypair import Keypair
from clusterguard.components.kops_cluster import KopsCluster
from clusterguard.components.machine_config import MachineConfig
from clusterguard.components.node_pool import NodePool
from clusterguard.components.shoot import Shoot
from clusterguard.deploy.guard import use_state

__all__ = ["GkeCluster", "Keypair", "KopsCluster", "MachineConfig", "NodePool", "Shoot", "use_state"]
