"""Reads another tool's spelling of a provider's inputs into Pulumi's, which the rules read, and spells paths back."""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any

from clusterguard.cloud.foreign import ForeignType
from clusterguard.core.paths import FieldPath
from clusterguard.core.shapes import OTHERS, REQUIRED, Shape, wrong_type
from clusterguard.core.values import Data, Unknown

_CAPITAL = re.compile("[A-Z]")

Spell = Callable[[str], str]
"""Turns Terraform's name for a field into the tool's."""

OnMisfit = Callable[[FieldPath, str], Any]
"""Given the body's path of a value of the wrong type and what is wrong with it, returns what stands in for it."""


def is_block(shape: Shape) -> bool:
    """Whether it has fields of its own, or is a list of such. A map is no block."""
    inner = shape[0] if isinstance(shape, list) else shape
    return isinstance(inner, dict) and OTHERS not in inner


class Block:
    """The names of one block's fields. Those of the blocks within it are worked out when they are first needed."""

    def __init__(self, shape: Data, irregular: Mapping[str, str], spell: Spell, own_name: str = "") -> None:
        self.shape = {name: part for name, part in shape.items() if name != REQUIRED}
        self.written_names = {
            name: spell(irregular.get(f"{own_name}.{name}") or irregular.get(name) or _snake_case(name))
            for name in self.shape
        }
        self._by_written = {written: name for name, written in self.written_names.items()}
        self._irregular, self._spell = irregular, spell
        self._inner: dict[str, Block | None] = {}

    def name_of(self, written: str) -> str | None:
        """Pulumi's name for a field, as the tool writes it."""
        return self._by_written.get(written)

    def inner(self, name: object) -> Block | None:
        """The block that this field is, or is a list of."""
        if not (isinstance(name, str) and name in self.shape):
            return None
        if name not in self._inner:
            shape = self.shape[name]
            fields = shape[0] if isinstance(shape, list) else shape
            self._inner[name] = Block(fields, self._irregular, self._spell, name) if is_block(shape) else None
        return self._inner[name]

    def is_single(self, name: object) -> bool:
        """Whether the field is one block, which Terraform writes as a list of one."""
        return self.inner(name) is not None and isinstance(self.shape[str(name)], dict)

    def has(self, path: FieldPath) -> bool:
        return self._shape_at(path) is not None

    def is_map(self, path: FieldPath) -> bool:
        shape = self._shape_at(path)
        return isinstance(shape, dict) and OTHERS in shape

    def _shape_at(self, path: FieldPath) -> Shape:
        shape: Shape = self.shape
        for step in path:
            if isinstance(shape, list):
                shape = shape[0]
            else:
                shape = shape.get(step, shape.get(OTHERS)) if isinstance(shape, dict) else None
        return shape

    def read(self, written: Data, on_misfit: OnMisfit, path: FieldPath = ()) -> Data:
        """Without nulls, absent blocks and the fields that the shape lacks."""
        body = {}
        for key, value in written.items():
            if value is not None and (name := self.name_of(str(key))):
                shape = self.shape[name]
                if type(value) is not shape:
                    value = self._field(name, value, on_misfit, (*path, name))
                if value is not None:
                    body[name] = value
        return body

    def _field(self, name: str, value: Any, on_misfit: OnMisfit, path: FieldPath) -> Any:
        shape, inner = self.shape[name], self.inner(name)
        if inner is None or isinstance(value, Unknown):
            return _attribute(value, shape, on_misfit, path)
        if value == []:
            return None
        if isinstance(shape, dict):
            is_wrapped = isinstance(value, list) and len(value) == 1
            return inner._item(value[0] if is_wrapped else value, on_misfit, path)
        if not isinstance(value, list):
            return on_misfit(path, wrong_type(type(value), list))
        return [inner._item(item, on_misfit, (*path, position)) for position, item in enumerate(value)]

    def _item(self, value: Any, on_misfit: OnMisfit, path: FieldPath) -> Any:
        if isinstance(value, dict | None):  # The provider records a block with nothing in it as null.
            return self.read(value or {}, on_misfit, path)
        return value if isinstance(value, Unknown) else on_misfit(path, wrong_type(type(value), dict))

    def written(self, path: FieldPath, *, wraps: bool) -> FieldPath:
        """With `wraps`, a single block is a list of one."""
        steps: list[str | int] = []
        block: Block | None = self
        for position, step in enumerate(path):
            if block is None or isinstance(step, int):
                steps.append(step)
                continue
            steps.append(block.written_names.get(step, step))
            if wraps and block.is_single(step) and position < len(path) - 1:
                steps.append(0)
            block = block.inner(step)
        return tuple(steps)

    def in_body(self, written: FieldPath) -> FieldPath:
        """The inverse of `written`. A name that the shape lacks stays as it is."""
        steps: list[str | int] = []
        block: Block | None = self
        is_wrapped = False
        for step in written:
            if isinstance(step, int):
                if not is_wrapped:
                    steps.append(step)
                is_wrapped = False
            elif block is None:
                steps.append(step)
            else:
                name = block.name_of(step) or step
                steps.append(name)
                is_wrapped = block.is_single(name)
                block = block.inner(name)
        return tuple(steps)

    @cached_property
    def all_names(self) -> dict[str, str]:
        """The tool's name for every field at any depth."""
        names: dict[str, str] = {}
        for name in self.shape:
            if inner := self.inner(name):
                names |= inner.all_names
        return names | self.written_names


@cache
def block_of(type: ForeignType, spell: Spell = str) -> Block:
    """Its inputs, and the outputs that the rules read."""
    return Block(type.shape | dict(type.outputs), type.terraform_names, spell)


def without_path(data: Any, path: FieldPath) -> Any:
    """A copy without the value at a path, which it must have."""
    step, rest = path[0], path[1:]
    if isinstance(data, list):
        return [without_path(item, rest) if position == step else item for position, item in enumerate(data)]
    if rest:
        return data | {step: without_path(data[step], rest)}
    return {name: value for name, value in data.items() if name != step}


def _attribute(value: Any, shape: Shape, on_misfit: OnMisfit, path: FieldPath) -> Any:
    found = type(value)
    if found is shape or found is Unknown or shape is object or (found is int and shape is float):
        return value
    if found is float and shape is int and value.is_integer():
        return int(value)
    if found is list and isinstance(shape, list):
        items = (item for item in value if item is not None)
        return [_attribute(item, shape[0], on_misfit, (*path, position)) for position, item in enumerate(items)]
    if found is dict and isinstance(shape, dict):
        entries = ((str(key), item) for key, item in value.items() if item is not None)
        return {key: _attribute(item, shape[OTHERS], on_misfit, (*path, key)) for key, item in entries}
    return on_misfit(path, wrong_type(found, shape if isinstance(shape, type) else type(shape)))


def _snake_case(name: str) -> str:
    return _CAPITAL.sub(lambda capital: f"_{capital[0].lower()}", name)
