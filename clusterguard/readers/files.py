"""A tree of files, on disk or in a commit, each read and parsed at most once."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from clusterguard.readers.errors import InputError
from clusterguard.readers.yaml import YamlFile

STDIN = "-"
MAX_FILE_BYTES = 256 * 2**20


def read_disk(name: str) -> bytes:
    with open(sys.stdin.fileno() if name == STDIN else name, "rb", closefd=name != STDIN) as file:
        size = os.fstat(file.fileno()).st_size  # A pipe has none, so it is read up to the limit.
        content = b"" if size > MAX_FILE_BYTES else file.read(-1 if size else MAX_FILE_BYTES + 1)
    if max(size, len(content)) > MAX_FILE_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    return content


class Files:
    def __init__(self, read: Callable[[str], bytes] = read_disk, label: str = "") -> None:
        self.try_read = cache(read)
        """Raises OSError."""
        self.yaml = cache(self._yaml)
        self.label = label
        """What goes before a file's name in an error, such as the commit that it is from."""

    def read(self, name: str) -> bytes:
        try:
            return self.try_read(name)
        except OSError as error:
            raise InputError(f"{self.label}{name}: {error.strerror}.") from None

    def exists(self, name: str) -> bool:
        try:
            self.try_read(name)
        except OSError:
            return False
        return True

    def _yaml(self, name: str, scalar: Callable[[str], Any]) -> YamlFile:
        try:
            return YamlFile("<stdin>" if name == STDIN else name, self.read(name), scalar)
        except InputError as error:
            raise InputError(f"{self.label}{str(error).removeprefix(self.label)}") from None
