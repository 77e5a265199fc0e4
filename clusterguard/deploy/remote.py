"""Guards the children of a component that runs in another process, such as one written in another language.

The SDK never constructs them, so the engine is asked to show us each one. That newer kind of transformation cannot
forbid deleting first. So a child is judged before the engine acts on it, and always gets the delete hook.
"""

import asyncio

import pulumi

from clusterguard.deploy import sdk
from clusterguard.deploy.hooks import as_recorded
from clusterguard.deploy.registrations import Declaration
from clusterguard.readers.properties import Unwrapper
from clusterguard.readers.records import address_of
from clusterguard.readers.urns import Urn
lazy from clusterguard.deploy.guard import Guard


class RemoteChildren:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard

    def watching(self, args: pulumi.ResourceTransformationArgs, urn: Urn) -> pulumi.ResourceOptions:
        """The resource's options, with our transform if it may be a remote component."""
        if not (isinstance(args.resource, pulumi.ComponentResource) and self._guard.has_engine) or address_of(str(urn)):
            return args.opts
        opts = pulumi.ResourceOptions.merge(args.opts, pulumi.ResourceOptions(transforms=[self._on_registration]))

        def spare_a_local_one() -> None:
            """Which it is shows only once it is constructed. The transform costs a call for each child."""
            if opts.transforms and sdk.is_local_component(args.resource):
                opts.transforms.remove(self._on_registration)

        asyncio.get_event_loop().call_soon(spare_a_local_one)
        return opts

    async def _on_registration(self, args: pulumi.ResourceTransformArgs) -> pulumi.ResourceTransformResult | None:
        guard = self._guard
        if not args.opts.parent:
            return None
        parent = Urn.parse((await sdk.resolve(args.opts.parent.urn)).value)
        if str(parent.child(args.type_, args.name)) in guard.registrations.by_urn:
            return None  # This process constructed it.
        unwrapper = Unwrapper(deploying=True)
        declared = Declaration(args.type_, args.name, unwrapper.plain(await as_recorded(args.props)), args.opts)
        with guard.reporter.without_unwinding():
            guard.judge.secrets |= unwrapper.secrets
            opts = guard.transformation.options_of(guard.registrations.add(declared, parent), declared)
        return pulumi.ResourceTransformResult(args.props, opts) if opts else None
