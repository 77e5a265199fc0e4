"""Every check of a Shoot, in the order in which they run."""

from clusterguard.core.rules import checks_in
from clusterguard.platforms.gardener.kinds import SHOOT
from clusterguard.platforms.gardener.rules import (
    component_tables,
    control_plane,
    credentials,
    dns,
    hardening,
    images,
    infrastructure,
    moves,
    networks,
    offers,
    operations,
    pool_tables,
    shoot,
    spec_tables,
    states,
    switches,
    updates,
    workers,
)
from clusterguard.platforms.objects import object_checks
from clusterguard.platforms.spelling import spelling_check

CHECKS = (
    *object_checks(SHOOT),
    spelling_check(SHOOT),
    *checks_in(shoot, spec_tables, pool_tables, component_tables, switches, networks, dns, operations),
    *checks_in(offers, images, updates, moves, states, hardening),
    *checks_in(control_plane, credentials, infrastructure, workers),
)
