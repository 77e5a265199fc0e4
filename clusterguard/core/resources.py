"""What is judged: resources in their provider's or manifest's own shape, each remembering what the user wrote."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from clusterguard.core.findings import ERROR, Place, Severity, Source
from clusterguard.core.paths import Path, render
from clusterguard.core.shapes import Shape
from clusterguard.core.values import Data

_NOTHING: Mapping[Any, Any] = MappingProxyType({})


@dataclass(frozen=True, eq=False, kw_only=True)
class Kind:
    type: str
    """Pulumi's type token. A manifest's is `kubernetes:API_VERSION:KIND`."""
    noun: str
    also: tuple[str, ...] = ()
    """Other tokens that mean the same."""
    shape: Shape = None
    """What a body must fit, where no provider checks it."""
    prepare: Callable[[Data, Data | None], Data] | None = None
    """Defaults and normalises a body for the rules, given the deployed one. It must copy what it changes."""
    scope: Callable[[Data], Any] | None = None
    """What a manifest's name is unique within, if not its namespace."""
    removal: Severity | None = ERROR
    """How an unapproved removal is reported. None allows it."""
    part: str = ""
    """The name of a supporting resource that a cluster makes for itself."""
    is_renamable: bool = False
    """Whether its config entry takes `renamedFrom`."""
    is_cluster: bool = False
    """Whether deletion protection applies."""
    from_provider: tuple[str, ...] = ()
    """The settings of its provider that say where it is, unless its own inputs do."""
    protects: Callable[[Data], bool] | None = None
    """Whether these inputs make the provider itself refuse a delete."""
    is_context: bool = False
    """Whether rules only read it. Such an object is never deployed, and may come and go."""
    can_overlap: bool = False
    """Whether a replacement under another name can be made before the old one is deleted."""
    is_disposable: bool = False
    """Whether it holds nothing, so that the provider may replace it freely."""


class Key(NamedTuple):
    """What pairs a resource with its other version."""

    kind: Kind
    entry: Path
    """Its config entry's path; a manifest's namespace and name; or another program's URN."""
    detail: str = ""
    """What tells apart several of one kind in one entry."""


class Origin(NamedTuple):
    """Maps a path in a resource's body back to what the user wrote."""

    name: str
    entry: Path = ()
    """The path of its stack config entry. Empty for a manifest, or for another program's resource."""
    source: Source | None = None
    part: str = ""
    aliases: Mapping[Path, Path] = _NOTHING
    """Where body paths are written, if not under the entry by the same name."""
    derived: frozenset[Path] = frozenset()
    """Body paths whose values follow from the owner's fields."""

    @classmethod
    def of_entry(cls, entry: Path, source: Source | None = None, **details: Any) -> "Origin":
        return cls(render(entry), entry, source, **details)

    @property
    def root(self) -> Path:
        return (*self.entry, "parts", self.part) if self.part else self.entry

    def written(self, path: Path) -> Path:
        for length in range(len(path), 0, -1):
            if path[:length] in self.aliases:
                return self.aliases[path[:length]] + path[length:]
        return self.root + path

    def locate(self, written: Path) -> Place:
        return self.source.locate(written) if self.source else Place()


@dataclass(eq=False, slots=True)
class Resource:
    key: Key
    body: Data
    origin: Origin
    name: str = ""
    """Its logical name in Pulumi."""
    owner: Key | None = None
    """The key of the cluster that it belongs to."""
    needs: Mapping[str, tuple[Key, str]] = field(default_factory=dict)
    """Inputs that are another resource's output, as its key and the output's name. It is replaced with that one."""
    after: tuple[Key, ...] = ()
    """Other resources that must exist first."""
    former_keys: tuple[Key, ...] = ()
    ignored: tuple[Path, ...] = ()
    """Paths whose changes are never sent."""
    written: Data = field(default_factory=dict)
    """Its config entry, before our defaults."""
    settings: Data = field(default_factory=dict)
    """What its platform notes for its own rules and its component."""
    import_id: str | None = None
    """The id under which it is about to be adopted."""
    foreign: bool = False
    """Whether another program made it, or it was adopted."""
    presumed: bool = False
    """Whether we only presume that it exists as recorded, so that every refusal offers an approval."""
    retained: bool = False
    protected: bool = False
    live: Data | None = None
    """What the cloud last reported, when it was read from a state."""
    defaulted: tuple[Path, ...] = ()
    """The inputs that its provider filled in, such as an auto-name."""
    dependencies: Mapping[str, list[str]] = field(default_factory=dict)
    """The URNs that each input came from, as Pulumi recorded them."""
    id: str = ""
    urn: str = ""

    @property
    def kind(self) -> Kind:
        return self.key.kind
