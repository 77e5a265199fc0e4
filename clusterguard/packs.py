"""The entry point of the policy packs."""

import gc
import os

from clusterguard.deploy.engine import engine_above
from clusterguard.deploy.pack_state import PackState
from clusterguard.readers.errors import InputError


def serve(name: str, *categories: str) -> None:
    """Runs the rules of those categories as one pack."""
    gc.disable()  # The imports below would set off many full collections.
    try:
        engine = engine_above()
    except InputError:
        engine = None
    state = PackState(engine, os.environ)  # Its export runs while the rest is imported.

    # These are not `lazy`, or the analyzer would load only after the collector is back on.
    from clusterguard.core.rules import Category
    from clusterguard.deploy import analyzer
    from clusterguard.deploy.pack import Pack

    pack = Pack([Category(category) for category in categories], state, os.environ)
    gc.freeze()
    gc.enable()
    analyzer.serve(name, pack)
