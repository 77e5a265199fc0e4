"""The second line of defence: the engine asks here before it creates, updates or deletes a guarded resource."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import pulumi

from clusterguard.core.destruction import announced, blocked_destroy, under_protection
from clusterguard.core.findings import ERROR, Finding
from clusterguard.core.graph import reachable
from clusterguard.core.guard_rules import unreadable_state
from clusterguard.core.kinds import Role
from clusterguard.core.redaction import Redactor
from clusterguard.core.resources import Resource
from clusterguard.core.values import Data, leaves
from clusterguard.deploy import sdk
from clusterguard.deploy.registrations import Registration
from clusterguard.readers.properties import UNKNOWN_IN_PREVIEW, as_secret
from clusterguard.readers.records import APPROVED_HOOK, DELETE_HOOK, PROTECTION_HOOK
lazy from clusterguard.deploy.guard import Guard

_ON_DRY_RUN = pulumi.ResourceHookOptions(on_dry_run=True)


class Hooks:
    """The hooks' names are recorded in the state, so they are part of the stack format."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._create = pulumi.ResourceHook("clusterguard-create", self._before_create, _ON_DRY_RUN)
        self._update = pulumi.ResourceHook("clusterguard-update", self._before_update, _ON_DRY_RUN)
        # A state that names a delete hook cannot delete that resource without it, so both are always registered.
        self._protection = pulumi.ResourceHook(PROTECTION_HOOK, self._before_delete, _ON_DRY_RUN)
        self._delete = pulumi.ResourceHook(DELETE_HOOK, self._before_delete, _ON_DRY_RUN)
        self._approved: dict[str, pulumi.ResourceHook] = {}
        self._created: set[str] = set()
        self._undecided: set[str] = set()
        """What a preview shows as replaced only because an input is unknown. The update is asked again."""
        self._watchers: list[asyncio.Future[None]] = []
        self._unexpected: list[str] = []

    def binding(
        self, *, stops_delete: bool, is_ours: bool, approved_instances: Mapping[str, str]
    ) -> pulumi.ResourceHookBinding:
        """Any delete hook in the state makes a plain `pulumi destroy` refuse before it deletes anything.

        `approved_instances` is written into the names of create hooks that do nothing. Those are the one record that
        changes in the same step as the resource, and they let a later run tell that a `replace` approval has been used.
        """
        before_create: list[pulumi.ResourceHook | pulumi.ResourceHookFunction] = [self._create]
        for fingerprint, created in approved_instances.items():
            name = f"{APPROVED_HOOK}{fingerprint}-{created}"
            if name not in self._approved:
                self._approved[name] = pulumi.ResourceHook(name, lambda args: None)
            before_create.append(self._approved[name])
        binding = pulumi.ResourceHookBinding(before_create=before_create, before_update=[self._update])
        if stops_delete:
            binding.before_delete = [self._protection if is_ours else self._delete]
        return binding

    async def registered(self) -> None:
        """The SDK closes their channel as the program ends, and gRPC crashes on a call that starts after that."""
        hooks = (self._create, self._update, self._protection, self._delete, *self._approved.values())
        await asyncio.gather(*map(sdk.registration_of, hooks), return_exceptions=True)

    def expect_creation(self, registration: Registration) -> None:
        """The state lacks this resource. If the engine gives it an id without creating it, the state is wrong."""
        self._watchers.append(asyncio.ensure_future(self._watch(registration)))

    async def contradictions(self) -> list[Finding]:
        """Once every resource is registered."""
        await asyncio.gather(*self._watchers, return_exceptions=True)
        return self._contradictions()

    async def _watch(self, registration: Registration) -> None:
        if isinstance(registration.resource, pulumi.CustomResource):
            resolved = await sdk.resolve(registration.resource.id)
            if resolved.is_known and str(registration.urn) not in self._created:
                self._unexpected.append(str(registration.urn))

    def _contradictions(self) -> list[Finding]:
        remedy = "Run the update again. An inline program must export the state just before each update."
        return [unreadable_state(f"the engine has {urn}, which it lacks", remedy) for urn in self._unexpected[:1]]

    async def _before_create(self, args: pulumi.ResourceHookArgs) -> None:
        self._created.add(args.urn)
        self._stop_for(self._contradictions())
        judge, registration = self._guard.judge, self._guard.registrations.by_urn[args.urn]
        inputs = await as_recorded(args.new_inputs or {})
        self._stop_for(self._guard.externals.judge(registration, inputs))
        old = judge.deployed_self(registration.judged) if registration.judged else None
        if not (old and old.urn and registration.judged) or judge.permits.may_replace(old):
            return
        if pulumi.runtime.is_dry_run() and any(value == UNKNOWN_IN_PREVIEW for _, value in leaves(inputs)):
            self._undecided.add(args.urn)
            pulumi.log.warn(f"{old.origin.name} previews as replaced, since an input is not known yet.")
            return
        lost = reachable(old, judge.deployed.dependants)
        finding = announced(registration.judged, lost)
        if old.kind.role is Role.OPAQUE and (edited := _edited_inputs(old.body, registration.judged.body)):
            finding = replace(finding, message=f"{finding.message} These inputs have changed: {', '.join(edited)}.")
        self._stop_for(under_protection(finding, lost, is_approved=False))

    async def _before_update(self, args: pulumi.ResourceHookArgs) -> None:
        registration = self._guard.registrations.by_urn[args.urn]
        if self._guard.is_expected_to_be_new(registration):
            self._unexpected.append(args.urn)
        self._stop_for(self._contradictions())
        self._stop_for(self._guard.externals.judge(registration, await as_recorded(args.new_inputs or {})))
        # A program that waits for an output opens the gate before the stack has been reviewed.
        if registration.judged and not pulumi.runtime.is_dry_run():
            self._stop_for(self._guard.judge.review_put_off(registration.judged))

    def _before_delete(self, args: pulumi.ResourceHookArgs) -> None:
        if args.urn in self._undecided:
            return
        guard = self._guard
        registration = guard.registrations.by_urn.get(args.urn)
        # A destroy gives a resource that has moved its new URN.
        urns = registration.all_urns if registration else [args.urn]
        deployed = next((self._deployed_by_urn[urn] for urn in urns if urn in self._deployed_by_urn), [])
        if (args.urn, args.id) in guard.state.old_copies and all(old.id != args.id for old in deployed):
            return  # An earlier update replaced it.
        if guard.state.urns.isdisjoint(urns):
            self._unexpected.append(args.urn)
            self._stop_for(self._contradictions())
        for old in deployed:
            if not guard.judge.permits.may_delete(old):
                self._stop_for([blocked_destroy(old, guard.judge.permits.protector(old))])

    def _stop_for(self, findings: list[Finding]) -> None:
        if errors := [finding for finding in findings if finding.severity is ERROR]:
            self._guard.reporter.stop_step(list(map(Redactor(self._guard.judge.secrets).finding, errors)))

    @cached_property
    def _deployed_by_urn(self) -> Mapping[str, list[Resource]]:
        """A component that only records manifests stands for all of them."""
        index = defaultdict(list)
        for old in self._guard.judge.deployed.resources:
            index[old.urn].append(old)
        return index


def _edited_inputs(old: Data, new: Data) -> list[str]:
    return sorted(name for name in old | new if old.get(name) != new.get(name))


async def as_recorded(value: Any) -> Any:
    """A hook's inputs as a state would have them. The SDK hands a secret over as an Output."""
    if isinstance(value, pulumi.Output):
        resolved = await sdk.resolve(value)
        if not resolved.is_known:
            return UNKNOWN_IN_PREVIEW
        inner = await as_recorded(resolved.value)
        return as_secret(inner) if resolved.is_secret else inner
    if isinstance(value, Mapping):
        return {key: await as_recorded(part) for key, part in value.items()}
    if isinstance(value, list):
        return [await as_recorded(item) for item in value]
    return UNKNOWN_IN_PREVIEW if sdk.is_unknown(value) else value
