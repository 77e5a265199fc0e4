"""Keeps the live value of every field that the config of an adopted cluster or pool leaves out."""

from collections.abc import Iterable, Iterator
from typing import Any

from clusterguard.cloud.lifecycle import ignoring
from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.paths import FieldPath, dig
from clusterguard.core.resources import Provenance, Resource
from clusterguard.core.rules import Check
from clusterguard.core.values import Data, Unknown, merged, overlaid
from clusterguard.platforms.gke.changes import cleared_by_omission
from clusterguard.platforms.gke.facts import MayHoldSecrets
from clusterguard.platforms.gke.live import live_inputs, metadata_values


def keeping_live_values(resource: Resource, old: Resource) -> Resource:
    """The resource, with `ignoreChanges` on each omitted input that the provider would otherwise clear.

    The state remembers that list. So a field that was once written, and is taken out later, is cleared as usual.
    """
    if isinstance(dig(old.outputs, ("nodeConfig",)), Unknown) or metadata_values([old.outputs]):
        resource = resource.with_fact(MayHoldSecrets())
    if old.provenance is Provenance.EXTERNAL:
        live = merged(old.body, live_inputs(old))
        return ignoring(resource, cleared_by_omission(resource.kind, live, resource.body))
    if not old.recorded:
        return resource
    kept = [path for path in old.lifecycle.ignored if dig(resource.body, path) is None and _is_plain(path)]
    # Where the config now writes a part of what was kept, the rest of that stays.
    partly_written: Data = {}
    for path in old.lifecycle.ignored:
        if path not in kept and _is_plain(path):
            partly_written = overlaid(partly_written, old.body, path)
    return ignoring(resource, [*kept, *cleared_by_omission(resource.kind, partly_written, resource.body)])


def seeing_live_values(check: Check) -> Check:
    """A hardening check that takes each field which an adopted resource's config leaves out at its live value.

    What it finds there is not this change's doing, so it only warns.
    """

    def test(root: Field, context: Context) -> Iterable[Problem]:
        old = context.deployed(root) if root.resource.provenance is Provenance.ADOPTED else None
        if old and old.outputs:
            return test_live(root, old, context)
        return check.test(root, context)

    def test_live(root: Field, old: Resource, context: Context) -> Iterator[Problem]:
        once_written = {} if old.provenance is Provenance.EXTERNAL else root.was
        whole = Field(root.resource, _filled_in(root.raw, once_written, live_inputs(old)), root.was)
        for problem in check.test(whole, context):
            is_live = dig(root.raw, problem.field.path) is None and problem.field.raw is not None
            yield problem._replace(is_deployed=True) if is_live else problem

    return check._replace(test=test)


def _filled_in(written: Any, once_written: Any, live: Any) -> Any:
    """A field that was written before, and has been taken out, does not keep its live value."""
    if written is None and once_written is None:
        return live
    if not (isinstance(written, dict) and isinstance(live, dict)):
        return written
    filled = {name: _filled_in(written.get(name), dig(once_written, (name,)), value) for name, value in live.items()}
    return written | {name: value for name, value in filled.items() if value is not None}


def _is_plain(path: FieldPath) -> bool:
    """A path into a list, or with a wildcard, is one that the user wrote."""
    return all(isinstance(step, str) and step != "*" for step in path)
