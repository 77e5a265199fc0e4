"""EKS Anywhere: clusters on any provider, and on bare metal their datacenter and machine configs."""

from clusterguard.core.platform import Platform
from clusterguard.core.rules import Check
from clusterguard.core.shapes import loose
from clusterguard.platforms.objects import from_entry
from clusterguard.platforms.shapes import own_keys
from clusterguard.platforms.tinkerbell.cluster import CLUSTER, DATACENTER
from clusterguard.platforms.tinkerbell.hardware import HARDWARE
from clusterguard.platforms.tinkerbell.kinds import ENTRY_SPEC, MACHINE_CONFIG
from clusterguard.platforms.tinkerbell.look_up import look_up
lazy from clusterguard.platforms.tinkerbell.checks import CHECKS


def _checks() -> tuple[Check, ...]:
    return CHECKS


TINKERBELL = Platform(
    key="machineConfigs",
    component="clusterguard:index:MachineConfig",
    kinds=(MACHINE_CONFIG, CLUSTER, DATACENTER, HARDWARE),
    checks=_checks,
    shape=own_keys("machineConfigs") | {"spec": loose(ENTRY_SPEC)},
    expand=lambda entry: [from_entry(MACHINE_CONFIG, entry, namespace=entry.value.get("namespace", "default"))],
    look_up=look_up,
)
