"""Writes YAML that Pulumi and Kubernetes read back as it was."""

from collections.abc import Iterable
from typing import Any

import yaml

from clusterguard.readers.scalars import kubernetes_scalar, pulumi_scalar


class Dumper(yaml.SafeDumper):
    """Also quotes the text that Go would take for something else, such as `1e3` and `y`."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        is_misread = kubernetes_scalar(data) != data or pulumi_scalar(data) != data
        return self.represent_scalar(self.DEFAULT_SCALAR_TAG, data, '"' if is_misread else None)

    def ignore_aliases(self, data: Any) -> bool:
        return True


Dumper.add_representer(str, Dumper.represent_str)


def dump(documents: Iterable[Any]) -> str:
    return yaml.dump_all(documents, Dumper=Dumper, allow_unicode=True, sort_keys=False)
