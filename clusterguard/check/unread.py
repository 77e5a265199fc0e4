"""The changed files that can alter a cluster, and that only a plan made from them can show."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from clusterguard.core.findings import Finding, Place
from clusterguard.core.guard_rules import NOT_CHECKED
from clusterguard.readers.crossplane import mentions_composition, unread_composition
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.inputs import SUFFIXES
from clusterguard.readers.project import PROJECT_FILES, document_of
from clusterguard.readers.yaml import as_text

_TERRAFORM = (".tf", ".tf.json", ".tfvars", ".tfvars.json", ".tofu", ".tofu.json", "terragrunt.hcl")
_SOURCE = {
    "python": (".py",),
    "nodejs": (".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs"),
    "bun": (".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs"),
    "go": (".go",),
    "dotnet": (".cs", ".fs", ".vb"),
    "java": (".java", ".kt", ".scala", ".groovy"),
    "yaml": (*PROJECT_FILES, "Main.yaml"),
}
_ANY_SOURCE = tuple(suffix for suffixes in _SOURCE.values() for suffix in suffixes)

_CHECK_TERRAFORM = (
    "Check its plan: `terraform plan -out tfplan`, `terraform show -json tfplan > plan.json`, and then "
    "`clusterguard check plan.json`. OpenTofu's commands are the same."
)
_CHECK_PROGRAM = (
    "Check its plan: `pulumi preview --json --show-sames > plan.json`, and then `clusterguard check plan.json`."
)


def unread_files(changed: Iterable[str], names: Iterable[str], files: Files) -> list[Finding]:
    """A warning for each. The projects are looked for among `names`."""
    changed = sorted(changed)
    findings = [_unread(name, "Terraform", _CHECK_TERRAFORM) for name in changed if name.endswith(_TERRAFORM)]
    for name in changed:
        if name.lower().endswith(SUFFIXES) and files.exists(name) and mentions_composition(as_text(files.read(name))):
            findings.append(unread_composition(name, Place(name, 1)))
    if sources := [name for name in changed if name.endswith(_ANY_SOURCE)]:
        programs = list(_programs(names, files))
        for name in sources:
            path = os.path.abspath(name)
            if any(name.endswith(suffixes) and path.startswith(folder) for folder, suffixes in programs):
                findings.append(_unread(name, "the source of a Pulumi program", _CHECK_PROGRAM))
    return findings


def _programs(names: Iterable[str], files: Files) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each folder that holds a program, with how the names of its source files end."""
    for name in names:
        if os.path.basename(name) in PROJECT_FILES:
            project = {}
            with suppress(InputError):  # One that is deleted or broken may have been in any language.
                project = document_of(files, name)
            runtime = project.get("runtime")
            suffixes = _SOURCE.get(str(runtime.get("name") if isinstance(runtime, dict) else runtime), _ANY_SOURCE)
            folder = os.path.dirname(name)
            main = os.path.join(folder, str(project.get("main", "")))
            for each in (folder, main if os.path.isdir(main) else os.path.dirname(main)):
                yield os.path.join(os.path.abspath(each), ""), suffixes


def _unread(name: str, what: str, remedy: str) -> Finding:
    return Finding(
        rule=NOT_CHECKED.id,
        severity=NOT_CHECKED.severity,
        resource=name,
        path="",
        message=f"Not checked: this file has changed, and it is {what}, which only a plan can show the effect of.",
        remedy=remedy,
        place=Place(name, 1),
    )
