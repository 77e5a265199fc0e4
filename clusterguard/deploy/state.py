"""What is deployed, as a deployment must know it: whole, or not at all."""

from contextlib import suppress
from typing import Any, NamedTuple

from clusterguard.core.guard_rules import STATE_UNREADABLE, unreadable_state
from clusterguard.core.kinds import Role
from clusterguard.core.resources import Resource
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import unknown_in
from clusterguard.deploy.export import Export
from clusterguard.readers.errors import InputError
from clusterguard.readers.opaque import NO_TYPES, OpaqueTypes
from clusterguard.readers.pulumi_state import deployment_in, read_state

_NAME = "the export"


class StartingState(NamedTuple):
    """The stack as it was when the run began."""

    snapshot: Snapshot
    """The guarded resources. If the state cannot be read, it holds only the finding that says so."""
    urns: frozenset[str] = frozenset()
    """Those of all its resources, guarded or not."""
    old_copies: frozenset[tuple[str, str]] = frozenset()
    """The URN and id of each resource that an earlier update replaced and did not get to delete."""

    @classmethod
    def unreadable(cls, cause: object, remedy: str = STATE_UNREADABLE.remedy) -> StartingState:
        return cls(Snapshot(findings=[unreadable_state(cause, remedy)]))

    @property
    def is_readable(self) -> bool:
        return all(finding.rule != STATE_UNREADABLE.id for finding in self.snapshot.findings)


def from_export(export: Export, stack: str, project: str, also: OpaqueTypes = NO_TYPES) -> StartingState:
    import clusterguard.formats.pulumi  # noqa: F401  # pydantic loads while the export runs.

    try:
        state = from_document(export.result(), stack, project, also)
    except InputError as error:
        return StartingState.unreadable(error)
    if any(map(_has_secrets_to_judge, state.snapshot.resources)):
        with suppress(InputError):  # What stays encrypted refuses only if a rule needs it.
            return from_document(export.with_secrets(), stack, project, also)
    return state


def _has_secrets_to_judge(resource: Resource) -> bool:
    """An adopted pool's settings may be in its outputs alone. Every cluster has secret outputs, which no rule reads."""
    return bool(unknown_in(resource.body) or (resource.kind.role is Role.MEMBER and unknown_in(resource.outputs)))


def from_document(document: Any, stack: str, project: str, also: OpaqueTypes = NO_TYPES) -> StartingState:
    try:
        deployment = deployment_in(document, _NAME)
    except InputError as error:
        return StartingState.unreadable(error)
    state = read_state(deployment, _NAME, deploying=True, also=also)
    if state.stack and (state.stack, state.project) != (stack, project):
        return StartingState.unreadable(f"it is that of {state.project}/{state.stack}, not {project}/{stack}")
    return StartingState(
        state.snapshot,
        urns=frozenset(record.urn for record in deployment.resources),
        old_copies=frozenset((record.urn, record.id) for record in deployment.resources if record.delete),
    )
