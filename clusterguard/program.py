"""The Pulumi program: reads the stack's config, admits all of it, then builds the components."""

from __future__ import annotations  # Or the dataclass would load the components, and the SDKs with them.

import asyncio
import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import pulumi

from clusterguard.deploy.environment import Launch, current_environment
lazy from clusterguard.components import BY_TYPE, GkeCluster, GkeNetwork, Keypair, KopsCluster, MachineConfig, Shoot
lazy from clusterguard.deploy import sdk
lazy from clusterguard.deploy.arguments import snake_case
lazy from clusterguard.deploy.guard import Guard
lazy from clusterguard.platforms.registry import PLATFORM_BY_KEY, is_entry_itself


@dataclass(frozen=True)
class Stack:
    """The components of the stack's config, by their keys."""

    gke_networks: dict[str, GkeNetwork] = field(default_factory=dict)
    gke_clusters: dict[str, GkeCluster] = field(default_factory=dict)
    keypairs: dict[str, Keypair] = field(default_factory=dict)
    shoots: dict[str, Shoot] = field(default_factory=dict)
    machine_configs: dict[str, MachineConfig] = field(default_factory=dict)
    kops_clusters: dict[str, KopsCluster] = field(default_factory=dict)


def run() -> Stack:
    """Deploys every entry of the stack's config. If any is refused, it ends the program having touched nothing."""
    launch = current_environment().launch()  # The export runs while the rest is imported.
    with _collector_paused(launch):
        return _run(launch)


def _run(launch: Launch) -> Stack:
    admitted = Guard.current(launch).entries.admit_config()

    built: dict[str, dict[str, Any]] = defaultdict(dict)
    for resource in admitted:
        if resource.entry and is_entry_itself(resource):
            section, name = resource.entry.section, resource.entry.name
            arguments = {snake_case(key): value for key, value in resource.written.items()}
            built[section][name] = BY_TYPE[PLATFORM_BY_KEY[section].component](name, **arguments)
    for section, components in built.items():
        pulumi.export(section, {name: component.outputs for name, component in components.items()})
    # One turn of the loop starts the registrations. Without it the SDK waits on its outputs in quadratic time.
    sdk.block_on(asyncio.sleep(0))
    return Stack(**{snake_case(section): components for section, components in built.items()})


def guard_plain_resources(also: Iterable[str]) -> None:
    launch = current_environment().launch()  # The export runs while the rest is imported.
    with _collector_paused(launch):
        Guard.current(launch).cover_plain_resources(also)


@contextmanager
def _collector_paused(launch: Launch) -> Iterator[None]:
    """Imports would set off many full collections. What they load lives to the end, so later ones skip it too."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if launch.export:  # An inline program's process lives on, and would keep each run's garbage.
            gc.freeze()
        if was_enabled:
            gc.enable()
