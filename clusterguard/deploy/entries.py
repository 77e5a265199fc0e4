"""The first line of defence: nothing of an entry is constructed until its change has been admitted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pulumi

from clusterguard.cloud.lifecycle import following_renames
from clusterguard.core.addresses import EntryAddress
from clusterguard.core.observed import LookUpFailed
from clusterguard.core.operations import Operation
from clusterguard.core.overrides import Override
from clusterguard.core.platform import Section
from clusterguard.core.resources import Resource
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import Data
from clusterguard.deploy.arguments import Arguments
from clusterguard.deploy.registrations import TypeAndName
from clusterguard.platforms.registry import PLATFORM_BY_KEY, PLATFORM_OF, is_entry_path, is_in_config, join
from clusterguard.readers.urns import Urn
lazy from clusterguard.deploy.guard import Guard


class Admitted(NamedTuple):
    """What one component may construct."""

    resources: list[Resource]
    """Its own children, and then those of its members."""
    after: Sequence[pulumi.Resource] = ()
    """The resources that its arguments came from."""


class Entries:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._waiting: dict[TypeAndName, Admitted] = {}
        """What has been admitted ahead of its component."""
        self._judged: set[EntryAddress] = set()
        self.component_count = 0
        """How many components have been admitted one at a time, rather than as part of the whole config."""
        self.has_clusters = self.has_protected_clusters = False

    def admit_config(self) -> list[Resource]:
        """Judges every entry of the stack's config together. It does not return if they are refused."""
        judge = self._guard.judge
        new = self._guard.config.reader.whole(judge.deployed)
        in_scope = list(filter(is_in_config, judge.deployed.resources))
        return self._admit(new, in_scope, None, (), is_whole_config=True)

    def admit(
        self,
        section: Section,
        name: str,
        arguments: Data,
        opts: pulumi.ResourceOptions | None,
        cluster: Resource | None = None,
    ) -> Admitted:
        """Judges a component by its arguments, unless it has just been admitted with the config or with its cluster."""
        component = TypeAndName(section.component, name)
        if component not in self._waiting:
            self._admit_component(section, name, arguments, opts, cluster)
        return self._waiting.pop(component)

    def audits(self, override: Override) -> bool:
        """Without `guard()`, one that names a resource may be for a pack. A destroy uses those of removals."""
        if self._guard.command.operation is Operation.DESTROY:
            return False
        return self._guard.externals.applies_rules or not override.resource

    def _admit_component(
        self,
        section: Section,
        name: str,
        arguments: Data,
        opts: pulumi.ResourceOptions | None,
        cluster: Resource | None,
    ) -> None:
        guard, address = self._guard, EntryAddress(section.key, name)
        if address in self._judged:
            noun = section.component.rpartition(":")[2]
            guard.reporter.refuse(f"There are two {noun} components named {name}. Rename one.")
        self.component_count += 1
        reader = Arguments(guard.wait_for)
        written = reader.plain({key: value for key, value in arguments.items() if value is not None}, section.shape)
        new = guard.config.reader.component(section, name, written, guard.judge.deployed, cluster)
        resources = [_under_former_names(each, opts) for each in new.resources]
        resources = join(resources, guard.judge.deployed, guard.judge.current)
        keys = (key for each in resources for key in (each.key, *each.lifecycle.former_keys))
        addresses = [address, *(key.address.entry for key in keys if isinstance(key.address, EntryAddress))]
        new = replace(
            new, resources=resources, secrets=frozenset(reader.secrets), marked_secret=frozenset(reader.secrets)
        )
        self._admit(new, guard.judge.deployed_under(addresses), opts, reader.dependencies, is_whole_config=False)

    def _admit(
        self,
        new: Snapshot,
        in_scope: list[Resource],
        opts: pulumi.ResourceOptions | None,
        after: Sequence[pulumi.Resource],
        *,
        is_whole_config: bool,
    ) -> list[Resource]:
        guard = self._guard
        guard.secret_values |= new.secrets
        # The state was read before any entry was constructed, so a create that it has pending is an earlier update's.
        leftovers = [finding for finding in guard.state.snapshot.findings if is_entry_path(finding.path)]
        marked_secret = new.marked_secret | guard.config.marked_secret
        new = replace(new, findings=[*leftovers, *new.findings], marked_secret=marked_secret)
        outcome = ", and touched nothing" if is_whole_config else ""
        try:
            verdict = guard.judge.admit_entries(
                new,
                in_scope,
                guard.cloud(opts),
                lambda each: is_whole_config and self._is_about_config(each),
                has_dependencies=bool(after) or bool(opts and opts.depends_on is not None),
            )
        except LookUpFailed as error:
            guard.reporter.refuse(f"clusterguard refused this change{outcome}. {error}")
        guard.reporter.report(verdict, outcome)
        admitted = [guard.judge.current(each.key) or each for each in new.resources]
        self._set_aside(admitted, after)
        return admitted

    def _is_about_config(self, override: Override) -> bool:
        """One that is about a component of its own is audited when the program has ended."""
        section = override.path.partition(".")[0]
        return self.audits(override) and section in PLATFORM_BY_KEY

    def _set_aside(self, resources: list[Resource], after: Sequence[pulumi.Resource]) -> None:
        by_component: dict[TypeAndName, list[Resource]] = defaultdict(list)
        for resource in resources:
            assert resource.entry
            address = resource.entry
            platform = PLATFORM_BY_KEY.get(address.section) or PLATFORM_OF[resource.kind]
            self._judged.add(address.entry)
            self.has_clusters |= resource.kind.is_cluster
            self.has_protected_clusters |= resource.kind.is_cluster and resource.lifecycle.protected
            if is_in_config(resource):
                by_component[TypeAndName(platform.component, address.name)].append(resource)
            if platform.member_section and (address.member or not is_in_config(resource)):
                by_component[TypeAndName(platform.member_section.component, address.component_name)].append(resource)
        self._waiting |= {component: Admitted(own, after) for component, own in by_component.items()}


def _under_former_names(resource: Resource, opts: pulumi.ResourceOptions | None) -> Resource:
    """An alias of a component that gives it another name renames its entry."""
    if not (opts and opts.aliases and resource.entry):
        return resource
    names = [
        Urn.parse(alias).name if isinstance(alias, str) else getattr(alias, "name", None) for alias in opts.aliases
    ]
    addresses = [resource.entry._replace(name=name) for name in names if isinstance(name, str)]
    return following_renames(resource, [resource.key._replace(address=address) for address in addresses])
