"""The Pulumi program: reads the stack's config, admits all of it, then builds the components."""

import gc
from collections import defaultdict

import pulumi

from clusterguard import components
from clusterguard.core.resources import Resource
from clusterguard.deploy.guard import Guard
from clusterguard.platforms import PLATFORMS


def run() -> None:
    """Deploys every entry of the stack's config, or raises RunError having touched nothing."""
    gc.disable()  # A run is short, and the SDK's imports alone would set off many full collections.
    guard = Guard.current()
    new = guard.settings.version(guard.settings.config, PLATFORMS, guard.deployed.resources)
    entries: dict[str | int, dict[str, list[Resource]]] = defaultdict(lambda: defaultdict(list))
    for resource in new.resources:
        entries[resource.origin.entry[0]][str(resource.origin.entry[1])].append(resource)
    classes = {each.key: getattr(components, each.component) for each in PLATFORMS if each.key in entries}

    guard.admit(new, [()], [component.look_up for component in classes.values()])

    for key, component in classes.items():
        pulumi.export(
            key, {name: component.admitted(name, resources).outputs for name, resources in entries[key].items()}
        )
