"""Tells a removed resource from one that is still declared, but that the guard's transformation never saw.

That is one which was constructed before our components were imported.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pulumi

from clusterguard.core.resources import Provenance, Resource
from clusterguard.deploy import sdk

if TYPE_CHECKING:
    from clusterguard.deploy.guard import Guard

_GET_RESOURCE = "pulumi:pulumi:getResource"


class Unseen:
    def __init__(self, guard: "Guard") -> None:
        self._guard = guard
        self._engine_can_tell = False

    def before_first_resource(self) -> None:
        """After a refresh, the engine answers for removed resources too. That shows only while none is registered."""
        first = next(filter(_is_external, self._guard.state.snapshot.resources), None)
        self._engine_can_tell = first is not None and not _engine_has(first.urn)

    def still_declared(self, missing: Sequence[Resource]) -> list[Resource]:
        """Whatever is not known to be declared counts as removed."""
        candidates = list(filter(_is_external, missing))
        if not candidates:
            return []
        if self._engine_can_tell:
            return [old for old in candidates if _engine_has(old.urn)]
        earlier = [each for each in sdk.resources_constructed() if each not in self._guard.registrations]
        urns = {sdk.block_on(sdk.resolve(each.urn)).value for each in earlier}
        return [old for old in candidates if old.urn in urns]


def _is_external(resource: Resource) -> bool:
    return resource.provenance is Provenance.EXTERNAL


def _engine_has(urn: str) -> bool:
    try:
        pulumi.runtime.invoke(_GET_RESOURCE, {"urn": urn})
    except Exception:  # The SDK raises no narrower type.
        return False
    return True
