"""The entry point of the policy packs."""

import gc
import os

from clusterguard.deploy.export import Export


def serve(name: str, *categories: str) -> None:
    """Runs the rules of those categories as one pack."""
    gc.disable()  # A run is short, and builds almost no cycles.
    stack = [os.environ.get(f"PULUMI_{part}") for part in ("ORGANIZATION", "PROJECT", "STACK")]
    # The export starts before the imports below, and so before the update has changed anything.
    export = Export("/".join(filter(None, stack)), None) if all(stack[1:]) else None

    from clusterguard.core.rules import Category
    from clusterguard.deploy import analyzer
    from clusterguard.deploy.pack import Pack

    analyzer.serve(name, Pack([Category(category) for category in categories], export))
