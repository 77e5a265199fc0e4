"""What a plan's `configuration` says was written, and what each expression refers to."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from clusterguard.core.values import Data
from clusterguard.formats.terraform import Declared, Module, ModuleCall
from clusterguard.readers.translation import Block

_KEY = r'\[(?:\d+|"(?:[^"\\]|\\.)*")\]'
_MODULE_STEP = re.compile(rf"module\.([^.\[]+)({_KEY})?\.")
_RESOURCE = re.compile(rf"((?:data\.)?[^.\[]+\.[^.\[]+)({_KEY})?")
_OUTPUT = re.compile(rf"module\.([^.\[]+)({_KEY})?\.([^.\[]+)")
_KNOWN_WHEN_PLANNING = ("count.", "each.key", "path.", "terraform.", "tofu.")


class Call(NamedTuple):
    name: str
    key: str
    """Such as `["eu"]`, or "" without `count` and `for_each`."""


class Address(NamedTuple):
    modules: tuple[Call, ...]
    block: str
    """Such as `google_container_cluster.web`."""
    key: str

    @classmethod
    def parse(cls, text: str) -> Address:
        calls, position = [], 0
        while step := _MODULE_STEP.match(text, position):
            calls.append(Call(step[1], step[2] or ""))
            position = step.end()
        resource = _RESOURCE.match(text, position)
        return cls(tuple(calls), resource[1], resource[2] or "") if resource else cls(tuple(calls), text, "")

    @property
    def without_keys(self) -> tuple[str, ...]:
        return *(call.name for call in self.modules), self.block


class Expression(NamedTuple):
    references: tuple[str, ...]
    is_constant: bool
    constant: Any = None


type Mentions = dict[str, Expression | list[Mentions]]
"""What one static block writes, by Pulumi's names. `configuration` leaves out dynamic blocks."""


class Basis(Enum):
    """Whether an expression can be unknown while planning."""

    KNOWN = auto()
    UNSEEN = auto()
    """It goes through a local value, which `configuration` leaves out."""
    RESOURCE = auto()


class Config:
    def __init__(self, root: Module, changing: Iterable[str]) -> None:
        """`changing` are the addresses that the plan acts on. All that the others hold is known."""
        self._root = root
        self._changing = {Address.parse(address).without_keys for address in changing}
        self._mentions: dict[int, Mentions] = {}
        self._declared: dict[tuple[str, ...], dict[str, Declared]] = {}

    def calls(self, modules: tuple[Call, ...]) -> list[ModuleCall]:
        """The `module` blocks that lead there, as far as they still exist."""
        calls, module = [], self._root
        for name, _ in modules:
            if name not in module.module_calls:
                break
            calls.append(module.module_calls[name])
            module = calls[-1].module
        return calls

    def provider_key(self, address: Address) -> str:
        declared = self._block(address)
        return declared.provider_config_key if declared else ""

    def mentions(self, address: Address, block: Block) -> Mentions | None:
        declared = self._block(address)
        if declared is None:
            return None
        if id(declared) not in self._mentions:  # Every instance of a block shares them.
            self._mentions[id(declared)] = _mentions(declared.expressions, block)
        return self._mentions[id(declared)]

    def basis(self, expression: Expression, address: Address) -> Basis:
        sources = self.sources(expression, address)
        if any(source and source.without_keys in self._changing for source in sources):
            return Basis.RESOURCE
        return Basis.UNSEEN if None in sources else Basis.KNOWN

    def sources(self, expression: Expression, address: Address) -> list[Address | None]:
        """The resources that it comes from, through variables and outputs. None is one that cannot be followed."""
        declared = self._block(address)
        for_each = declared.for_each_expression if declared else {}
        return list(self._follow(expression.references, address.modules, for_each, set()))

    def _module(self, modules: tuple[Call, ...]) -> Module | None:
        calls = self.calls(modules)
        if len(calls) < len(modules):
            return None
        return calls[-1].module if calls else self._root

    def _block(self, address: Address) -> Declared | None:
        names = tuple(call.name for call in address.modules)
        if names not in self._declared:
            module = self._module(address.modules)
            self._declared[names] = {each.address: each for each in module.resources} if module else {}
        return self._declared[names].get(address.block)

    def _follow(
        self, references: tuple[str, ...], modules: tuple[Call, ...], for_each: Data, seen: set[object]
    ) -> Iterator[Address | None]:
        for reference in references:
            if (reference, modules) in seen or reference.startswith(_KNOWN_WHEN_PLANNING):
                continue
            seen.add((reference, modules))
            if reference.startswith("each."):
                yield from self._follow(_references(for_each), modules, {}, seen)
            elif reference.startswith("var."):
                yield from self._variable(reference, modules, seen)
            elif reference.startswith("module."):
                yield from self._output(reference, references, modules, seen)
            elif not reference.startswith("local.") and (resource := _RESOURCE.match(reference)):
                yield Address(modules, resource[1], resource[2] or "")
            else:
                yield None

    def _variable(self, reference: str, modules: tuple[Call, ...], seen: set[object]) -> Iterator[Address | None]:
        """The root module's variables are always known."""
        calls = self.calls(modules)
        if calls:
            given = calls[-1].expressions.get(re.split(r"[.\[]", reference)[1])
            yield from self._follow(_references(given), modules[:-1], calls[-1].for_each_expression, seen)

    def _output(
        self, reference: str, beside: tuple[str, ...], modules: tuple[Call, ...], seen: set[object]
    ) -> Iterator[Address | None]:
        named = _OUTPUT.match(reference)
        if not named:
            # Terraform lists the whole module beside each of its outputs.
            if not any(other.startswith(reference) and _OUTPUT.match(other) for other in beside):
                yield None
            return
        within = (*modules, Call(named[1], named[2] or ""))
        module = self._module(within)
        if module and named[3] in module.outputs:
            yield from self._follow(_references(module.outputs[named[3]].expression), within, {}, seen)
        else:
            yield None


def _references(expression: Any) -> tuple[str, ...]:
    references = expression.get("references") if isinstance(expression, dict) else None
    return tuple(map(str, references)) if isinstance(references, list) else ()


def _mentions(expressions: Data, block: Block) -> Mentions:
    mentions: Mentions = {}
    for key, written in expressions.items():
        name = block.name_of(key)
        inner = block.inner(name)
        if name and inner and isinstance(written, list):
            mentions[name] = [_mentions(item, inner) for item in written if isinstance(item, dict)]
        elif name and isinstance(written, dict):
            mentions[name] = Expression(
                _references(written), "constant_value" in written, written.get("constant_value")
            )
    return mentions
