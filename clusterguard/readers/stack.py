"""Reads a stack's config from its files, as Pulumi would hand it to the program."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from clusterguard.core.findings import Finding, Place
from clusterguard.core.graph import Deployed
from clusterguard.core.guard_rules import mistake, not_checked
from clusterguard.core.paths import FieldPath, dig
from clusterguard.core.shapes import OTHERS, suggest
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import Data, Unknown, leaves
from clusterguard.platforms.registry import PLATFORMS
from clusterguard.readers.config import ConfigReader, origin_of
from clusterguard.readers.errors import InputError
from clusterguard.readers.expansions import Expand, expanded
from clusterguard.readers.files import Files
from clusterguard.readers.keys import FALLBACK_KEYS, NAMESPACE, SHARED_KEY, as_delivered, is_ours, may_be_ours
from clusterguard.readers.project import STACK_FILE, document_of, find_project
from clusterguard.readers.scalars import pulumi_scalar
from clusterguard.readers.shared import INHERIT
from clusterguard.readers.yaml import YamlFile, as_text

_SHARED = NAMESPACE + SHARED_KEY
_DECLARATION = {"type", "description", "secret", "items", "value", "default"}
_IMPORTED = Unknown("the stack imports Pulumi ESC environments, which may add to its config")


class _Written(NamedTuple):
    value: Any
    file: YamlFile
    at: FieldPath


class Stack:
    """A stack file and its project's. Either may be missing, and neither is read before it is needed."""

    def __init__(self, files: Files, path: str | None, project: str | None) -> None:
        self.files, self.path, self.project = files, path, project
        self.root = os.path.dirname(project or path or "")

    @classmethod
    def at(cls, files: Files, path: str) -> Stack:
        return cls(files, path, find_project(files, os.path.dirname(path)))

    @classmethod
    def named(cls, name: str, root: str) -> Stack:
        files = Files()
        project = find_project(files, root)
        folder = os.path.join(root, str(document_of(files, project).get("stackConfigDir", "")))
        paths = (
            os.path.normpath(os.path.join(folder, f"Pulumi.{name}.{suffix}")) for suffix in ("yaml", "yml", "json")
        )
        return cls(files, next(filter(files.exists, paths), None), project)

    @property
    def name(self) -> str:
        """The stack's name, or the file's if that does not tell."""
        file_name = os.path.basename(self.path or "")
        return match[1] if (match := STACK_FILE.fullmatch(file_name)) else file_name

    @property
    def project_name(self) -> str:
        return str(document_of(self.files, self.project).get("name", ""))

    @cached_property
    def config(self) -> Data:
        """The keys that concern us, with their namespace. A `secure:` value is Unknown."""
        try:
            return {key: as_delivered(written.value) for key, written in self._written.items()}
        except RecursionError:
            raise InputError(f"{self.path}: a value that is written as JSON text is nested too deeply.") from None

    @cached_property
    def text(self) -> str:
        """Both files, for a quick look at what they mention."""
        return "".join(as_text(self.files.read(name)) for name in (self.project, self.path) if name)

    def snapshot(self, deployed: Deployed, expand: Expand = expanded) -> Snapshot:
        """The stack as the files alone show it. What they leave open is reported as not checked."""
        config = self.config
        opaque: dict[FieldPath, Unknown] = {}
        unknowns = self._encrypted_values()
        if document_of(self.files, self.path).get("environment"):
            config = dict.fromkeys(FALLBACK_KEYS, _IMPORTED) | config
            opaque = {(each.key,): _IMPORTED for each in PLATFORMS if NAMESPACE + each.key not in config}
            unknowns.insert(0, (("environment",), _IMPORTED))
        reader = ConfigReader(
            config,
            self.read_file,
            self.name,
            self.project_name,
            self,
            self.is_project_key,
            self.projects_shared,
            expand,
        )
        read = reader.whole(deployed)
        unread = [not_checked(origin_of(path, self), path, unknown) for path, unknown in unknowns]
        return replace(read, findings=[*read.findings, *self._slips(), *unread], opaque={**read.opaque, **opaque})

    def is_project_key(self, key: str) -> bool:
        return key in self._written and self._written[key].file.name == self.project

    def projects_shared(self) -> Data | None:
        """The shared settings of the project's file, whether the stack hides them or not."""
        if not self.project:
            return None
        written = self._written_in(self.project).get(_SHARED)
        settings = as_delivered(written.value) if written else None
        return settings if isinstance(settings, dict) else {}

    def read_file(self, name: str) -> str:
        try:
            return as_text(self.files.try_read(os.path.normpath(os.path.join(self.root, os.path.expanduser(name)))))
        except InputError:
            raise ValueError("it is far too large") from None

    def locate(self, path: FieldPath) -> Place:
        """Where a value is written: in its entry, or else where the entry inherits it from."""
        if not path:
            return Place(self.path, 1)
        own, missing_steps = self._locate((NAMESPACE + str(path[0]), *path[1:]))
        if missing_steps:
            for elsewhere in (*_inherited_from(path), path):
                place, missing_steps = self._locate(elsewhere)
                if not missing_steps:
                    return place
            return self._locate_inherited(path) or own
        return own

    def _locate_inherited(self, path: FieldPath) -> Place | None:
        """In the project's shared settings, where the stack merges its own over those."""
        is_merged = self.project and dig(self.config, (_SHARED, INHERIT)) is True
        written = self._written_in(self.project).get(_SHARED) if is_merged else None
        for key, *rest in ((NAMESPACE + str(path[0]), *path[1:]), *_inherited_from(path)):
            if written and key == _SHARED:
                place, missing_steps = written.file.locate((*written.at, *rest))
                if not missing_steps:
                    return place
        return None

    def _locate(self, path: FieldPath) -> tuple[Place, int]:
        if path[0] in self._written:
            written = self._written[str(path[0])]
            return written.file.locate(written.at + path[1:])
        if not self.path:
            return Place(), len(path)
        file = self.files.yaml(self.path, pulumi_scalar)
        place, missing_steps = file.locate((0, *path))
        if missing_steps:
            place, _ = file.locate((0, "config"))
            return place, len(path)
        return place, 0

    @cached_property
    def _written(self) -> dict[str, _Written]:
        """The stack's key hides the project's: nothing is merged."""
        return self._written_in(self.project) | self._written_in(self.path)

    def _written_in(self, name: str | None) -> dict[str, _Written]:
        written: dict[str, _Written] = {}
        for key, value in _config_in(document_of(self.files, name)).items():
            at: FieldPath = (0, "config", key)
            if name == self.project and isinstance(value, dict):
                holder = "value" if "value" in value else "default"
                value, at = value.get(holder), (*at, holder)
            full_key = self._with_namespace(key)
            if may_be_ours(full_key) and not (value is None and name == self.project):
                written[full_key] = _Written(value, self.files.yaml(name, pulumi_scalar), at)
        return written

    def _with_namespace(self, key: str) -> str:
        if ":" in key:
            return key.replace(":config:", ":")
        return f"{self.project_name}:{key}" if self.project_name else NAMESPACE + key

    def _encrypted_values(self) -> list[tuple[FieldPath, Unknown]]:
        if "secure" not in self.text:
            return []
        ours = {key.removeprefix(NAMESPACE): value for key, value in self.config.items() if is_ours(key)}
        return [(path, value) for path, value in leaves(ours) if isinstance(value, Unknown)]

    def _slips(self) -> Iterator[Finding]:
        """Slips that make Pulumi pass over our keys, or refuse the file."""
        for name in filter(None, (self.path, self.project)):
            for at, message in _slips_in(document_of(self.files, name), is_project=name == self.project):
                path = (at[-1].removeprefix(NAMESPACE),)
                place, _ = self.files.yaml(name, pulumi_scalar).locate((0, *at))
                yield replace(mistake(origin_of(path, None), path, message), place=place)


