"""Two versions of any Pulumi program's resources, narrowed to the ones that concern a cluster."""

import re
from typing import Any

from clusterguard.core.findings import Place
from clusterguard.core.pairing import pair
from clusterguard.core.paths import Path, dig
from clusterguard.core.resources import Resource
from clusterguard.core.values import Data
from clusterguard.core.version import Version
from clusterguard.readers.errors import InputError
from clusterguard.readers.manifests import connect, unsupported
from clusterguard.readers.records import Records, urn_type

_GONE = ("delete", "discard")
_OLD_COPIES = ("delete-replaced", "discard-replaced", "remove-pending-replace")
_REPLACING = ("replace", "create-replacement", "import-replacement")


def narrow(old: Version, new: Version) -> None:
    """Links pools and parts to their clusters, and drops the networks and accounts that no cluster uses."""
    connect(old.resources)
    connect(new.resources)
    old.resources = [resource for resource in old.resources if resource.owner or not resource.kind.part]
    deployed = pair(old.resources, new.resources)
    for resource in new.resources:
        if resource.kind.part and not resource.owner and resource.key in deployed:
            resource.owner = deployed[resource.key].owner
    new.resources = [resource for resource in new.resources if resource.owner or not resource.kind.part]
    for resource in new.resources:
        inspect(resource, deployed.get(resource.key), new)


def inspect(resource: Resource, old: Resource | None, new: Version) -> None:
    """Records what a resource's own record gives away."""
    new.findings += unsupported(resource, urn_type(resource.urn)) if resource.foreign else ()
    # A fresh auto-name follows from a replacement, and is no edit. A policy is not told which inputs are defaults.
    is_generated = re.fullmatch(rf"{re.escape(resource.name)}-?[0-9a-f]{{7}}", str(resource.body.get("name")))
    if old and ("name",) in old.defaulted and (is_generated or ("name",) in resource.defaulted):
        resource.body["name"] = old.body["name"]
        resource.defaulted += (("name",),)


def is_plan(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and "kind" not in document
        and bool({"steps", "changeSummary", "diagnostics"} & document.keys())
    )


class _PlanFile(Place):
    def locate(self, path: Path) -> Place:
        return Place(self.file)


def read_plan(plan: Data, name: str) -> tuple[Version, Version]:
    """The old and new sides of `pulumi preview --json`."""
    try:
        if any(each["severity"] == "error" for each in plan.get("diagnostics") or ()) or "changeSummary" not in plan:
            raise InputError(
                f"{name}: this preview failed, so it does not show every change. Fix it, and preview again."
            )
        old, new = _read(plan.get("steps") or [])
    except (AttributeError, IndexError, KeyError, RecursionError, TypeError, ValueError):
        raise InputError(f"{name}: this is not a whole plan. Save it again with `pulumi preview --json`.") from None
    for resource in (*old.resources, *new.resources):
        resource.origin = resource.origin._replace(source=_PlanFile(name))
    return old, new


def _read(steps: list[Data]) -> tuple[Version, Version]:
    before: dict[str, Data] = {}
    after: dict[str, Data] = {}
    for step in steps:
        old, new = step.get("oldState"), step.get("newState")
        if (
            step["op"] in _OLD_COPIES
            or step["op"].startswith(("read", "refresh"))
            or (dig(old, ("delete",)) is True and not new)
        ):
            continue
        if old and not (old.get("external") or (old.get("pendingReplacement") and step["op"] not in _REPLACING)):
            before[step["urn"]] = old | {"urn": step["urn"], "parent": (new or old).get("parent")}
        if new and step["op"] not in _GONE:
            after[step["urn"]] = {key: value for key, value in new.items() if key not in ("outputs", "id", "aliases")}
    reader = Records()
    old_side, new_side = (Version(reader.resources(each.values()), secrets=reader.secrets) for each in (before, after))
    narrow(old_side, new_side)
    replaced = {step["urn"] for step in steps if step["op"] in _REPLACING}
    new_side.announced = {resource.key for resource in new_side.resources if resource.urn in replaced}
    return old_side, new_side
