"""Reads the output of `pulumi stack export`."""

from collections.abc import Iterator
from typing import Any

from clusterguard.core.findings import Finding
from clusterguard.core.guard_rules import INTERRUPTED, UNFINISHED
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import show
from clusterguard.readers.envelopes import validated
from clusterguard.readers.errors import InputError
from clusterguard.readers.opaque import NO_TYPES, OpaqueTypes
from clusterguard.readers.programs import guarded
from clusterguard.readers.reader import InputFile, State
from clusterguard.readers.records import Records
from clusterguard.readers.urns import Urn
lazy from clusterguard.formats.pulumi import Deployment, Export

_KNOWN_VERSIONS = (3, 4)


def recognises(file: InputFile) -> bool:
    return "version" in (file.json_with("deployment") or {})


def read(file: InputFile) -> State:
    return read_state(deployment_in(file.json_with("deployment"), file.name), file.name)


def deployment_in(document: Any, name: str) -> Deployment:
    """A state that cannot be read is an error, never an empty stack."""
    export = validated(Export, document, name, "state", "pulumi stack export")
    if export.version not in _KNOWN_VERSIONS:
        raise InputError(f"{name}: the state's format, {export.version}, is not one that clusterguard knows.")
    if export.deployment is None:
        return Deployment()
    if not (export.deployment.manifest or export.deployment.resources):
        raise InputError(f"{name}: this is not a whole state. Save it again with `pulumi stack export`.")
    return export.deployment


def read_state(deployment: Deployment, name: str, *, deploying: bool = False, also: OpaqueTypes = NO_TYPES) -> State:
    reader = Records(deploying=deploying, also=also)
    # An old copy awaits deletion, and a resource that awaits replacement is gone, so neither is frozen.
    current = [each for each in deployment.resources if not (each.external or each.delete or each.pending_replacement)]
    resources = guarded(reader.resources(current))
    snapshot = Snapshot(resources, list(_leftovers(deployment, reader)), secrets=reader.secrets)
    if not deployment.resources:
        return State(name, snapshot)
    first = Urn.parse(deployment.resources[0].urn)
    return State(name, snapshot, first.stack, first.project)


def _leftovers(deployment: Deployment, reader: Records) -> Iterator[Finding]:
    for old in reader.resources(each for each in deployment.resources if each.delete and not each.external):
        message = f"The replaced {old.kind.noun} {show(old.id)} is still there, and the next update deletes it."
        remedy = "Move anything that you need off it first."
        yield UNFINISHED.finding(old.origin, old.origin.root, message, remedy=remedy)
    for operation in deployment.pending_operations:
        for old in reader.resources([operation.resource]):
            name = show(old.body.get("name") or old.logical_name)
            message = f"An update stopped while {operation.type} the {old.kind.noun} {name}, whose URN is {old.urn}."
            rule = INTERRUPTED if operation.type == "creating" else UNFINISHED
            yield rule.finding(old.origin, old.origin.root, message)
