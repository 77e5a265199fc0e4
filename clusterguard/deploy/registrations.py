"""The resources that the program has constructed, each with the URNs by which the engine will know it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pulumi

from clusterguard.core.kinds import Kind
from clusterguard.core.resources import Resource
from clusterguard.readers.urns import Urn


class TypeAndName(NamedTuple):
    """What tells which resource is being constructed, before it has a URN."""

    type: str
    name: str


class Declaration(NamedTuple):
    """A resource as a program gives it."""

    type: str
    name: str
    props: Mapping[str, Any]
    opts: pulumi.ResourceOptions


@dataclass(eq=False)
class Registration:
    """The engine tells a URN only once it has acted on the resource, which is too late. So it is worked out here."""

    resource: pulumi.Resource | None
    """The SDK's object. A child of a remote component has none."""
    urn: Urn
    parent: Registration | None
    aliases: list[Any]
    is_imported: bool
    registrations: Registrations
    is_guarded: bool = False
    is_addition: bool = False
    """Whether it is guarded, and the update has to create it. Its URN may still be in the state."""
    external_kind: Kind | None = None
    """Its kind, if it is guarded and is not one of our components' children."""
    judged: Resource | None = None
    """What it stands for, if it is guarded and has been entered."""

    @cached_property
    def former_urns(self) -> list[Urn]:
        """Those that its aliases and its parents' give it, by the engine's rules."""
        own = [self._aliased(alias) for alias in self.aliases]
        if not self.parent:
            return own
        inherited = []
        for former_parent in self.parent.former_urns:
            for urn in (self.urn, *own):
                name = urn.name
                if name.startswith(self.parent.urn.name):  # A child that is named after its parent is renamed with it.
                    name = former_parent.name + name.removeprefix(self.parent.urn.name)
                inherited.append(former_parent.child(urn.type, name))
        return own + inherited

    @property
    def all_urns(self) -> list[str]:
        return [str(urn) for urn in (self.urn, *self.former_urns)]

    def has_moved(self, deployed_urns: frozenset[str]) -> bool:
        return str(self.urn) not in deployed_urns and not deployed_urns.isdisjoint(self.all_urns)

    def _aliased(self, alias: Any) -> Urn:
        value_of = self.registrations.value_of
        alias = value_of(alias)
        if isinstance(alias, str):
            return Urn.parse(alias)
        # An Alias has `...` for whatever has not changed.
        given = {name: value_of(value) for name, value in vars(alias).items() if value is not ...}
        parent = self.parent.urn if self.parent else self.urn.root()
        if "parent" in given:
            parent = self.registrations.urn_of(given["parent"])
        urn = parent.child(given.get("type_") or self.urn.type, given.get("name") or self.urn.name)
        return urn._replace(stack=given.get("stack") or urn.stack, project=given.get("project") or urn.project)


class Registrations:
    def __init__(self, root: Urn, wait_for: Callable[[pulumi.Output[Any]], Any]) -> None:
        self._root, self._wait_for = root, wait_for
        self._by_resource: dict[pulumi.Resource, Registration] = {}
        self.by_urn: dict[str, Registration] = {}

    def __contains__(self, resource: pulumi.Resource) -> bool:
        return resource in self._by_resource

    def add(self, declared: Declaration, parent: Urn, resource: pulumi.Resource | None = None) -> Registration:
        urn, opts = parent.child(declared.type, declared.name), declared.opts
        known_parent = self.by_urn.get(str(parent))
        registration = Registration(resource, urn, known_parent, list(opts.aliases or ()), bool(opts.import_), self)
        self.by_urn[str(urn)] = registration
        if resource:
            self._by_resource[resource] = registration
        return registration

    def urn_of(self, parent: pulumi.Resource | str | None) -> Urn:
        if not parent or parent is pulumi.runtime.get_root_resource():
            return self._root
        if isinstance(parent, str):
            return Urn.parse(parent)
        if parent in self._by_resource:
            return self._by_resource[parent].urn
        return Urn.parse(self.value_of(parent.urn))  # It was constructed before the guard began.

    def value_of(self, value: Any) -> Any:
        return self._wait_for(value).value if isinstance(value, pulumi.Output) else value
