"""Reads a stack's config from its files, as Pulumi would hand it to the program."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from clusterguard.core.config import NAMESPACE, inherited_from, interpret, origin_of
from clusterguard.core.findings import Finding, Place
from clusterguard.core.paths import Path
from clusterguard.core.resources import Resource
from clusterguard.core.rules import SHAPE, not_checked
from clusterguard.core.shapes import suggest
from clusterguard.core.values import Data, Unknown, leaves
from clusterguard.core.version import Version
from clusterguard.platforms import PLATFORMS
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.scalars import as_key, pulumi_scalar, undo_go_time, whole
from clusterguard.readers.yaml import YamlFile, as_text

STACK_FILE = re.compile(r"Pulumi\.(.+)\.(ya?ml|json)")
PROJECT_FILES = ("Pulumi.yaml", "Pulumi.yml", "Pulumi.json")
OTHER_STACK_KEYS = ("secretsprovider", "encryptedkey", "encryptionsalt", "environment")
ENCRYPTED = "the value is encrypted"

_SETTINGS = {key for platform in PLATFORMS for key in platform.settings.values()}
_DECLARATION = {"type", "description", "secret", "items"}
_IMPORTED = Unknown("the stack imports Pulumi ESC environments, which may add to its config")


def find_project(files: Files, folder: str) -> str | None:
    """The nearest Pulumi.yaml at or above a folder."""
    for levels in range(len(os.path.abspath(folder).rstrip(os.sep).split(os.sep))):
        for name in PROJECT_FILES:
            if files.exists(path := os.path.normpath(os.path.join(folder, *[os.pardir] * levels, name))):
                return path
    return None


def settings_of(files: Files, name: str | None) -> Data:
    """The one document of a project or stack file."""
    documents = files.yaml(name, pulumi_scalar).documents if name else []
    if len(documents) > 1 or not all(isinstance(document, dict) for document in documents):
        raise InputError(f"{files.label}{name}: this must be one YAML document, a map.")
    return documents[0] if documents else {}


def is_ours(key: str) -> bool:
    return key.startswith(NAMESPACE) or key in _SETTINGS


def as_delivered(value: Any) -> Any:
    """A top-level value as the program reads it: text, unless it is or spells a map or a list."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            value = json.loads(value)
    return _leaves_as_delivered(value if isinstance(value, dict | list) else "" if value is None else as_key(value))


def _leaves_as_delivered(value: Any) -> Any:
    if type(value) is dict:
        if len(value) == 1 and type(value.get("secure")) is str:
            return Unknown(ENCRYPTED, value["secure"])
        return {key: _leaves_as_delivered(part) for key, part in value.items()}
    if type(value) is list:
        return [_leaves_as_delivered(item) for item in value]
    return undo_go_time(value) if type(value) is str else whole(value)


