"""Maps a path in a resource's body back to what the user wrote."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from clusterguard.core.findings import Place, Source
from clusterguard.core.paths import FieldPath, render


class Spelling(Protocol):
    """How a file format spells the paths of a body, if not as the provider does."""

    def written(self, path: FieldPath) -> FieldPath: ...

    def in_body(self, written: FieldPath) -> FieldPath:
        """The inverse of `written`."""


class Origin(NamedTuple):
    name: str
    """What findings and approvals call the resource."""
    entry: FieldPath = ()
    """Its path in the stack's config. It is empty for a manifest, and for another program's resource."""
    source: Source | None = None
    part: str = ""
    aliases: Mapping[FieldPath, FieldPath] = frozendict()
    """Where body paths are written, if not under the entry by the same name."""
    derived: frozenset[FieldPath] = frozenset()
    """The body paths whose values follow from its cluster's fields."""
    spelling: Spelling | None = None

    @classmethod
    def of_entry(cls, entry: FieldPath, source: Source | None = None, part: str = "") -> Origin:
        return cls(render(entry), entry, source, part)

    @property
    def root(self) -> FieldPath:
        """The written path of the whole body."""
        return (*self.entry, "parts", self.part) if self.part else self.entry

    def written(self, path: FieldPath) -> FieldPath:
        for length in range(len(path), 0, -1):
            if path[:length] in self.aliases:
                return self.aliases[path[:length]] + path[length:]
        return self.root + (self.spelling.written(path) if self.spelling else path)

    def locate(self, written: FieldPath) -> Place:
        return self.source.locate(written) if self.source else Place()
