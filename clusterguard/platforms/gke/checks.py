"""Every check of Google's resources, in the order in which they run."""

from clusterguard.core.rules import checks_in
from clusterguard.platforms.gke.kept import seeing_live_values
from clusterguard.platforms.gke.rules import (
    autopilot,
    features,
    hardening,
    hardware,
    identity,
    immutability,
    kubelet,
    leftovers,
    lifecycle,
    maintenance,
    misfits,
    named_ranges,
    nodes,
    outages,
    provider,
    provisioning,
    range_sizes,
    ranges,
    subnets,
    unwritten,
    versions,
)

CHECKS = (
    *checks_in(named_ranges, subnets, features, identity, immutability, leftovers, lifecycle),
    *map(seeing_live_values, checks_in(hardening)),
    *checks_in(autopilot, hardware, kubelet, misfits, outages, provider, provisioning),
    *checks_in(maintenance, nodes, range_sizes, ranges, unwritten, versions),
)
