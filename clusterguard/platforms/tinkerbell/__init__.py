"""EKS Anywhere's TinkerbellMachineConfig."""

from clusterguard.core.platform import Platform
from clusterguard.core.shapes import REQUIRED
from clusterguard.platforms.objects import from_entry
from clusterguard.platforms.tinkerbell import host_os, updates, validity
from clusterguard.platforms.tinkerbell.kinds import MACHINE_CONFIG

__all__ = ["TINKERBELL", "host_os", "updates", "validity"]

TINKERBELL = Platform(
    key="machineConfigs",
    component="MachineConfig",
    kinds=(MACHINE_CONFIG,),
    shape={"context": str, "namespace": str, "spec": MACHINE_CONFIG.shape["spec"], REQUIRED: ["context", "spec"]},
    expand=lambda entry: [from_entry(MACHINE_CONFIG, entry, namespace=entry.value.get("namespace", "default"))],
)
