"""When a row of a table holds. A condition's path starts where its row's does, or at the root if it begins with /."""

from collections.abc import Callable
from typing import Any, NamedTuple

from clusterguard.core.context import Context
from clusterguard.core.fields import Field
from clusterguard.core.values import as_yaml
from clusterguard.platforms.text_formats import minor_version


class Site(NamedTuple):
    """Where a row is being applied."""

    here: Field
    """What the row's paths start from: the root, or one match of the `under` that the row is in."""
    root: Field
    context: Context
    version: Callable[[Site], str]
    """Finds the Kubernetes version, or "" if there is none to see."""

    def field(self, path: str) -> Field:
        if path.startswith("/"):
            return self.root[path[1:]]
        return self.here[path] if path else self.here


class Condition(NamedTuple):
    clause: str
    """It completes "when", as "`isoBoot` is true" does."""
    holds: Callable[[Site], object]


def has_value(field: Field) -> bool:
    """As in Go, false, 0, "" and [] are the same as no value. `{}` is one, as it often turns a feature on."""
    return field.present and field.raw not in (False, "", [])


def listed(values: tuple[Any, ...], word: str = "or") -> str:
    *others, last = map(as_yaml, values)
    return f"{', '.join(others)} {word} {last}" if others else last


def quoted(path: str) -> str:
    return f"`{path.removeprefix('/')}`"


def is_set(path: str) -> Condition:
    return Condition(f"{quoted(path)} is set", lambda site: has_value(site.field(path)))


def is_unset(path: str) -> Condition:
    return Condition(f"{quoted(path)} is not set", lambda site: not has_value(site.field(path)))


def is_written(path: str) -> Condition:
    """Even as false, 0 or ""."""
    return Condition(f"{quoted(path)} is set", lambda site: site.field(path).present)


def equals(path: str, *values: Any) -> Condition:
    return Condition(f"{quoted(path)} is {listed(values)}", lambda site: site.field(path).value in values)


def differs(path: str, *values: Any) -> Condition:
    """It holds for an unset field too."""
    return Condition(f"{quoted(path)} is not {listed(values)}", lambda site: site.field(path).value not in values)


def any_of(*conditions: Condition) -> Condition:
    clause = " or ".join(each.clause for each in conditions)
    return Condition(clause, lambda site: any(each.holds(site) for each in conditions))


def all_of(*conditions: Condition) -> Condition:
    clause = " and ".join(each.clause for each in conditions)
    return Condition(clause, lambda site: all(each.holds(site) for each in conditions))


def from_version(first: str) -> Condition:
    """Like `before_version`, it does not hold if the version cannot be seen."""
    return Condition(f"Kubernetes is {first} or later", lambda site: _is_before(site, first) is False)


def before_version(first: str) -> Condition:
    return Condition(f"Kubernetes is older than {first}", lambda site: _is_before(site, first) is True)


def _is_before(site: Site, version: str) -> bool | None:
    own, other = minor_version(site.version(site)), minor_version(version)
    return own < other if own and other else None
