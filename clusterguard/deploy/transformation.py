"""Sees each resource as the program constructs it, and gives a guarded one the options that the guard relies on."""

import pulumi

from clusterguard.core.approvals import Approval, instances_to_record
from clusterguard.core.destruction import deletes_first
from clusterguard.core.kinds import Role
from clusterguard.core.operations import Operation
from clusterguard.core.paths import render
from clusterguard.core.resources import Key, Resource
from clusterguard.deploy.registrations import Declaration, Registration, TypeAndName
from clusterguard.readers.records import external_origin
lazy from clusterguard.deploy.guard import Guard


class Transformation:
    """This is the SDK's older kind of transformation. The newer kind drops `delete_before_replace=False`."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._expected: dict[TypeAndName, Resource] = {}
        self.constructed: dict[Key, pulumi.Resource] = {}
        """The SDK's object for each guarded resource."""

    def expect(self, type: str, name: str, resource: Resource) -> None:
        """The next resource of that type and name is the one that stands for this admitted resource."""
        self._expected[TypeAndName(type, name)] = resource

    def __call__(self, args: pulumi.ResourceTransformationArgs) -> pulumi.ResourceTransformationResult | None:
        guard = self._guard
        if args.resource in guard.registrations:
            return None  # A component lists this transformation too, in case its parent is older than the guard.
        declared = Declaration(args.type_, args.name, args.props, args.opts)
        registration = guard.registrations.add(declared, guard.registrations.urn_of(args.opts.parent), args.resource)
        opts = self.options_of(registration, declared) or guard.remote.watching(args, registration.urn)
        return None if opts is args.opts else pulumi.ResourceTransformationResult(args.props, opts)

    def options_of(self, registration: Registration, declared: Declaration) -> pulumi.ResourceOptions | None:
        """Its own options with the guard's, or None if it is not guarded."""
        guard = self._guard
        if ours := self._expected.pop(TypeAndName(declared.type, declared.name), None):
            registration.judged = ours
            stops_delete = self._stops_delete(ours)
        elif guard.externals.enter(registration, declared):
            entered = registration.judged
            stops_delete = guard.externals.stops_delete(registration, declared) or bool(
                entered and self._stops_delete(entered)
            )
        else:
            return None
        registration.is_guarded = True
        opts = pulumi.ResourceOptions.merge(declared.opts, self._options(registration, stops_delete=stops_delete))
        if opts.delete_before_replace is None and _is_named(registration.judged):
            opts.delete_before_replace = True  # Under --replace, Pulumi would make another of the same name first.
        return opts

    def _options(self, registration: Registration, *, stops_delete: bool) -> pulumi.ResourceOptions:
        guard, resource = self._guard, registration.judged
        old = guard.judge.deployed_self(resource) if resource else None
        is_ours = bool(resource and resource.entry)
        approved_instances = instances_to_record(self._approvals_of(registration), old)
        options = pulumi.ResourceOptions(
            hooks=guard.hooks.binding(
                stops_delete=stops_delete, is_ours=is_ours, approved_instances=approved_instances
            ),
            delete_before_replace=self._deletes_first(resource, old),
        )
        if registration.resource:  # A remote component's children come too late to wait for the program's last line.
            registration.is_addition = self._is_addition(resource, old)
            options.depends_on = guard.gate.hold(is_addition=registration.is_addition)
        if registration.external_kind and registration.external_kind.is_part and not old:
            options.delete_before_replace = None  # No cluster uses it yet. Its hooks only show it to the rules.
        if is_ours and old and old.urn not in ("", str(registration.urn)):
            # Whatever has moved it, be it a new key, a new parent or an adoption, it is the same in the cloud.
            options.aliases = [old.urn]
            registration.aliases.append(old.urn)
        if resource and registration.resource:
            self.constructed[resource.key] = registration.resource
        if guard.has_engine and guard.is_expected_to_be_new(registration):
            guard.hooks.expect_creation(registration)
        return options

    def _stops_delete(self, resource: Resource) -> bool:
        judge = self._guard.judge
        old, owner = judge.deployed_self(resource), judge.current(resource.links.owner)
        if resource.lifecycle.protected or (owner and owner.lifecycle.protected):
            return True
        if resource.kind.role is Role.MEMBER and not (resource.links.owner or resource.lifecycle.retained):
            return True  # Its cluster is in another stack, and may be protected.
        # Only an update lifts protection. Any other command goes by what is deployed.
        is_update = self._guard.command.operation is Operation.UPDATE
        return not is_update and old is not None and judge.permits.protector(old) is not None

    def _deletes_first(self, resource: Resource | None, old: Resource | None) -> bool | None:
        """Never without a permit: the engine would delete a named resource before a hook could refuse its create."""
        if resource and resource.kind.holds_nothing:
            return True  # A grant that is made again is the same grant, so deleting the old one afterwards revokes it.
        if not (resource and old and self._guard.judge.permits.may_replace(old)):
            return False
        return deletes_first(resource, old)

    def _is_addition(self, resource: Resource | None, old: Resource | None) -> bool:
        """A deployed cluster waits for a new part of its own, so that is not held back longer than the cluster."""
        if old and old.urn:
            return False
        owner = self._guard.judge.current(resource.links.owner) if resource and resource.kind.is_part else None
        return not (owner and self._guard.judge.deployed_self(owner))

    def _approvals_of(self, registration: Registration) -> list[Approval]:
        """Those that name the resource as a whole. A program's new resource has not been judged yet."""
        origin = registration.judged.origin if registration.judged else external_origin(registration.urn)
        return self._guard.judge.overrides.approvals_of(origin.name, render(origin.root, by_name=True))


def _is_named(resource: Resource | None) -> bool:
    """Whether its program chose its name."""
    return resource is not None and "name" in resource.body and ("name",) not in resource.defaulted
