"""Reads YAML as Pulumi or Kubernetes would, within limits.

Data is built from libyaml's events. That gives Go's scalars, repeated keys and the limits in one pass, without
the node tree that trebles memory.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml

from clusterguard.core.findings import Place
from clusterguard.core.paths import Path
from clusterguard.readers.errors import InputError
from clusterguard.readers.scalars import as_key

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 100
MAX_ALIASED_VALUES = 1_000_000

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_CHARACTERS_PER_VALUE = 50
_LONGEST_LINE_SHOWN = 200
_TEMPLATE = re.compile(r"\{\{|\{%|<%")
_UNSAFE_TO_SHOW = re.compile(r"PRIVATE KEY|\bSecret\b|InternalSecret|://[^/\s]*:[^/\s]*@")
# JSON writes an emoji as two escapes, which YAML does not take.
_SURROGATE_PAIR = re.compile(rb"(?<!\\)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_NO_KEY, _MERGE = object(), object()

Lines = dict[int, dict[Any, int]]
"""For each map or list, by its id, the line of each key or item."""


def as_text(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), "replace")


def _as_one_escape(pair: re.Match[bytes]) -> bytes:
    return b"\\U%08x" % ord(json.loads(b'"%s"' % pair[0]))


@dataclass(slots=True)
class _Open:
    """A map or list that is still being read."""

    data: Any
    anchor: str | None
    size_before: int
    key: Any = _NO_KEY
    merges: list[Any] = field(default_factory=list)
    height: int = 0


class YamlFile:
    """A file's documents. Empty ones are left out."""

    def __init__(self, name: str, content: bytes, scalar: Callable[[str], Any]) -> None:
        self.name = name
        if len(content) > MAX_BYTES:
            raise InputError(f"{name}: larger than the limit of {MAX_BYTES >> 20} MB. Split it.")
        self._content = _SURROGATE_PAIR.sub(_as_one_escape, content) if content.lstrip()[:1] in b"{[" else content
        self._scalar = scalar
        self.documents = self._parse(None)

    def locate(self, path: Path) -> tuple[Place, int]:
        """Where the deepest written step of a path is, and how many steps remain. The first picks a document."""
        data: Any
        data, lines = self._with_lines
        line = 1
        for depth, step in enumerate(path):
            if type(data) not in (dict, list) or step not in lines[id(data)]:
                return self._place(line), len(path) - depth
            line, data = lines[id(data)][step], data[step]
        return self._place(line), 0

    @cached_property
    def _with_lines(self) -> tuple[list[Any], Lines]:
        """Only a file with findings is read again for its lines."""
        lines: Lines = {}
        return self._parse(lines), lines

    @cached_property
    def _text(self) -> list[str]:
        return re.split(r"\r\n?|\n", as_text(self._content))

    @cached_property
    def _may_hold_secrets(self) -> bool:
        return any(_UNSAFE_TO_SHOW.search(line) for line in self._text)

    def _line(self, number: int) -> str:
        return "".join(self._text[number - 1 : number]).rstrip()

    def _place(self, number: int) -> Place:
        text = self._line(number)
        return Place(self.name, number, "" if self._may_hold_secrets or len(text) > _LONGEST_LINE_SHOWN else text)

    def _error(self, mark: Any, cause: str, *other_marks: Any) -> InputError:
        number = mark.line + 1
        for candidate in [number, *(other.line + 1 for other in other_marks if other)]:
            if _TEMPLATE.search(self._line(candidate)):
                return InputError(f"{self.name}:{candidate}: this is an unrendered template. Render it first.")
        if "\t" in self._line(number)[: mark.column + 1] or "tab character" in cause:
            cause = "a tab, where YAML allows only spaces. Indent with spaces"
        return InputError(f"{self.name}:{number}: {cause}.")

    def _parse(self, lines: Lines | None) -> list[Any]:
        try:
            return self._build(yaml.CSafeLoader(self._content).get_event, lines)
        except yaml.MarkedYAMLError as error:
            cause = _TOO_DEEP if "nesting" in str(error.problem) else f"not valid YAML: {error.problem}"
            raise self._error(error.problem_mark, cause, error.context_mark) from None
        except yaml.reader.ReaderError as error:
            line = self._content.count(b"\n", 0, error.position) + 1
            raise InputError(
                f"{self.name}:{line}: not UTF-8 or UTF-16 text ({error.reason}). Save it as UTF-8."
            ) from None

    def _build(self, next_event: Callable[[], Any], lines: Lines | None) -> list[Any]:
        top = _Open([], None, 0)
        stack: list[_Open] = []
        anchors: dict[str, tuple[Any, int, int]] = {}
        size = aliased = 0
        if lines is not None:
            lines[id(top.data)] = {}
        resolve = self._scalar
        while (kind := type(event := next_event())) is not yaml.StreamEndEvent:
            if kind is yaml.ScalarEvent:
                value = resolve(event.value) if event.implicit[0] else self._tagged(event)
                size += (weight := 1 + len(event.value) // _CHARACTERS_PER_VALUE)
                if event.anchor:
                    anchors[event.anchor] = value, weight, 0
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                if len(stack) >= MAX_DEPTH:
                    raise self._error(event.start_mark, _TOO_DEEP)
                stack.append(top)
                top = _Open({} if kind is yaml.MappingStartEvent else [], event.anchor, size)
                size += 1
                if lines is not None:
                    lines[id(top.data)] = {}
                    if type(stack[-1].data) is list:
                        lines[id(stack[-1].data)][len(stack[-1].data)] = event.start_mark.line + 1
                continue
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                closed, top = top, stack.pop()
                value = closed.data
                top.height = max(top.height, closed.height + 1)
                if closed.merges:
                    self._merge(closed, event, lines)
                if closed.anchor:
                    anchors[closed.anchor] = value, size - closed.size_before, closed.height + 1
            elif kind is yaml.AliasEvent:
                if event.anchor not in anchors:
                    raise self._error(
                        event.start_mark, "the alias has no finished anchor before it. If it is text, quote it"
                    )
                value, weight, height = anchors[event.anchor]
                size, aliased, top.height = size + weight, aliased + weight, max(top.height, height)
                if aliased > MAX_ALIASED_VALUES or len(stack) + height > MAX_DEPTH:
                    limits = f"{MAX_ALIASED_VALUES:,} values or {MAX_DEPTH} levels"
                    raise self._error(event.start_mark, f"aliases expand past the limit of {limits}")
            else:
                continue

            data = top.data
            if type(data) is list:
                if stack or value is not None:
                    if lines is not None and kind in (yaml.ScalarEvent, yaml.AliasEvent):
                        lines[id(data)][len(data)] = event.start_mark.line + 1
                    data.append(value)
            elif top.key is _NO_KEY:
                top.key = value if type(value) is str and value != "<<" else self._key(value, event)
                if top.key in data:
                    raise self._error(event.start_mark, f"the key {top.key!r} is repeated. Keep one")
                if lines is not None:
                    lines[id(data)][top.key] = event.start_mark.line + 1
            else:
                if top.key is _MERGE:
                    top.merges.append(value)
                else:
                    data[top.key] = value
                top.key = _NO_KEY
        return top.data  # type: ignore[no-any-return]

    def _tagged(self, event: Any) -> Any:
        if event.tag in (None, "!", "tag:yaml.org,2002:str", "tag:yaml.org,2002:binary"):
            return event.value
        if not event.tag.startswith("tag:yaml.org,2002:"):
            raise self._error(event.start_mark, "the tag is not understood. If it is text, quote it")
        return self._scalar(event.value)

    def _key(self, value: Any, event: Any) -> Any:
        if isinstance(value, dict | list):
            raise self._error(event.start_mark, "a key must be text, not a map or a list")
        return _MERGE if value == "<<" else as_key(value)

    def _merge(self, closed: _Open, event: Any, lines: Lines | None) -> None:
        for merge in closed.merges:
            for source in merge if isinstance(merge, list) else [merge]:
                if not isinstance(source, dict):
                    raise self._error(event.start_mark, "the merge key << before this line takes only maps")
                for key in source.keys() - closed.data.keys() if lines is not None else ():
                    lines[id(closed.data)][key] = lines[id(source)][key]  # type: ignore[index]
                closed.data.update({key: value for key, value in source.items() if key not in closed.data})
