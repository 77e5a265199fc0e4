"""Every check of kOps' objects, in the order in which they run."""

from clusterguard.core.rules import checks_in
from clusterguard.platforms.kops import (
    access,
    addons,
    cluster,
    components,
    etcd,
    group_options,
    groups,
    hardening,
    load_balancer,
    machines,
    network_updates,
    networks,
    omissions,
    plugins,
    removed,
    routes,
    stores,
    subnets,
    updates,
    warm_pools,
)
from clusterguard.platforms.kops.kinds import CLUSTER, GROUP
from clusterguard.platforms.objects import object_checks
from clusterguard.platforms.spelling import spelling_check

CHECKS = (
    *object_checks(CLUSTER, GROUP),
    spelling_check(CLUSTER, GROUP),
    *checks_in(cluster, omissions, etcd, networks, subnets, routes, plugins, load_balancer, access, stores),
    *checks_in(components, addons, removed, machines, groups, group_options, warm_pools),
    *checks_in(hardening, updates, network_updates),
)
