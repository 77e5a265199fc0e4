"""Pairs each proposed resource with its deployed self, and prepares both for the rules."""

from datetime import date
from functools import cached_property

from clusterguard.core.context import Context
from clusterguard.core.fields import Field
from clusterguard.core.findings import Finding
from clusterguard.core.resources import Key, Resource
from clusterguard.core.rules import SHAPE
from clusterguard.core.shapes import Mistake, conform
from clusterguard.core.values import INVALID, Data, map_leaves, overlaid


def pair(old: list[Resource], new: list[Resource]) -> dict[Key, Resource]:
    """The deployed resources by the key of their proposed version."""
    unclaimed = {resource.key: resource for resource in old}
    paired = {resource.key: unclaimed.pop(resource.key) for resource in new if resource.key in unclaimed}
    for resource in new:
        for key in resource.former_keys:
            if resource.key not in paired and key in unclaimed:
                paired[resource.key] = unclaimed.pop(key)
    return paired


class Comparison:
    """Both versions, paired, checked against their shapes, defaulted and normalised."""

    def __init__(self, old: list[Resource], new: list[Resource], today: date, deploying: bool) -> None:
        self.deployed = pair(old, new)
        claimed = {resource.key for resource in self.deployed.values()}
        self.removed = [resource for resource in old if resource.key not in claimed and not resource.kind.is_context]
        self.added = [resource for resource in new if resource.key not in self.deployed]
        self.mistakes: list[Finding] = []
        self._old = old
        self._old_bodies = {resource.key: _deployed_body(resource) for resource in old}
        self.context = Context([self._root(resource) for resource in new], self.deployed, today, deploying)
        self.context.removed = self.removed

    @cached_property
    def before(self) -> Context:
        """The deployed version as if it were being created, to tell which faults it already has."""
        roots = (Field(resource, self._old_bodies[resource.key]) for resource in self._old)
        return Context(roots, {}, self.context.today, self.context.deploying)

    def _root(self, resource: Resource) -> Field:
        kind, origin, body = resource.kind, resource.origin, resource.body
        deployed = self.deployed.get(resource.key)
        was = self._old_bodies[deployed.key] if deployed else None
        if kind.shape:
            mistakes: list[Mistake] = []
            body = conform(body, kind.shape, mistakes)
            self.mistakes += [SHAPE.finding(origin, origin.written(path), text, remedy="") for path, text in mistakes]
        if kind.prepare:
            body = kind.prepare(body, was)
        for path in resource.ignored if deployed else ():
            body = overlaid(body, was, path)
        return Field(resource, body, was)


def _deployed_body(resource: Resource) -> Data:
    kind, body = resource.kind, resource.body
    if kind.shape:
        mistakes: list[Mistake] = []
        body = conform(body, kind.shape, mistakes)
        if mistakes:  # What is deployed is never refused, so that a bad field can be taken out.
            body = map_leaves(body, lambda value: None if value is INVALID else value)
    return kind.prepare(body, None) if kind.prepare else body
