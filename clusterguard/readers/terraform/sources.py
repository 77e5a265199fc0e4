"""Finds the line of a `.tf` file that writes a field. A plan holds no line numbers."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from clusterguard.core.findings import Place
from clusterguard.core.paths import FieldPath
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.terraform.configuration import Address, Config
from clusterguard.readers.yaml import as_text

_SUFFIXES = (".tf", ".tofu")
_LOCAL = ("./", "../")
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*|//[^\n]*|/\*.*?(?:\*/|\Z))
    |(?P<heredoc><<-?(?P<mark>[\w-]+)\r?\n.*?(?:^[ \t]*(?P=mark)(?=\r?$)|\Z))
    |(?P<word>[\w-]+|"(?:\\.|[$%]\{(?:[^{}"\n]|"[^"\n]*")*+\}|[^"\n])*+")
    |(?P<sign>[{}\[\]()=\n])""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


@dataclass
class _Node:
    """A block or an attribute."""

    place: Place
    within: dict[str, list[_Node]] = field(default_factory=lambda: defaultdict(list))
    """By their words: `node_config`, or `resource google_container_cluster web`."""


class Sources:
    """The root module is looked for beside the plan, and then in the current folder."""

    def __init__(self, files: Files, plan: str, config: Config) -> None:
        self._files, self._plan, self._config = files, plan, config
        self._module = cache(self._read_module)

    def locate(self, address: Address, written: FieldPath) -> Place:
        for root in (os.path.dirname(self._plan), ""):
            if node := self._find(root, address, written):
                return node.place
        return Place(self._plan)

    def _find(self, folder: str, address: Address, written: FieldPath) -> _Node | None:
        """In a module that is downloaded, all that its user can edit is the `module` block."""
        node = None
        calls = self._config.calls(address.modules)
        for (name, _), call in zip(address.modules, calls, strict=False):
            found = self._module(folder).get(f"module {name}")
            if not found or not call.source.startswith(_LOCAL):
                return found[0] if found else node
            node, folder = found[0], os.path.normpath(os.path.join(folder, call.source))
        if len(calls) < len(address.modules):
            return node
        blocks = self._module(folder).get(f"resource {address.block.replace('.', ' ')}")
        return _innermost(blocks[0], written) if blocks else node

    def _read_module(self, folder: str) -> dict[str, list[_Node]]:
        top = _Node(Place())
        with suppress(OSError, ValueError):
            for name in sorted(os.listdir(folder or os.curdir)):
                if name.endswith(_SUFFIXES):
                    path = os.path.normpath(os.path.join(folder, name))
                    with suppress(InputError):
                        _outline(as_text(self._files.read(path)), path, top)
        return top.within


class ResourceSource(NamedTuple):
    sources: Sources
    address: Address
    shows_text: bool
    """A line of a resource that has a sensitive value may hold that value."""

    def locate(self, path: FieldPath) -> Place:
        place = self.sources.locate(self.address, path)
        return place if self.shows_text else place._replace(text="")


def _innermost(node: _Node, written: FieldPath) -> _Node:
    for position, step in enumerate(written):
        if isinstance(step, int):
            continue
        if dynamic := node.within.get(f"dynamic {step}"):
            node = dynamic[0].within.get("content", dynamic)[0]
        elif found := node.within.get(step):
            if len(found) > 1 and position < len(written) - 1:
                # A plan sorts some lists of blocks, so its position need not be the file's.
                return _Node(found[0].place._replace(text=""))
            node = found[0]
        else:
            break
    return node


def _outline(text: str, file: str, top: _Node) -> None:
    """Adds the blocks and attributes of a file. Nothing is checked."""
    lines = text.split("\n")
    open_blocks, words = [top], []
    line, counted = 1, 0
    for token in _outside_values(text):
        if token.lastgroup == "word":
            words.append(token[0].strip('"'))
        elif token[0] in ("{", "="):
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            node = _Node(Place(file, line, lines[line - 1].rstrip()))
            open_blocks[-1].within[" ".join(words)].append(node)
            words = []
            if token[0] == "{":
                open_blocks.append(node)
        elif token[0] == "}" and len(open_blocks) > 1:
            open_blocks.pop()


def _outside_values(text: str) -> Iterator[re.Match[str]]:
    """A value runs from `=` to the end of its line or its block, once its own brackets are closed."""
    is_in_value, open_brackets = False, 0
    for token in _TOKEN.finditer(text):
        if is_in_value and token[0] in ("{", "[", "("):
            open_brackets += 1
        elif open_brackets and token[0] in ("}", "]", ")"):
            open_brackets -= 1
        elif not is_in_value or (not open_brackets and token[0] in ("\n", "}")):
            is_in_value = token[0] == "="
            yield token
