"""The stack's config as the running program has it, with its secrets picked out."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import pulumi

from clusterguard.core.config import interpret
from clusterguard.core.findings import Place
from clusterguard.core.paths import Path, dig
from clusterguard.core.platform import Platform
from clusterguard.core.resources import Resource
from clusterguard.core.values import Data, Unknown, leaves, map_leaves
from clusterguard.core.version import Version
from clusterguard.deploy.export import project_root
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.stack import ENCRYPTED, Stack, as_delivered, is_ours
from clusterguard.sandbox import PLACEHOLDER, PROJECT_VARIABLE


def in_sandbox() -> bool:
    return PROJECT_VARIABLE in os.environ


class Settings:
    """Values come from the engine. The files are read only for line numbers, and to tell which values are secret."""

    def __init__(self) -> None:
        delivered = pulumi.runtime.get_config_env() | pulumi.runtime.config.CONFIG.get()
        self.config: Data = {key: as_delivered(value) for key, value in delivered.items() if is_ours(key)}
        if in_sandbox():
            self.config = map_leaves(self.config, _from_placeholder)

    def version(self, config: Data, platforms: Sequence[Platform], deployed: Iterable[Resource]) -> Version:
        keys = Stack(Files(), None, os.path.join(project_root(), "Pulumi.yaml"))
        version = interpret(config, platforms, deployed=deployed, source=self, read_file=keys.read_file)
        version.secrets |= self._secrets
        return version

    def locate(self, path: Path) -> Place:
        place = self._files.locate(path)
        return place._replace(file=place.file and os.path.relpath(place.file, project_root()))

    @cached_property
    def _secrets(self) -> set[str]:
        """The engine marks only whole keys, so within those, all is secret that the files do not show in the clear."""
        marked = {key: value for key, value in self.config.items() if pulumi.runtime.is_config_secret(key)}
        return {
            text for path, text in leaves(marked) if isinstance(text, str) and dig(self._files.config, path) != text
        }

    @cached_property
    def _files(self) -> Stack:
        try:
            stack = Stack.named(pulumi.get_stack(), project_root())
            return stack if stack.config else Stack(Files(), None, None)
        except InputError:  # The engine has read the config, so the verdict stands without the files.
            return Stack(Files(), None, None)


def _from_placeholder(value: Any) -> Any:
    return Unknown(ENCRYPTED, value) if isinstance(value, str) and value.startswith(PLACEHOLDER) else value
