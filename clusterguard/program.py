"""The Pulumi program: reads the stack's config, admits all of it, then builds the components."""

import asyncio
import gc
from collections import defaultdict

import pulumi
from pulumi.runtime.sync_await import _sync_await

from clusterguard.deploy.export import export_for_program


def run() -> None:
    """Deploys every entry of the stack's config, or raises RunError having touched nothing."""
    gc.disable()  # A run is short, and the SDK's imports alone would set off many full collections.
    export = export_for_program()  # It runs while the rest is imported.

    from clusterguard import components
    from clusterguard.core.resources import Resource
    from clusterguard.deploy.guard import Guard
    from clusterguard.platforms import PLATFORMS

    guard = Guard.current(export)
    new = guard.settings.version(guard.settings.config, PLATFORMS, guard.deployed.resources)
    entries: dict[str, dict[str, list[Resource]]] = defaultdict(lambda: defaultdict(list))
    for resource in new.resources:
        key, name = map(str, resource.origin.entry[:2])
        entries[key][name].append(resource)
    classes = {each.key: getattr(components, each.component) for each in PLATFORMS if each.key in entries}

    guard.admit(new, [()], [component.look_up for component in classes.values()])

    for key, component in classes.items():
        pulumi.export(key, {name: component.admitted(name, each).outputs for name, each in entries[key].items()})
    # One turn of the loop starts the registrations. Without it the SDK waits on its outputs in quadratic time.
    _sync_await(asyncio.sleep(0))
