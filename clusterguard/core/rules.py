"""What a rule is. A platform lists its checks, and a rulebook gathers those of every platform."""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property
from types import ModuleType
from typing import Any, NamedTuple

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.findings import ERROR, WARNING, Finding, Severity
from clusterguard.core.kinds import Kind
from clusterguard.core.origins import Origin
from clusterguard.core.paths import FieldPath, render

Test = Callable[[Field, Context], Iterable[Problem]]
"""Given a resource's root field, yields what is wrong with it."""


class Category(StrEnum):
    SCHEMA = "schema"
    VALIDATION = "validation"
    IMMUTABILITY = "immutability"
    HARDENING = "hardening"


SCHEMA, VALIDATION, IMMUTABILITY, HARDENING = Category


@dataclass(frozen=True, eq=False)
class Rule:
    id: str
    category: Category
    reason: str
    remedy: str
    severity: Severity = ERROR
    ratchets: bool = False
    """Whether a fault that is deployed, and that the change does not touch, only warns."""
    strict_only: bool = False
    """Whether it is off until hardening is strict."""
    needs_whole_stack: bool = False
    """Whether a resource that has yet to arrive can clear its finding, so that a part of a stack is never refused."""
    enforced_by: str = ""
    """The server that refuses this change too, so that no approval is offered."""
    source: str = ""
    """Where upstream states or enforces it."""
    references: tuple[str, ...] = ()
    """Checkov's ids for the same."""

    def finding(self, origin: Origin, written: FieldPath, message: str, **details: Any) -> Finding:
        details = {"severity": self.severity, "remedy": self.remedy, "path": render(written)} | details
        return Finding(rule=self.id, resource=origin.name, message=message, place=origin.locate(written), **details)


class Check(NamedTuple):
    """A rule, as it applies to some kinds. Immutability checks run only on what is deployed and differs."""

    rule: Rule
    kinds: tuple[Kind, ...]
    test: Test


def make_rule(id: str, category: Category, reason: str, remedy: str, **details: Any) -> Rule:
    """`details` are Rule's other fields. A hardening rule warns and ratchets unless they say otherwise."""
    made = Rule(id, category, reason, remedy)
    if category is HARDENING:
        made = replace(made, severity=WARNING, ratchets=True)
    return replace(made, **details)


def rule(id: str, kinds: Kind | tuple[Kind, ...], category: Category, **details: Any) -> Callable[[Test], Check]:
    """Makes a check of a function, whose docstring has two paragraphs: the reason, then the remedy."""

    def decorate(test: Test) -> Check:
        paragraphs = [" ".join(paragraph.split()) for paragraph in _docstring(test).split("\n\n")]
        if len(paragraphs) != 2:
            raise ValueError(f"The docstring of the rule {id} must have two paragraphs: its reason and its remedy.")
        reason, remedy = paragraphs
        all_kinds = kinds if isinstance(kinds, tuple) else (kinds,)
        return Check(make_rule(id, category, reason, remedy, **details), all_kinds, test)

    return decorate


def checks_in(*modules: ModuleType) -> tuple[Check, ...]:
    """The checks that these modules name at their top level, alone or in a list."""
    checks: list[Check] = []
    for module in modules:
        for value in vars(module).values():
            candidates = value if type(value) is list else [value]
            checks += [each for each in candidates if isinstance(each, Check)]
    return tuple(checks)


LoadChecks = Callable[[], Iterable[Check]]
"""Imports a platform's checks. That takes time, so it waits until a resource of that platform is judged."""


class Rulebook:
    """Every rule by its id, and the checks of each kind."""

    def __init__(
        self,
        loaders: Mapping[Kind, LoadChecks],
        other_rules: Iterable[Rule] = (),
        is_wanted: Callable[[Rule], bool] = lambda rule: True,
    ) -> None:
        self._loaders, self._other_rules, self._is_wanted = loaders, tuple(other_rules), is_wanted
        self._checks: dict[tuple[Kind, bool], list[Check]] = {}

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """This loads every platform's checks."""
        rules = {each.id: each for each in self._other_rules}
        for load in dict.fromkeys(self._loaders.values()):
            for check in load():
                if rules.setdefault(check.rule.id, check.rule) is not check.rule:
                    raise ValueError(f"The rule {check.rule.id} is declared twice.")
                if any(self._loaders.get(kind) is not load for kind in check.kinds):
                    raise ValueError(f"The rule {check.rule.id} would not run on a kind of another platform.")
        return rules

    def checks_of(self, kind: Kind, *, immutability: bool) -> list[Check]:
        """Either those that compare a resource with its deployed self, or all the others."""
        if (kind, immutability) not in self._checks:
            loaded = self._loaders[kind]() if kind in self._loaders else ()
            of_kind = [each for each in loaded if kind in each.kinds and self._is_wanted(each.rule)]
            chosen = [each for each in of_kind if (each.rule.category is IMMUTABILITY) == immutability]
            self._checks[kind, immutability] = chosen
        return self._checks[kind, immutability]

    def only(self, is_wanted: Callable[[Rule], bool]) -> Rulebook:
        """The same rules, with the checks of only some."""
        return Rulebook(self._loaders, self._other_rules, is_wanted)


def _docstring(test: Test) -> str:
    if test.__doc__ is not None:
        return test.__doc__
    # `python -OO` drops docstrings, so they are read from the source.
    function = inspect.unwrap(test)
    return _docstrings_in(inspect.getmodule(function)).get(function.__name__, "")


@cache
def _docstrings_in(module: ModuleType) -> dict[str, str]:
    tree = ast.parse(inspect.getsource(module), optimize=0)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    return {function.name: ast.get_docstring(function) or "" for function in functions}
