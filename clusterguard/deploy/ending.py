"""Judges the stack as a whole when the program has run, before the engine deletes anything."""

import asyncio
from collections.abc import Awaitable, Callable

import pulumi

from clusterguard.core.admit import Scope
from clusterguard.core.destruction import blocked_destroy
from clusterguard.core.findings import Finding
from clusterguard.core.operations import Operation
from clusterguard.core.resources import Resource
from clusterguard.core.verdict import Verdict
from clusterguard.deploy import sdk
from clusterguard.deploy.gate import A_MOMENT_SECONDS, PATIENCE_SECONDS
from clusterguard.deploy.registrations import Registration
from clusterguard.deploy.unseen import still_declared
lazy from clusterguard.deploy.guard import Guard


class ProgramEnding:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._has_held_back = False

    async def after_last_line(self, wait_for_registrations: Callable[[], Awaitable[None]]) -> None:
        guard = self._guard
        guard.gate.stay_shut()
        if guard.gate.is_holding and not await self._may_open_gate():
            self._has_held_back = True
            await guard.hooks.registered()
            return  # What is held is never registered, so it cannot be waited for.
        guard.gate.open()
        try:
            await wait_for_registrations()
        except Exception:
            guard.reporter.end_if_refused()  # The engine has stopped for our hook, and fails whatever is in flight.
            raise

    async def before_deletes(self) -> None:
        guard, operation = self._guard, self._guard.command.operation
        guard.reporter.end_if_refused()
        if not self._has_held_back:
            guard.reporter.report(Verdict(await guard.hooks.contradictions()), ", and deleted nothing")
        if not self._has_held_back and await self._may_have_skipped_a_move():
            guard.reporter.refuse(
                "A step failed in an update that also moves a guarded resource, so clusterguard let nothing be "
                "deleted. Fix the failure, and run the update again."
            )
        guard.externals.warn_of_unmet_types()
        if operation is Operation.DESTROY:
            guard.reporter.report(self._review_destroy(), ", and deleted nothing")
        elif operation is not Operation.REFRESH:
            guard.reporter.report(self._review(), ", and removed nothing")
        if self._has_held_back:  # The engine would take what was never registered for removed.
            guard.reporter.refuse("clusterguard held this update back for a reason that has passed. Run it again.")

    async def _may_have_skipped_a_move(self) -> bool:
        """Under --continue-on-error the engine skips what waits for a failed step, and goes on to its deletes.

        A skipped resource keeps its old record. If it has an alias, the engine may delete what that record depends on,
        and so corrupt the state.
        """
        guard = self._guard
        if pulumi.runtime.is_dry_run() or guard.command.operation is not Operation.UPDATE:
            return False
        everything = list(guard.registrations.by_urn.values())
        moved = [each for each in everything if each.is_guarded and each.has_moved(guard.state.urns)]
        if not moved:
            return False
        for each in moved if guard.command.is_targeted else everything:
            if isinstance(each.resource, pulumi.CustomResource) and not (await sdk.resolve(each.resource.id)).is_known:
                return True
        return False

    async def _may_open_gate(self) -> bool:
        """What is deployed goes first. Additions follow only once that has not been refused."""
        guard = self._guard
        if guard.reporter.has_refused:
            return False
        # What seems to be removed may yet be constructed in an `apply`, once what it waits for has been registered.
        may_yet_arrive = bool(guard.judge.missing())
        is_allowed = self._review().allowed
        if not (is_allowed or may_yet_arrive):
            return False
        if is_allowed and not guard.gate.additions.is_holding:
            return True
        await self._let_the_deployed_through(only_guarded=is_allowed)
        return not guard.reporter.has_refused and (is_allowed or not guard.gate.is_holding or self._review().allowed)

    async def _let_the_deployed_through(self, *, only_guarded: bool) -> None:
        """One of them may depend on an addition, so this waits no longer than the gate's patience."""
        guard, loop = self._guard, asyncio.get_running_loop()
        deadline = loop.time() + PATIENCE_SECONDS
        awaited: set[Registration] = set()
        while loop.time() < deadline and not guard.reporter.has_refused:
            guard.gate.deployed.release()
            fresh = {each for each in guard.registrations.by_urn.values() if each.is_guarded or not only_guarded}
            fresh = set(filter(self._is_deployed_here, fresh - awaited))
            if not fresh:
                return
            awaited |= fresh
            registering = [asyncio.ensure_future(sdk.resolve(each.resource.urn)) for each in fresh if each.resource]
            await asyncio.wait(registering, timeout=deadline - loop.time(), return_when=asyncio.FIRST_EXCEPTION)
            await asyncio.sleep(A_MOMENT_SECONDS)

    def _is_deployed_here(self, registration: Registration) -> bool:
        """Whether this process registers it, and does so without the additions being let through."""
        if registration.resource is None or registration.is_addition:
            return False
        return not self._guard.state.urns.isdisjoint(registration.all_urns)

    def _review(self) -> Verdict:
        guard, judge = self._guard, self._guard.judge
        is_only_config = not (guard.entries.component_count or guard.externals.count or judge.missing())
        if is_only_config and not (judge.put_off or judge.overrides.approvals or judge.overrides.waivers):
            return Verdict(guard.config.reader.common.findings)  # The whole config has been judged together.
        scope = Scope(validates=self._validates, audits=guard.entries.audits)
        verdict = judge.review(scope, excuses_unknown=pulumi.runtime.is_dry_run())
        if not verdict.allowed and (unseen := still_declared(judge.missing(), guard.registrations)):
            for old in unseen:
                judge.keep(old)
            verdict = judge.review(scope, excuses_unknown=pulumi.runtime.is_dry_run())
        return Verdict([*guard.config.reader.common.findings, *verdict.findings], verdict.lifted)

    def _validates(self, resource: Resource) -> bool:
        return resource.intent is not None or self._guard.externals.validates(resource)

    def _review_destroy(self) -> Verdict:
        """A destroy of the whole stack is refused as a whole. Under --target, the hooks refuse what they are asked."""
        judge = self._guard.judge
        unhooked = set(judge.missing())
        findings: list[Finding] = []
        for old in judge.deployed.resources:
            if judge.permits.needs_approval_to_destroy(old):
                judge.admit_destroying(old)
            if judge.permits.may_destroy(old) or (self._guard.command.is_targeted and old not in unhooked):
                continue
            protector = judge.permits.protector(old)
            findings.append(blocked_destroy(protector or old, protector))
        return Verdict(findings)
