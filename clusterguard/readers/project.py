"""Finds the files of a Pulumi project, and tells a stack's file from any other."""

import os
import re

from clusterguard.core.values import Data
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.scalars import kubernetes_scalar, pulumi_scalar

STACK_FILE = re.compile(r"Pulumi\.(.+)\.(ya?ml|json)")
PROJECT_FILES = ("Pulumi.yaml", "Pulumi.yml", "Pulumi.json")
OTHER_STACK_KEYS = ("secretsprovider", "encryptedkey", "encryptionsalt", "environment")


def find_project(files: Files, folder: str) -> str | None:
    """The nearest Pulumi.yaml at or above a folder."""
    for levels in range(len(os.path.abspath(folder).rstrip(os.sep).split(os.sep))):
        for name in PROJECT_FILES:
            if files.exists(path := os.path.normpath(os.path.join(folder, *[os.pardir] * levels, name))):
                return path
    return None


def document_of(files: Files, name: str | None) -> Data:
    """The one document of a project or stack file."""
    documents = files.yaml(name, pulumi_scalar).documents if name else []
    if len(documents) > 1 or not all(isinstance(document, dict) for document in documents):
        raise InputError(f"{files.label}{name}: this must be one YAML document, a map.")
    return documents[0] if documents else {}


def is_stack_file(name: str) -> bool:
    return bool(STACK_FILE.fullmatch(os.path.basename(name)))


def holds_stack(files: Files, name: str) -> bool:
    """By its name, or else by having a `config` of namespaced keys."""
    if is_stack_file(name):
        return True
    first = next(iter(files.yaml(name, kubernetes_scalar).documents), None)
    if not isinstance(first, dict) or {"kind", "runtime"} & first.keys():
        return False
    config = first.get("config")
    return isinstance(config, dict) and (not config or any(":" in key for key in config))
