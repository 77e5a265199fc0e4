"""What a platform tells the guard: its kinds, its config key, and how an entry becomes resources."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clusterguard.core.findings import Source
from clusterguard.core.paths import Path
from clusterguard.core.resources import Key, Kind, Origin, Resource
from clusterguard.core.shapes import Shape
from clusterguard.core.values import Data


class Entry(NamedTuple):
    """One named item of the config. Its value fits the platform's shape, but any field may be Unknown."""

    path: Path
    value: Data
    source: Source | None
    deployed: Mapping[Key, Resource]
    read_file: Callable[[str], str]
    """Reads a file named relative to the project. It raises OSError or ValueError."""

    @property
    def name(self) -> str:
        return str(self.path[-1])

    def origin(self, **details: Any) -> Origin:
        return Origin.of_entry(self.path, self.source, **details)


@dataclass(frozen=True, eq=False, kw_only=True)
class Platform:
    key: str
    """Its config key, without `clusterguard:`."""
    component: str
    """The class in `clusterguard.components` that deploys an entry."""
    kinds: tuple[Kind, ...]
    """The first is the one that an entry stands for."""
    shape: Shape
    expand: Callable[[Entry], Iterable[Resource]]
    """Turns an entry into resources. This is the only home of our defaults."""
    members: str = ""
    """The entry's field that holds its members by name, such as a cluster's pools."""
    member_component: str = ""
    defaults: Mapping[str, Path] = field(default_factory=dict)
    """Its keys of `clusterguard:defaults`, and where in an entry each applies. `*` is every member."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """Entry fields that fall back to another config key, and are required in one place or the other."""
    connect: Callable[[list[Resource]], None] | None = None
    """Sets `owner` and `needs` among resources that come from manifests or another program."""
