"""Sorts the files of one side of a check by what they hold."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from clusterguard.core.values import Data
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.manifests import OBJECT_KINDS
from clusterguard.readers.programs import is_plan
from clusterguard.readers.scalars import kubernetes_scalar
from clusterguard.readers.stack import PROJECT_FILES, STACK_FILE, Stack, find_project
from clusterguard.readers.state import is_state
from clusterguard.readers.yaml import MAX_BYTES, YamlFile, as_text

SUFFIXES = (".yaml", ".yml", ".json")

_SKIPPED_FOLDERS = ("node_modules", "venv", "__pycache__")
_STARTS_AS_JSON = re.compile(rb"[\x00\xef\xbb\xbf\xfe\xff\s]*\{[\x00\s]*\"")
_PULUMIS_OWN = re.compile('"(deployment|steps)"')
_KIND = re.compile(r"""kind["']?\s*:(?:\s|#.*+|&\S++)*+["']?(\w+)""")


@dataclass
class Inputs:
    stacks: list[Stack] = field(default_factory=list)
    states: dict[str, Data] = field(default_factory=dict)
    plans: dict[str, Data] = field(default_factory=dict)
    manifests: list[YamlFile] = field(default_factory=list)


def is_stack_file(name: str) -> bool:
    return bool(STACK_FILE.fullmatch(os.path.basename(name)))


def mentions(files: Files, name: str, *, context: bool) -> bool:
    """Whether a file's text names a guarded kind, or else a kind of context. This spares parsing all the others."""
    if not files.exists(name):
        return False
    text = as_text(files.read(name)).lower()
    named = set(_KIND.findall(text))
    return any(
        kind.is_context == context and word in named and group in text for (group, word), kind in OBJECT_KINDS.items()
    )


def read_inputs(names: Iterable[str], files: Files, project: str | None = None) -> Inputs:
    """`project` serves a stack file that has no Pulumi.yaml above it, as an old version often has not."""
    inputs = Inputs()
    for name, is_named in dict(_expanded(names)).items():
        if os.path.basename(name) in PROJECT_FILES:
            continue
        if not (is_named or is_stack_file(name) or mentions(files, name, context=False)):
            inputs.manifests += context_in(files, name)
        elif is_state(document := read_json(files, name)):
            inputs.states[name] = document
        elif is_plan(document):
            inputs.plans[name] = document
        elif holds_stack(files, name):
            inputs.stacks.append(Stack(files, name, find_project(files, os.path.dirname(name)) or project))
        else:
            inputs.manifests.append(files.yaml(name, kubernetes_scalar))
    return inputs


def context_in(files: Files, name: str) -> list[YamlFile]:
    """A file that nobody named and that holds only context is passed over if it is not YAML: a chart's Secret, say."""
    try:
        return [files.yaml(name, kubernetes_scalar)] if mentions(files, name, context=True) else []
    except InputError:
        return []


def _expanded(names: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each file, and whether it was named rather than found in a folder."""
    for name in names:
        if not os.path.isdir(name):
            yield os.path.normpath(name), True
        for folder, folders, found in os.walk(name):
            folders[:] = sorted(each for each in folders if not each.startswith(".") and each not in _SKIPPED_FOLDERS)
            yield from (
                (os.path.normpath(os.path.join(folder, each)), False)
                for each in sorted(found)
                if each.lower().endswith(SUFFIXES)
            )


def read_json(files: Files, name: str) -> Any:
    """A state or a plan is JSON, and can be far larger than the YAML reader allows."""
    content = files.read(name)
    if len(content) > MAX_BYTES and not _PULUMIS_OWN.search(as_text(content[: 2**20])):
        return None
    try:
        return json.loads(content) if _STARTS_AS_JSON.match(content) else None
    except RecursionError:
        return None  # The YAML reader names the line at which its own limit is passed.
    except ValueError as error:
        if name.endswith(".json"):
            raise InputError(
                f"{name}:{getattr(error, 'lineno', 1)}: not valid JSON: {getattr(error, 'msg', error)}."
            ) from None
        return None


def holds_stack(files: Files, name: str) -> bool:
    if is_stack_file(name):
        return True
    first = next(iter(files.yaml(name, kubernetes_scalar).documents), None)
    config = first.get("config") if isinstance(first, dict) and not {"kind", "runtime"} & first.keys() else None
    return isinstance(config, dict) and (not config or any(":" in key for key in config))
