"""An EKS Anywhere TinkerbellMachineConfig."""

from collections.abc import Mapping
from typing import Any

import pulumi

from clusterguard.components._kubernetes import KubernetesComponent, Unreachable, add_existing, addressable
from clusterguard.core.pairing import pair
from clusterguard.core.resources import Resource
from clusterguard.core.values import Data
from clusterguard.core.version import Version
from clusterguard.platforms.tinkerbell import TINKERBELL
from clusterguard.platforms.tinkerbell.kinds import MACHINE_CONFIG


class MachineConfig(KubernetesComponent):
    """Applies a machine config to a management cluster. EKS Anywhere provisions the machines."""

    platform = TINKERBELL
    type_name = TINKERBELL.component

    def __init__(
        self,
        resource_name: str,
        opts: pulumi.ResourceOptions | None = None,
        *,
        context: pulumi.Input[str],
        spec: pulumi.Input[Mapping[str, Any]],
        namespace: pulumi.Input[str] = "default",
    ) -> None:
        """`context` is in your kubeconfig. `spec` is spelt as in a manifest."""
        self._admit(resource_name, {"context": context, "namespace": namespace, "spec": spec}, opts)

    @staticmethod
    def look_up(old: Version, new: Version, opts: pulumi.ResourceOptions | None = None) -> None:
        deployed = pair(old.resources, new.resources)
        for config, server in addressable(new, MACHINE_CONFIG):
            try:
                if config.key not in deployed:
                    add_existing(old, config, server)
            except Unreachable as error:
                raise pulumi.RunError(
                    f"{config.origin.name} may already exist, so nothing was touched: {error}."
                ) from None

    def _build(self, resources: list[Resource]) -> Data:
        return self._apply(resources[0], {})
