"""Every check of EKS Anywhere's objects, in the order in which they run."""

from clusterguard.core.rules import checks_in
from clusterguard.platforms.objects import object_checks
from clusterguard.platforms.spelling import spelling_check
from clusterguard.platforms.tinkerbell import (
    capacity,
    frozen,
    hardware,
    host_os,
    networks,
    nodes,
    options,
    updates,
    upgrades,
    users,
    validity,
    whole,
)
from clusterguard.platforms.tinkerbell.cluster import CLUSTER, DATACENTER
from clusterguard.platforms.tinkerbell.kinds import MACHINE_CONFIG

CHECKS = (
    *object_checks(MACHINE_CONFIG, CLUSTER, DATACENTER),
    spelling_check(MACHINE_CONFIG, CLUSTER, DATACENTER),
    *checks_in(host_os, updates, users, validity),
    *checks_in(frozen, networks, nodes, options, upgrades, whole),
    *checks_in(capacity, hardware),
)
