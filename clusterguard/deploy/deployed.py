"""What is deployed, as a deployment must know it: whole, or not at all."""

from contextlib import suppress
from typing import Any

from clusterguard.core.findings import Finding
from clusterguard.core.resources import Origin
from clusterguard.core.rules import SCHEMA, declare
from clusterguard.core.values import unknown_in
from clusterguard.core.version import Version
from clusterguard.deploy.export import Export
from clusterguard.readers.errors import InputError
from clusterguard.readers.state import read_state, stack_name

UNREADABLE = declare(
    "state-unreadable",
    SCHEMA,
    "Without the deployed state, a destructive change cannot be told from a creation.",
    "Make `pulumi stack export` work in the project's folder.",
)


def unreadable(cause: object, remedy: str = UNREADABLE.remedy) -> Finding:
    return UNREADABLE.finding(
        Origin("state"), (), f"The state cannot be read: {str(cause).rstrip('.')}.", remedy=remedy
    )


def read_deployed(state: Export | Any, stack: str) -> Version:
    """The stack's resources. If they cannot be read, the version holds only the finding that says so."""
    try:
        document = state.result() if isinstance(state, Export) else state
        version = read_state(document, "the export", deploying=True)
        if stack_name(document) not in ("", stack):
            raise InputError(f"the export is of the stack {stack_name(document)}, not {stack}")
    except InputError as error:
        return Version(findings=[unreadable(error)])
    if isinstance(state, Export) and any(unknown_in(resource.body) for resource in version.resources):
        with suppress(InputError):  # What stays encrypted refuses only if a rule needs it.
            return read_state(state.with_secrets(), "the export", deploying=True)
    return version
