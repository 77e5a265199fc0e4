"""Reads the output of `pulumi preview --json`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from clusterguard.core.findings import Place
from clusterguard.core.paths import FieldPath
from clusterguard.core.resources import Resource
from clusterguard.core.snapshot import Snapshot
from clusterguard.readers.envelopes import validated
from clusterguard.readers.errors import InputError
from clusterguard.readers.programs import guarded, proposed, unsupported_in
from clusterguard.readers.reader import InputFile, Plan
from clusterguard.readers.records import Records
from clusterguard.readers.urns import Urn
lazy from clusterguard.formats.pulumi import Preview, Record, Step

_KEYS = ("steps", "changeSummary", "diagnostics")
_GONE = ("delete", "discard")
_OLD_COPIES = ("delete-replaced", "discard-replaced", "remove-pending-replace")
_REPLACING = ("replace", "create-replacement", "import-replacement")


class _WholeFile(NamedTuple):
    name: str

    def locate(self, path: FieldPath) -> Place:
        return Place(self.name)


def recognises(file: InputFile) -> bool:
    document = file.json_with(*_KEYS)
    return document is not None and "kind" not in document


def read(file: InputFile) -> Plan:
    preview = validated(Preview, file.json_with(*_KEYS), file.name, "plan", "pulumi preview --json")
    if preview.change_summary is None or any(each.severity == "error" for each in preview.diagnostics):
        raise InputError(
            f"{file.name}: this preview failed, so it does not show every change. Fix it, and preview again."
        )
    steps = [step for step in preview.steps if _is_about_a_current_resource(step)]
    reader = Records()
    old = guarded(_in_file(reader.resources(_before(steps)), file.name))
    new = proposed(_in_file(reader.resources(_after(steps)), file.name), old)
    new = _with_steps(new, preview.steps)
    replaced = {step.urn for step in steps if step.op in _REPLACING}
    announced = frozenset(resource.key for resource in new if resource.urn in replaced)
    return Plan(
        file.name,
        Snapshot(old, secrets=reader.secrets),
        Snapshot(new, unsupported_in(new), announced=announced),
        stack=Urn.parse(preview.steps[0].urn).stack if preview.steps else "",
    )


def _with_steps(resources: Iterable[Resource], steps: Sequence[Step]) -> list[Resource]:
    """The steps are in the order in which the engine takes them."""
    updated = {step.urn for step in steps if step.op == "update"}
    halves = [step for step in steps if step.op in ("delete-replaced", "create-replacement")]
    deletes_first = {step.urn: step.op == "delete-replaced" for step in reversed(halves)}
    noted = []
    for each in resources:
        lifecycle = each.lifecycle._replace(deletes_first=deletes_first.get(each.urn), is_updated=each.urn in updated)
        noted.append(replace(each, lifecycle=lifecycle))
    return noted


def _is_about_a_current_resource(step: Step) -> bool:
    if step.op in _OLD_COPIES or step.op.startswith(("read", "refresh")):
        return False
    return not (step.old_state and step.old_state.delete and not step.new_state)


def _before(steps: Sequence[Step]) -> Iterable[Record]:
    """Each old resource under its step's URN and its new parent, so that one that has moved pairs with itself."""
    records = {}
    for step in steps:
        old = step.old_state
        if old and not old.external and (step.op in _REPLACING or not old.pending_replacement):
            records[step.urn] = old.model_copy(update={"urn": step.urn, "parent": (step.new_state or old).parent})
    return records.values()


def _after(steps: Sequence[Step]) -> Iterable[Record]:
    records = {}
    for step in steps:
        if step.new_state and step.op not in _GONE:
            records[step.urn] = step.new_state.model_copy(update={"outputs": {}, "id": "", "aliases": []})
    return records.values()


def _in_file(resources: Iterable[Resource], name: str) -> list[Resource]:
    return [replace(each, origin=each.origin._replace(source=_WholeFile(name))) for each in resources]
