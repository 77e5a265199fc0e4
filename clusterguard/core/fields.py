"""The cursor that rules read through, and the problems that they yield."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from clusterguard.core.findings import WARNING, Severity
from clusterguard.core.paths import FieldPath, Item
from clusterguard.core.resources import Resource
from clusterguard.core.values import Unknown, same, show, unknown_in


class Problem(NamedTuple):
    field: Field
    message: str
    severity: Severity | None = None
    """Overrides the rule's."""
    remedy: str = ""
    """Overrides the rule's."""
    replaces: bool = False
    extent: float | None = None
    """How bad it is, for a fault that an edit can lessen. One no worse than what is deployed is the deployed fault."""
    unknown: Unknown | None = None
    """Why the field could not be judged."""
    deletes: str = ""
    """What an edit in place deletes, such as "the pool default-pool"."""
    is_approvable: bool = True
    is_deployed: bool | None = None
    """Whether the deployed resource has this fault too, where the rule knows best. Such a fault only warns."""


class Unreadable(Exception):
    """A rule read a value that is unknown, or of another type than it asked for."""

    def __init__(self, field: Field, unknown: Unknown | None, wanted: str = "") -> None:
        self.problem = Problem(field, f"This must be {wanted}.", unknown=unknown)


class Field:
    """A place in a resource: its value, its path, and its value in the deployed version.

    Stepping never fails: below a missing field, fields are missing, and below an unknown one, unknown.
    Reading an unknown value raises Unreadable, which ends the rule and is reported as not checked.
    """

    __slots__ = ("path", "raw", "resource", "was")

    def __init__(self, resource: Resource, raw: Any, was: Any = None, path: FieldPath = ()) -> None:
        self.resource = resource
        self.raw = raw
        self.was = was
        self.path = path

    def __getitem__(self, steps: str | int | FieldPath) -> Field:
        """The field below: `["spec"]`, `["spec.region"]` or `[0]`. The steps of a path are taken as they are."""
        if not isinstance(steps, tuple):
            steps = _split(steps)
        raw, was = self.raw, self.was
        for step in steps:
            if raw is not None:
                raw = raw.get(step) if type(raw) is dict else _step(raw, step)
            if was is not None:
                was = was.get(step) if type(was) is dict else _step(was, step)
        return Field(self.resource, raw, was, self.path + steps)

    def at(self, path: FieldPath) -> Field:
        return self[path]

    @property
    def old(self) -> Field:
        """The same place in the deployed version. A resource's own `old.present` tells an update from a creation."""
        return Field(self.resource, self.was, None, self.path)

    @property
    def present(self) -> bool:
        """Whether it is written at all, even as `{}` or `""`."""
        if type(self.raw) is Unknown:
            raise Unreadable(self, self.raw)
        return self.raw is not None

    @property
    def value(self) -> Any:
        """The whole value, of any type."""
        if self.present and isinstance(self.raw, dict | list) and (unknown := unknown_in(self.raw)):
            raise Unreadable(self, unknown)
        return self.raw

    @property
    def unknown(self) -> Problem | None:
        """What to yield in place of reading an unknown value, for a rule that goes on to other fields."""
        unknown = unknown_in(self.raw)
        return Problem(self, "", unknown=unknown) if unknown else None

    @property
    def text(self) -> str:
        """The string, or "" if unset."""
        if type(self.raw) is str:
            return self.raw
        return self._typed(str, "text") or ""

    @property
    def number(self) -> int:
        """The whole number, or 0 if unset."""
        if type(self.raw) is int:
            return self.raw
        return self._typed(int, "a whole number") or 0

    @property
    def flag(self) -> bool:
        """The boolean, or False if unset."""
        return self.raw is not None and bool(self._typed(bool, "true or false"))

    @property
    def changed(self) -> bool:
        """Whether it differs from the deployed value. Null, false and empty values are all unset."""
        return bool(self.raw != self.was) and not same(self.value, self.old.value)

    def items(self) -> list[Field]:
        """A list's items, paired with the deployed ones by position."""
        return [self.at((position,)) for position in range(len(self._typed(list, "a list") or ()))]

    def entries(self) -> list[tuple[str, Field]]:
        """A map's keys and values, sorted, as Pulumi hands them over."""
        return [(key, self.at((key,))) for key in sorted(self._typed(dict, "a map") or ())]

    def named(self) -> list[Field]:
        """A list's items, paired with the deployed ones by `name`."""
        before = {item["name"].text: item.raw for item in reversed(self.old.items())}
        items = [(item, item["name"].text) for item in self.items()]
        return [self._item(i, name, item.raw, before.get(name)) for i, (item, name) in enumerate(items)]

    def removed(self) -> Iterator[Field]:
        """The deployed list's items whose `name` is gone. Only their `old` has a value."""
        names = {item["name"].text for item in self.items()}
        for item in self.old.items():
            if (name := item["name"].text) not in names:
                yield self._item(-1, name, None, item.raw)

    def problem(self, message: str, remedy: str = "") -> Problem:
        return Problem(self, message, remedy=remedy)

    def warning(self, message: str, remedy: str = "") -> Problem:
        return Problem(self, message, WARNING, remedy)

    def not_checked(self, reason: str) -> Problem:
        """Says aloud that the rule could not be applied here."""
        return Problem(self, "", unknown=Unknown(reason))

    def frozen(self, consequence: str, remedy: str = "") -> Problem:
        """A forbidden change, worded as what changes and then `consequence`, a sentence."""
        return Problem(self, f"{self.change}. {consequence}", remedy=remedy)

    @property
    def change(self) -> str:
        if self.path and isinstance(last := self.path[-1], int) and (self.raw is None or self.was is None):
            item = show(last.name) if isinstance(last, Item) else "This item"
            return f"{item} is {'removed' if self.raw is None else 'added'}"
        return f"This changes from {show(self.was)} to {show(self.raw)}"

    def _item(self, position: int, name: str, raw: Any, was: Any) -> Field:
        return Field(self.resource, raw, was, (*self.path, Item(position, name)))

    def _typed(self, wanted: type, description: str) -> Any:
        if self.raw is None or type(self.raw) is wanted:
            return self.raw
        raise Unreadable(self, self.raw if type(self.raw) is Unknown else None, description)


def repeats(fields: Iterable[Field]) -> Iterator[Problem]:
    """A problem for each text that an earlier field has too."""
    seen = set()
    for field in fields:
        if field.text and field.text in seen:
            yield field.problem(f"{show(field.raw)} is repeated.", "Keep one, or tell them apart.")
        seen.add(field.text)


@cache
def _split(steps: str | int) -> FieldPath:
    return tuple(steps.split(".")) if isinstance(steps, str) else (steps,)


def _step(value: Any, step: str | int) -> Any:
    if type(value) is list and isinstance(step, int):
        return value[step] if step < len(value) else None
    return value if type(value) is Unknown else None
