"""What a rule can see besides its own resource."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from clusterguard.core.fields import Field
from clusterguard.core.kinds import Kind
from clusterguard.core.paths import FieldPath
from clusterguard.core.resources import Key, Provenance, Resource
from clusterguard.core.values import Unknown


@dataclass(frozen=True, eq=False, kw_only=True)
class Context:
    roots: Mapping[Key, Field]
    """Every proposed resource, as its root field."""
    today: date
    paired: Mapping[Key, Resource] = field(default_factory=dict)
    """The deployed resources, by the key of their proposed self."""
    removed: Sequence[Resource] = ()
    """The deployed resources that the change takes out."""
    replaced: frozenset[Key] = frozenset()
    """What the change replaces. The immutability rules work that out, so for them it is empty."""
    replaceable: frozenset[Key] = frozenset()
    """What a `replace` approval lets the provider replace besides."""
    marked_secret: frozenset[str] = frozenset()
    opaque: Mapping[FieldPath, Unknown] = field(default_factory=dict)
    """The config paths that could not be read. What seems to be missing may be under one of them."""
    _computed: dict[tuple[Any, ...], Any] = field(default_factory=dict, init=False)

    def all(self, kind: Kind) -> list[Field]:
        return self._by_kind.get(kind, [])

    def owner(self, field: Field) -> Field | None:
        """The cluster that a resource belongs to, if it is being judged too."""
        owner = field.resource.links.owner
        return self.roots.get(owner) if owner else None

    def members(self, field: Field, kind: Kind) -> list[Field]:
        """The resources of one kind that belong to a cluster."""
        return self._by_owner.get((field.resource.key, kind), [])

    def deployed(self, field: Field) -> Resource | None:
        return self.paired.get(field.resource.key)

    def is_being_adopted(self, field: Field) -> bool:
        """Whether this change takes over something that another program or a person made."""
        if field.resource.provenance is not Provenance.ADOPTED:
            return False
        old = self.deployed(field)
        return old is not None and old.provenance is Provenance.EXTERNAL

    def is_secret(self, field: Field) -> bool:
        """Whether the user made this value a secret."""
        if isinstance(field.raw, Unknown):
            return field.raw.is_secret
        return isinstance(field.raw, str) and field.raw in self.marked_secret

    def deleted(self, kind: Kind, identity: Hashable | None) -> Resource | None:
        """The resource of ours with that identity in the cloud, if this change deletes it."""
        return self._deleted.get((kind, identity)) if identity else None

    def once[T](self, compute: Callable[..., T], *roots: Field) -> T:
        """`compute(*roots, self)`, worked out once, so that rules share work and stay linear."""
        key = (compute, *roots)
        if key not in self._computed:
            self._computed[key] = compute(*roots, self)
        return self._computed[key]  # type: ignore[no-any-return]

    @cached_property
    def _by_kind(self) -> dict[Kind, list[Field]]:
        return _grouped(self.roots.values(), lambda resource: resource.kind)

    @cached_property
    def _by_owner(self) -> dict[tuple[Key | None, Kind], list[Field]]:
        return _grouped(self.roots.values(), lambda resource: (resource.links.owner, resource.kind))

    @cached_property
    def _deleted(self) -> dict[tuple[Kind, Hashable], Resource]:
        return {(old.kind, old.identity): old for old in self.removed if old.entry and not old.lifecycle.retained}


def _grouped[T](roots: Iterable[Field], group_of: Callable[[Resource], T]) -> dict[T, list[Field]]:
    groups = defaultdict(list)
    for root in roots:
        groups[group_of(root.resource)].append(root)
    return groups
