"""The surroundings that the sandbox hands a program's guard."""

from typing import Any

from clusterguard.deploy.environment import Environment
from clusterguard.sandbox import PLACEHOLDER
lazy from clusterguard.readers.keys import encrypted


class SandboxEnvironment(Environment):
    """Pulumi runs in a copy of the project that has no secrets, and no Kubernetes API server is contacted."""

    def __init__(self, project_root: str) -> None:
        self._project_root = project_root

    def project_root(self) -> str:
        return self._project_root

    def config_value(self, value: Any) -> Any:
        return encrypted(value) if isinstance(value, str) and value.startswith(PLACEHOLDER) else value

    def may_contact_servers(self) -> bool:
        return False
