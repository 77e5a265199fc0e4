"""A kOps cluster, as a manifest."""

from collections.abc import Mapping
from typing import Any

import pulumi

from clusterguard.components._component import Component
from clusterguard.core.resources import Resource
from clusterguard.core.values import Data
from clusterguard.platforms.kops import KOPS
from clusterguard.reports.yaml import dump


class KopsCluster(Component):
    """Outputs the admitted Cluster and InstanceGroups, for `kops replace -f`. kOps builds the cluster.

    It has no children, so what it recorded is what is deployed.
    """

    platform = KOPS
    type_name = KOPS.component

    manifest: pulumi.Output[str]

    def __init__(
        self,
        resource_name: str,
        opts: pulumi.ResourceOptions | None = None,
        *,
        spec: pulumi.Input[Mapping[str, Any]],
        instance_groups: Mapping[str, pulumi.Input[Mapping[str, Any]]] | None = None,
        deletion_protection: bool = True,
    ) -> None:
        """`resource_name` is the cluster's DNS name. The specs are spelt as in a manifest."""
        entry = {"spec": spec, "instanceGroups": instance_groups, "deletionProtection": deletion_protection}
        self._admit(resource_name, entry, opts)

    def _own_record(self, resources: list[Resource]) -> tuple[Data, pulumi.ResourceOptions]:
        protection = pulumi.ResourceHookBinding(before_delete=self._guard.hooks.binding(resources[0]).before_delete)
        return {"manifests": list(map(self._inputs, resources))}, pulumi.ResourceOptions(
            hooks=protection, depends_on=self._after
        )

    def _build(self, resources: list[Resource]) -> Data:
        self.manifest = pulumi.Output.all(*map(self._inputs, resources)).apply(dump)
        return {"name": resources[0].name, "manifest": self.manifest}
