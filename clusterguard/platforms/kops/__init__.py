"""kOps clusters and their instance groups."""

from clusterguard.core.platform import Platform
from clusterguard.core.rules import Check
from clusterguard.core.shapes import OTHERS
from clusterguard.platforms.kops.expand import MEMBERS, connect, expand, from_component
from clusterguard.platforms.kops.kinds import CLUSTER, GROUP
from clusterguard.platforms.shapes import own_keys
lazy from clusterguard.platforms.kops.checks import CHECKS


def _checks() -> tuple[Check, ...]:
    return CHECKS


KOPS = Platform(
    key="kopsClusters",
    component="clusterguard:index:KopsCluster",
    kinds=(CLUSTER, GROUP),
    checks=_checks,
    shape=own_keys("kopsClusters") | {"spec": CLUSTER.shape["spec"], MEMBERS: {OTHERS: GROUP.shape["spec"]}},
    expand=expand,
    members=MEMBERS,
    connect=connect,
    from_component=from_component,
)
