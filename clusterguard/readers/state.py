"""Reads the output of `pulumi stack export`."""

from collections.abc import Iterator
from typing import Any

from clusterguard.core.findings import WARNING, Finding
from clusterguard.core.rules import IMMUTABILITY, declare
from clusterguard.core.values import Data, show
from clusterguard.core.version import Version
from clusterguard.readers.errors import InputError
from clusterguard.readers.records import Records

INTERRUPTED = declare(
    "update-interrupted",
    IMMUTABILITY,
    "An update stopped while it was creating something. If the cloud finished the job, the next update makes another.",
    "Look for it in the cloud. If it is there, delete it, or record it with `pulumi refresh --import-pending-creates "
    "URN --import-pending-creates ID`. Otherwise, or after deleting it, run `pulumi refresh --clear-pending-creates`.",
)
UNFINISHED = declare(
    "update-unfinished",
    IMMUTABILITY,
    "An earlier update did not finish, so the cloud may not be as the state says.",
    "Run `pulumi refresh`, and read the next preview with care.",
    severity=WARNING,
)


def is_state(document: Any) -> bool:
    return isinstance(document, dict) and "deployment" in document and "version" in document


def stack_name(state: Data) -> str:
    resources = (state["deployment"] or {}).get("resources")
    return str(resources[0]["urn"]).split("::")[0].rpartition(":")[2] if resources else ""


def read_state(state: Any, name: str, *, deploying: bool = False) -> Version:
    """What is deployed. A state that cannot be read is an error, never an empty stack."""
    try:
        if state["version"] not in (3, 4):
            raise InputError(
                f"{name}: the state's format, {show(state['version'])}, is not one that clusterguard knows."
            )
        return _read(state["deployment"], Records(deploying=deploying))
    except (AttributeError, IndexError, KeyError, RecursionError, TypeError, ValueError):
        raise InputError(f"{name}: this is not a whole state. Save it again with `pulumi stack export`.") from None


def _read(deployment: Data, reader: Records) -> Version:
    records = [record for record in deployment.get("resources") or () if not record.get("external")]
    if not (deployment.get("manifest") or records) or not isinstance(deployment.get("resources") or [], list):
        raise ValueError
    # An old copy awaits deletion, and a resource that awaits replacement is gone, so neither is frozen.
    current = [record for record in records if not (record.get("delete") or record.get("pendingReplacement"))]
    version = Version(reader.resources(current), secrets=reader.secrets)
    version.findings += _leftovers(records, deployment.get("pending_operations") or [], reader)
    return version


def _leftovers(records: list[Data], operations: list[Data], reader: Records) -> Iterator[Finding]:
    for old in reader.resources(record for record in records if record.get("delete")):
        message = f"The replaced {old.kind.noun} {show(old.id)} is still there, and the next update deletes it."
        yield UNFINISHED.finding(
            old.origin, old.origin.root, message, remedy="Move anything that you need off it first."
        )
    for operation in operations:
        for old in reader.resources([operation["resource"]]):
            name = show(old.body.get("name") or old.name)
            what = f"An update stopped while {operation['type']} the {old.kind.noun} {name}"
            rule = INTERRUPTED if operation["type"] == "creating" else UNFINISHED
            yield rule.finding(old.origin, old.origin.root, f"{what}, whose URN is {old.urn}.")
