"""What a rule can see besides its own resource."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Any, TypeVar

from clusterguard.core.fields import Field
from clusterguard.core.resources import Key, Kind, Resource

T = TypeVar("T")


class Context:
    """One version of every resource under judgement, each as its root Field."""

    def __init__(self, roots: Iterable[Field], deployed: Mapping[Key, Resource], today: date, deploying: bool) -> None:
        self.roots = {root.resource.key: root for root in roots}
        self.today = today
        self.deploying = deploying
        """True in a preview or an update, where context was read from the servers; False offline."""
        self.replaced: set[Key] = set()
        """The keys of what the change replaces. It is complete once the immutability rules have run."""
        self.removed: list[Resource] = []
        """The deployed resources that the change takes out."""
        self._deployed = deployed
        self._computed: dict[tuple[Any, ...], Any] = {}
        self._by_kind: dict[Kind, list[Field]] = defaultdict(list)
        self._by_owner: dict[tuple[Key | None, Kind], list[Field]] = defaultdict(list)
        for root in self.roots.values():
            self._by_kind[root.resource.kind].append(root)
            self._by_owner[root.resource.owner, root.resource.kind].append(root)

    def all(self, kind: Kind) -> list[Field]:
        return self._by_kind.get(kind, [])

    def owner(self, field: Field) -> Field | None:
        """The cluster that a resource belongs to, if it is under judgement too."""
        return self.roots.get(field.resource.owner) if field.resource.owner else None

    def members(self, field: Field, kind: Kind) -> list[Field]:
        """The resources of one kind that belong to a cluster."""
        return self._by_owner.get((field.resource.key, kind), [])

    def deployed(self, field: Field) -> Resource | None:
        return self._deployed.get(field.resource.key)

    def once(self, compute: Callable[..., T], *roots: Field) -> T:
        """`compute(*roots, self)`, worked out once per run, so that rules share work and stay linear."""
        key = (compute, *roots)
        if key not in self._computed:
            self._computed[key] = compute(*roots, self)
        return self._computed[key]  # type: ignore[no-any-return]
