"""Puts the resources that a program declares directly under the same law as our components' children."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import pulumi

from clusterguard.core.addresses import ProgramAddress
from clusterguard.core.destruction import announced
from clusterguard.core.findings import Finding
from clusterguard.core.graph import reachable
from clusterguard.core.kinds import Kind, Role
from clusterguard.core.operations import Operation
from clusterguard.core.paths import dig, parse
from clusterguard.core.resources import Key, Provenance, Resource
from clusterguard.core.shapes import suggest
from clusterguard.core.values import PENDING, Data, leaves, overlaid
from clusterguard.core.verdict import Verdict
from clusterguard.deploy import sdk
from clusterguard.deploy.arguments import Arguments, camel_case
from clusterguard.deploy.registrations import Declaration, Registration
from clusterguard.platforms.registry import is_entry_path
from clusterguard.readers.opaque import NO_TYPES, as_displayed, opaque_kind
from clusterguard.readers.records import Records, external_origin, guarded_kind
lazy from clusterguard.deploy.guard import Guard
lazy from clusterguard.formats.pulumi import Record

_UNRESOLVED = sdk.Resolved(None, is_known=False, is_secret=False, resources=set())


class Externals:
    """Importing our components gives the clusters and pools among them the law. `guard()` adds the rules."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self.applies_rules = False
        self.also = NO_TYPES
        self.count = 0
        self._has_clusters = self._has_protected_clusters = False

    def enter(self, registration: Registration, args: Declaration) -> bool:
        """Notes a resource as it is constructed, and returns whether it is guarded."""
        kind = guarded_kind(args.type, self.also)
        if not (kind or self.applies_rules):
            return False
        kind = kind or opaque_kind(args.type)
        judge, name = self._guard.judge, external_origin(registration.urn).name
        former_keys = [Key(kind, ProgramAddress(urn)) for urn in registration.all_urns]
        old = next(filter(None, map(judge.deployed.find, former_keys)), None)
        if args.opts.id is not None or args.opts.urn is not None:  # The program only reads it.
            if old and old.id == self._guard.registrations.value_of(args.opts.id):
                judge.keep(old, str(registration.urn))  # The engine lets go of it, and it stays in the cloud.
            return False
        if not (old or self._guards_a_new(kind)):
            return False
        registration.external_kind = kind
        self.count += 1
        self._has_clusters |= kind.is_cluster
        self._has_protected_clusters |= self._asks_protection(kind, args) and kind.is_cluster
        # The state was read before this was registered, so a create that it has pending is an earlier update's.
        self._guard.reporter.report(Verdict(self._leftovers.get(name, [])))
        if old:
            registration.judged = judge.keep(old, str(registration.urn), protected=self._asks_protection(kind, args))
            self._refuse_importing_another(registration.judged, old, args.opts.import_)
        if kind.role is Role.MEMBER:
            self._foresee(registration, kind, old, args)
        if old and not judge.permits.may_replace(old) and self._cannot_wait_for_a_hook(registration, name):
            self._judge_now(registration, old, args)
        return True

    def judge(self, registration: Registration, inputs: Data) -> list[Finding]:
        """Judges a resource by the inputs that a hook was given. Its warnings are shown when the program ends."""
        if not (registration.external_kind and (registration.judged or self.applies_rules)):
            return []
        proposed = self._read(registration, registration.external_kind, inputs)
        return list(self._admit(registration, proposed, validate=self.applies_rules).findings)

    def validates(self, resource: Resource) -> bool:
        return self.applies_rules and resource.provenance is Provenance.EXTERNAL

    def stops_delete(self, registration: Registration, args: Declaration) -> bool:
        """What can be told before a resource has been linked to its cluster."""
        kind = registration.external_kind
        assert kind
        if registration.resource is None and not kind.holds_nothing:
            return True  # Nothing else keeps the engine from deleting a remote component's child first.
        if kind.role is Role.OPAQUE:
            return args.type in self.also and not args.opts.retain_on_delete
        if kind.role is Role.MEMBER and not registration.judged:
            # A new pool may belong to any cluster in sight. If there is none, it belongs to another stack's.
            entries = self._guard.entries
            if self._has_protected_clusters or entries.has_protected_clusters:
                return True
            if not (self._has_clusters or entries.has_clusters):
                return True
        return self._asks_protection(kind, args)

    def warn_of_unmet_types(self) -> None:
        """A slip in `also` would otherwise leave a database unguarded in silence."""
        if not self.also.tokens:
            return
        types = {each.urn.type for each in self._guard.registrations.by_urn.values()}
        types |= {old.kind.type for old in self._guard.judge.deployed.resources}
        for token in sorted(self.also.tokens - types - set(map(as_displayed, types))):
            pulumi.log.warn(
                f"`also` names {token}, but this stack has no resource of that type.{suggest(token, types)}"
            )

    def _guards_a_new(self, kind: Kind) -> bool:
        if kind.role is Role.OPAQUE:
            return kind.type in self.also
        return self.applies_rules or not kind.is_part

    def _asks_protection(self, kind: Kind, args: Declaration) -> bool:
        return kind.is_protected({camel_case(name): value for name, value in args.props.items()})

    def _refuse_importing_another(self, resource: Resource, old: Resource, import_id: str | None) -> None:
        """The engine would delete the deployed one, and calls no hook before it has decided that."""
        judge = self._guard.judge
        if import_id and old.recorded and import_id != (old.recorded.import_id or old.id):
            self._guard.reporter.report(judge.admit_external(resource, validate=False))
            if not judge.permits.may_replace(old):
                self._guard.reporter.report(Verdict([announced(resource, reachable(old, judge.deployed.dependants))]))

    def _cannot_wait_for_a_hook(self, registration: Registration, name: str) -> bool:
        """Whether the engine may delete it first: if an approval could allow that, or if we cannot forbid it."""
        if registration.resource is None and self._guard.command.operation in (Operation.UPDATE, Operation.UNKNOWN):
            return True
        return not self._approved_names.isdisjoint((name, ""))

    def _judge_now(self, registration: Registration, old: Resource, args: Declaration) -> None:
        """A named resource must be deleted before it is made again, and that is settled before any hook is called.

        This makes the program wait for the inputs, so it is done only where it must be.
        """
        proposed = self._declared(registration, old.kind, old, args, Arguments(self._guard.wait_for))
        verdict = self._admit(registration, proposed, validate=self.applies_rules)
        if not verdict.allowed:
            self._guard.reporter.report(verdict)

    def _foresee(self, registration: Registration, kind: Kind, old: Resource | None, args: Declaration) -> None:
        """A hook sees one pool, and only as it is touched. Until then, an Output is taken to be what is deployed."""
        resource = self._declared(registration, kind, old, args, Arguments(lambda output: _UNRESOLVED))
        body = resource.body
        for path, value in leaves(resource.body):
            if old and value is PENDING:
                body = overlaid(body, old.body, path)
        self._guard.judge.foresee(replace(resource, body=body))

    def _declared(
        self,
        registration: Registration,
        kind: Kind,
        old: Resource | None,
        args: Declaration,
        arguments: Arguments,
    ) -> Resource:
        """The resource as the program's arguments have it."""
        shapes = kind.provider.inputs or {}
        inputs = {}
        for name, value in args.props.items():
            if value is not None:
                inputs[camel_case(name)] = arguments.plain(value, shapes.get(camel_case(name)))
        self._guard.judge.secrets |= arguments.secrets
        proposed = self._read(registration, kind, {})
        body = {name: value for name, value in inputs.items() if value is not None}
        if old:
            for path in old.defaulted:  # The provider has not filled in its defaults yet.
                if dig(body, path) is None:
                    body = overlaid(body, old.body, path)
        ignored = tuple(parse(camel_case(path)) for path in args.opts.ignore_changes or ())
        return replace(proposed, body=body, lifecycle=proposed.lifecycle._replace(ignored=ignored))

    def _read(self, registration: Registration, kind: Kind, inputs: Data) -> Resource:
        urn, *aliases = registration.all_urns
        records = Records(deploying=True)
        resource = records.resource(
            kind, Record(urn=urn, type=registration.urn.type, inputs=inputs, aliases=aliases), {}
        )
        self._guard.judge.secrets |= records.secrets
        return resource

    def _admit(self, registration: Registration, proposed: Resource, *, validate: bool) -> Verdict:
        if entered := registration.judged:
            proposed = replace(proposed, lifecycle=proposed.lifecycle._replace(protected=entered.lifecycle.protected))
        verdict = self._guard.judge.admit_external(proposed, validate=validate)
        registration.judged = self._guard.judge.current(proposed.key)
        return verdict

    @cached_property
    def _approved_names(self) -> set[str]:
        """The resources that approvals name. "" stands for an approval that could be meant for any."""
        return {each.resource for each in self._guard.judge.overrides.approvals if not is_entry_path(each.path)}

    @cached_property
    def _leftovers(self) -> dict[str, list[Finding]]:
        by_resource = defaultdict(list)
        for finding in self._guard.state.snapshot.findings:
            if not is_entry_path(finding.path):
                by_resource[finding.resource].append(finding)
        return by_resource
