"""Tells a removed resource from one that was constructed before our components were imported, and so never seen.

The engine is not asked. It also answers for a removed resource, once it has refreshed that.
"""

from collections.abc import Sequence

from clusterguard.core.resources import Provenance, Resource
from clusterguard.deploy import sdk
from clusterguard.deploy.registrations import Registrations


def still_declared(missing: Sequence[Resource], seen: Registrations) -> list[Resource]:
    """Whatever is not known to be declared counts as removed."""
    candidates = [old for old in missing if old.provenance is Provenance.EXTERNAL]
    if not candidates:
        return []
    earlier = [each for each in sdk.resources_constructed() if each not in seen]
    urns = {sdk.block_on(sdk.resolve(each.urn)).value for each in earlier}
    return [old for old in candidates if old.urn in urns]
