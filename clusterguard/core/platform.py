"""What a platform tells the guard: its kinds, its rules, its config key, and how an entry becomes resources."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from clusterguard.core.addresses import EntryAddress
from clusterguard.core.findings import Source
from clusterguard.core.graph import Deployed
from clusterguard.core.kinds import Kind
from clusterguard.core.observed import LookUp
from clusterguard.core.origins import Origin
from clusterguard.core.paths import FieldPath
from clusterguard.core.resources import Key, Resource
from clusterguard.core.rules import LoadChecks
from clusterguard.core.shapes import Shape
from clusterguard.core.values import Data


class ConfigEntry(NamedTuple):
    """One named item of the config. Its value fits the platform's shape, but any field may be Unknown."""

    address: EntryAddress
    value: Data
    source: Source | None
    deployed: Deployed
    read_file: Callable[[str], str]
    """Reads a file named relative to the project. It raises OSError or ValueError."""
    cluster: Resource | None = None
    """For a member that is a component of its own, the cluster that it was given."""

    @property
    def name(self) -> str:
        return self.address.own_name

    @property
    def path(self) -> FieldPath:
        return self.address.path

    @property
    def origin(self) -> Origin:
        return Origin.of_entry(self.path, self.source)

    def member(self, members: str, name: str, value: Data) -> ConfigEntry:
        return self._replace(address=self.address._replace(members=members, member=name), value=value)


@dataclass(frozen=True, eq=False, kw_only=True)
class Section:
    """One sort of entry, such as a GKE cluster."""

    key: str
    """The first step of its entries' paths. For a platform, that is its config key without `clusterguard:`."""
    component: str
    """The type token of the component that deploys an entry."""
    shape: Shape
    expand: Callable[[ConfigEntry], Iterable[Resource]]
    """Turns an entry into resources. This is the only home of our defaults."""
    members: str = ""
    """The entry's field that holds its members by name, such as a cluster's pools."""
    shared: Mapping[str, FieldPath] = field(default_factory=dict)
    """Its keys of `clusterguard:defaults`, and where in an entry each applies. `*` is every member."""
    fallbacks: Mapping[str, str] = field(default_factory=dict)
    """Entry fields that fall back to another config key, and are required in one place or the other."""
    file_fields: tuple[str, ...] = ()
    """Entry fields that name a file, so that editing the file changes the stack."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Platform(Section):
    kinds: tuple[Kind, ...]
    """The first is the one that an entry stands for."""
    checks: LoadChecks
    member_section: Section | None = None
    """How a member is read, if it has a component of its own."""
    join: Callable[[Sequence[Resource], Deployed, Callable[[Key], Resource | None]], list[Resource]] | None = None
    """Completes entries that refer to each other. The function that it is given finds what was admitted earlier."""
    connect: Callable[[Sequence[Resource]], list[Resource]] | None = None
    """Returns the resources of manifests, a state or another program in the same order, with their links set."""
    look_up: LookUp | None = None
    """Asks the cloud what the rules need to know before a deployment."""
    from_component: Callable[[EntryAddress, Data], Iterable[Resource]] | None = None
    """What is deployed, from the inputs of a component that has no children."""
