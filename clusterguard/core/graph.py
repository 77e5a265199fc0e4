"""Pairs proposed resources with deployed ones, and finds what depends on what."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property

from clusterguard.core.kinds import Kind
from clusterguard.core.paths import dig
from clusterguard.core.resources import Key, Provenance, Resource


def pair(old: Iterable[Resource], new: Iterable[Resource]) -> dict[Key, Resource]:
    """The deployed resources by the key of their proposed self. A present key wins over someone's former one."""
    unclaimed = {resource.key: resource for resource in old}
    paired, renamed = {}, []
    for resource in new:
        if resource.key in unclaimed:
            paired[resource.key] = unclaimed.pop(resource.key)
        elif resource.lifecycle.former_keys:
            renamed.append(resource)
    for resource in renamed:
        if found := _first_of(resource.lifecycle.former_keys, unclaimed):
            paired[resource.key] = unclaimed.pop(found.key)
    return paired


def dependants_by_key(resources: Iterable[Resource]) -> dict[Key, list[Resource]]:
    """For each resource, those that are replaced with it."""
    dependants = defaultdict(list)
    for resource in resources:
        for needed in resource.links.needs.values():
            dependants[needed].append(resource)
    return dependants


def reachable[T](start: T, neighbours: Callable[[T], Iterable[T]]) -> list[T]:
    """`start`, and then all that `neighbours` leads to, each once."""
    found, seen = [start], {start}
    for each in found:
        for neighbour in neighbours(each):
            if neighbour not in seen:
                seen.add(neighbour)
                found.append(neighbour)
    return found


class Deployed:
    """What a stack holds, indexed."""

    def __init__(self, resources: Iterable[Resource] = ()) -> None:
        self.resources = list(resources)
        self.by_key = {resource.key: resource for resource in self.resources}

    def find(self, key: Key, former_keys: Iterable[Key] = ()) -> Resource | None:
        return self.by_key.get(key) or _first_of(former_keys, self.by_key)

    def external(self, kind: Kind, identity: Hashable | None) -> Resource | None:
        """That cloud resource, if another program has it in this stack."""
        return self._external.get((kind, identity)) if identity else None

    def dependants(self, resource: Resource) -> list[Resource]:
        return self._dependants.get(resource.key, [])

    def owner(self, resource: Resource) -> Resource | None:
        return self.by_key.get(resource.links.owner) if resource.links.owner else None

    @cached_property
    def _external(self) -> dict[tuple[Kind, Hashable], Resource]:
        return {(each.kind, each.identity): each for each in self.resources if each.provenance is Provenance.EXTERNAL}

    @cached_property
    def _dependants(self) -> dict[Key, list[Resource]]:
        return dependants_by_key(self.resources)


class Directory:
    """Finds the resources that an input can refer to."""

    def __init__(self, resources: Iterable[Resource] = ()) -> None:
        self.by_urn: dict[str, Resource] = {}
        self._by_name: dict[tuple[Kind, str], dict[Key, Resource]] = defaultdict(dict)
        for resource in resources:
            self.add(resource)

    def add(self, resource: Resource) -> None:
        """It takes the place of an earlier one with the same key and name."""
        self.by_urn[resource.urn] = resource
        name_at = resource.kind.naming.name_at
        name = dig(resource.outputs, name_at) or dig(resource.body, name_at)
        self._by_name[resource.kind, str(name)][resource.key] = resource

    def named(self, kind: Kind, reference: object) -> list[Resource]:
        if not isinstance(reference, str):
            return []
        return list(self._by_name.get((kind, kind.naming.name_in(reference)), {}).values())


def _first_of(keys: Iterable[Key], resources: Mapping[Key, Resource]) -> Resource | None:
    return next((resources[key] for key in keys if key in resources), None)