class Stack:
    """A stack file and its project's. Either may be missing, and neither is read before it is needed."""

    def __init__(self, files: Files, path: str | None, project: str | None) -> None:
        self.files, self.path, self.project = files, path, project
        self.root = os.path.dirname(project or path or "")

    @classmethod
    def named(cls, name: str, root: str) -> "Stack":
        files = Files()
        project = find_project(files, root)
        folder = os.path.join(root, str(settings_of(files, project).get("stackConfigDir", "")))
        paths = (
            os.path.normpath(os.path.join(folder, f"Pulumi.{name}.{suffix}")) for suffix in ("yaml", "yml", "json")
        )
        return cls(files, next(filter(files.exists, paths), None), project)

    @cached_property
    def config(self) -> Data:
        """The keys that concern us, with their namespace. A `secure:` value is Unknown."""
        try:
            return {key: as_delivered(value) for key, (value, _, _) in self._written.items()}
        except RecursionError:
            raise InputError(f"{self.path}: a value that is written as JSON text is nested too deeply.") from None

    def version(self, deployed: Iterable[Resource] = ()) -> Version:
        """The stack as the files alone show it. What they leave open is said aloud."""
        config, imports = self.config, bool(settings_of(self.files, self.path).get("environment"))
        if imports:
            config = dict.fromkeys(_SETTINGS, _IMPORTED) | config
        version = interpret(config, PLATFORMS, deployed=deployed, source=self, read_file=self.read_file)
        version.findings += self._misplaced()
        unknowns: list[tuple[Path, Unknown]] = [(("environment",), _IMPORTED)] * imports
        if imports:
            version.opaque |= {(each.key,): _IMPORTED for each in PLATFORMS if NAMESPACE + each.key not in config}
        for key, value in self.config.items() if self._has_secure_values else ():
            unknowns += [leaf for leaf in leaves(value, (key.removeprefix(NAMESPACE),)) if isinstance(leaf[1], Unknown)]
        version.findings += [not_checked(origin_of(PLATFORMS, at, self), at, unknown) for at, unknown in unknowns]
        return version

    def read_file(self, name: str) -> str:
        try:
            return as_text(self.files.try_read(os.path.normpath(os.path.join(self.root, os.path.expanduser(name)))))
        except InputError:
            raise ValueError("it is far too large") from None

    def locate(self, path: Path) -> Place:
        own, remaining = self._locate((NAMESPACE + str(path[0]), *path[1:])) if path else (Place(self.path, 1), 0)
        for place, steps in [*inherited_from(PLATFORMS, path), (path[:1], 1)] if remaining else ():
            inherited, missing = self._locate(place + path[steps:])
            if not missing:
                return inherited
        return own

    def _locate(self, path: Path) -> tuple[Place, int]:
        if path[0] in self._written:
            _, file, at = self._written[str(path[0])]
            return file.locate(at + path[1:])
        if not self.path:
            return Place(), len(path)
        file = self.files.yaml(self.path, pulumi_scalar)
        top_level = file.locate((0, *path))
        return top_level if not top_level[1] else (file.locate((0, "config"))[0], len(path))

    @cached_property
    def _written(self) -> dict[str, tuple[Any, YamlFile, Path]]:
        """Each key's value and place. The stack's key hides the project's: nothing is merged."""
        written: dict[str, tuple[Any, YamlFile, Path]] = {}
        project_name = settings_of(self.files, self.project).get("name", NAMESPACE[:-1])
        for name in filter(None, (self.project, self.path)):
            config = settings_of(self.files, name).get("config")
            for key, value in config.items() if isinstance(config, dict) else ():
                at: Path = (0, "config", key)
                if name == self.project and isinstance(value, dict):
                    holder = "value" if "value" in value else "default"
                    value, at = value.get(holder), (*at, holder)
                full_key = key.replace(":config:", ":") if ":" in key else f"{project_name}:{key}"
                if is_ours(full_key) and not (value is None and name == self.project):
                    written[full_key] = value, self.files.yaml(name, pulumi_scalar), at
        return written

    @cached_property
    def _has_secure_values(self) -> bool:
        return any("secure" in as_text(self.files.read(name)) for name in filter(None, (self.project, self.path)))

    def _misplaced(self) -> Iterable[Finding]:
        """Slips that make Pulumi pass over our keys, or refuse the file."""
        for name in filter(None, (self.path, self.project)):
            settings = settings_of(self.files, name)
            config = settings.get("config")
            slips: dict[tuple[str, ...], str] = {
                (key,): "This belongs under `config:`. Indent it." for key in settings if is_ours(key)
            }
            for key, value in settings.items():
                if (
                    key != "config"
                    and isinstance(value, dict)
                    and any(map(is_ours, value))
                    and suggest(key, ["config"])
                ):
                    slips[key,] = "Pulumi passes this over. Did you mean config?"
            for key in config if isinstance(config, dict) else ():
                namespace, _, own = key.partition(":")
                if (
                    not is_ours(key)
                    and suggest(f"{namespace}:", [NAMESPACE])
                    and any(each.key == own for each in PLATFORMS)
                ):
                    slips["config", key] = f"Nothing reads this key. Did you mean {NAMESPACE}{own}?"
            if not isinstance(config, dict | None):
                slips["config",] = "This must be a map."
            for key, value in config.items() if name == self.project and isinstance(config, dict) else ():
                if is_ours(key) and isinstance(value, dict) and value.keys() - _DECLARATION - {"value", "default"}:
                    slips["config", key] = "In Pulumi.yaml a map goes under `value:`. Add that level."
            for at, message in slips.items():
                path = (at[-1].removeprefix(NAMESPACE),)
                finding = SHAPE.finding(origin_of(PLATFORMS, path, None), path, message, remedy="")
                yield replace(finding, place=self.files.yaml(name, pulumi_scalar).locate((0, *at))[0])