def _config_in(document: Data) -> Data:
    config = document.get("config")
    return config if isinstance(config, dict) else {}


def _slips_in(document: Data, *, is_project: bool) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, value in document.items():
        holds_our_keys = isinstance(value, dict) and any(map(is_ours, value))
        if is_ours(key):
            yield (key,), "This belongs under `config:`. Indent it."
        elif key != "config" and holds_our_keys and suggest(key, ["config"]):
            yield (key,), "Pulumi passes this over. Did you mean config?"
    if not isinstance(document.get("config"), dict | None):
        yield ("config",), "This must be a map."
    if is_project:
        for key, value in _config_in(document).items():
            if is_ours(key) and isinstance(value, dict) and value.keys() - _DECLARATION:
                yield ("config", key), "In Pulumi.yaml a map goes under `value:`. Add that level."


def _inherited_from(path: FieldPath) -> Iterator[FieldPath]:
    """Where else the value at a path into an entry can be written."""
    platform = next((each for each in PLATFORMS if each.key == path[0]), None)
    within = path[2:]  # What follows the section and the entry's name.
    if not (platform and within):
        return
    for name, at in platform.shared.items():
        if len(within) > len(at) and all(step in (OTHERS, actual) for step, actual in zip(at, within, strict=False)):
            yield (NAMESPACE + SHARED_KEY, name, *within[len(at) :])
    if within[0] in platform.fallbacks:
        yield (platform.fallbacks[str(within[0])], *within[1:])
