"""Finds the files of one side of a check, and hands each to the reader of its format."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from clusterguard.readers import hardware_csv, manifests, pulumi_plan, pulumi_state, stack_file, terraform
from clusterguard.readers.files import Files
from clusterguard.readers.project import PROJECT_FILES, is_stack_file
from clusterguard.readers.reader import Content, InputFile, Reader

READERS: list[Reader] = [hardware_csv, terraform, pulumi_state, pulumi_plan, stack_file, manifests]
"""The first that recognises a file reads it. The last takes any YAML."""

SUFFIXES = (".yaml", ".yml", ".json", hardware_csv.SUFFIX)

_SKIPPED_FOLDERS = ("node_modules", "venv", "__pycache__")


class Inputs(NamedTuple):
    contents: list[Content]

    def of[T](self, sort: type[T]) -> list[T]:
        return [content for content in self.contents if isinstance(content, sort)]


def read_inputs(names: Iterable[str], files: Files) -> Inputs:
    """A file that is named is always read. One that is found in a folder is read if it looks like ours."""
    contents: list[Content] = []
    for name, is_named in dict(_expanded(names)).items():
        if os.path.basename(name) in PROJECT_FILES:
            continue
        if hardware_csv.is_csv(name) and not is_named:
            contents += hardware_csv.found_in(files, name)
        elif is_named or is_stack_file(name) or manifests.mentions_guarded_kind(files, name):
            contents.append(read_file(InputFile(files, name)))
        else:
            contents += manifests.context_in(files, name)
    return Inputs(contents)


def read_file(file: InputFile) -> Content:
    return next(reader for reader in READERS if reader.recognises(file)).read(file)


def _expanded(names: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each file, and whether it was named rather than found in a folder."""
    for name in names:
        if not os.path.isdir(name):
            yield os.path.normpath(name), True
        for folder, folders, found in os.walk(name):
            folders[:] = sorted(each for each in folders if not each.startswith(".") and each not in _SKIPPED_FOLDERS)
            for each in sorted(found):
                if each.lower().endswith(SUFFIXES):
                    yield os.path.normpath(os.path.join(folder, each)), False
