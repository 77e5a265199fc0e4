"""A Shoot written with the SDK alone."""

import pulumi
from pulumi_kubernetes.apiextensions import CustomResource

CustomResource(
    "shoot",
    api_version="core.gardener.cloud/v1beta1",
    kind="Shoot",
    metadata={"name": "web", "namespace": "default"},
    spec={"purpose": pulumi.Config().require("purpose")},
)
