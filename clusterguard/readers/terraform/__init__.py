"""Reads the plans and states of Terraform and OpenTofu. The work is in modules that only such a file imports."""

import re

from clusterguard.core.values import Data
from clusterguard.readers.errors import InputError
from clusterguard.readers.reader import InputFile, Plan, State
from clusterguard.readers.yaml import as_text
lazy from clusterguard.readers.terraform.plan import read_plan
lazy from clusterguard.readers.terraform.state import read_state

SHOW = "tofu show -json PLANFILE > plan.json"

_KEYS = ("terraform_version", "format_version", "planned_values", "resource_changes", "configuration", "lineage")
_PLAN_KEYS = {"planned_values", "resource_changes", "configuration", "errored"}
_ZIP = b"PK\x03\x04"
_HEAD_BYTES = 4096
_SOURCE_SUFFIXES = (".tf", ".tofu", ".tfvars", ".tf.json", ".tofu.json")
_SAVE = f"Save a plan with `tofu plan -out PLANFILE`, run `{SHOW}`, and check that. Terraform's commands are alike."

_STARTS_AS_OURS = re.compile(r'\W*\{\s*"(format_version"|version":\s*\d+,\s*"terraform_version")')
_MISTAKEN_FOR_A_PLAN = {
    re.compile(r'\A\W*\{"@level"'): "this is the log of `plan -json`, which leaves out the values",
    re.compile(r'\A\W*\{[^{]*"meta":\s*\{\s*"key_provider\.'): "this is encrypted",
    re.compile(r"\A\W*\[command\].*(terraform|tofu)"): (
        "the wrapper of a setup action has written into this file. Turn that wrapper off"
    ),
    re.compile(r'\w\W*\n\{\s*"format_version"'): "other text comes before the JSON",
    re.compile(r"(?m)^(\x1b\[\d+m)*(Terraform|OpenTofu) (used the selected providers|will perform the following)"): (
        "this is a plan as it is shown to people"
    ),
}


def recognises(file: InputFile) -> bool:
    if _why_unreadable(file) or _STARTS_AS_OURS.match(_head(file)):
        return True
    document = file.json_with(*_KEYS) or {}
    return "kind" not in document and bool(document.keys() & {"terraform_version", "format_version"})


def read(file: InputFile) -> Plan | State:
    document = document_in(file)
    return read_plan(document, file) if is_plan(document) else read_state(document, file.name)


def is_plan(document: Data) -> bool:
    return bool(document.keys() & _PLAN_KEYS)


def document_in(file: InputFile) -> Data:
    if cause := _why_unreadable(file):
        raise InputError(f"{file.name}: {cause}. {_SAVE}")
    try:
        document = file.json_with(*_KEYS)
    except InputError as error:
        raise InputError(f"{error} It may be cut off. Save it again.") from None
    if document is None:
        raise InputError(f"{file.name}: this is cut off, nested too deeply, or otherwise not JSON. Save it again.")
    return document


def _head(file: InputFile) -> str:
    return as_text(file.files.read(file.name)[:_HEAD_BYTES])


def _why_unreadable(file: InputFile) -> str:
    """For the files that people take for a plan."""
    content = file.files.read(file.name)
    if content.startswith(_ZIP) and b"tfplan" in content[:_HEAD_BYTES]:
        return "this is a plan in its binary form"
    if file.name.endswith(_SOURCE_SUFFIXES):
        return "only a plan shows what this source does"
    head = _head(file)
    return next((cause for pattern, cause in _MISTAKEN_FOR_A_PLAN.items() if pattern.search(head)), "")
