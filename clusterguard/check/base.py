"""`check --base`: finds the stacks and manifests that a change affects, and judges them."""

import os
from contextlib import suppress
from dataclasses import replace
from datetime import date

from clusterguard.check.cases import Cases, StackChange, judge, judge_manifests
from clusterguard.check.copies import holds_objects, without_copies
from clusterguard.check.unread import unread_files
from clusterguard.core.findings import Finding
from clusterguard.core.guard_rules import STACK_RENAMED
from clusterguard.core.origins import Origin
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.verdict import Verdict
from clusterguard.platforms.registry import PLATFORMS
from clusterguard.readers import hardware_csv
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.git import GitChange
from clusterguard.readers.inputs import SUFFIXES
from clusterguard.readers.keys import NAMESPACE
from clusterguard.readers.manifests import context_in, mentions_guarded_kind, read_manifests
from clusterguard.readers.project import document_of, holds_stack, is_stack_file
from clusterguard.readers.scalars import kubernetes_scalar
from clusterguard.readers.stack import Stack
from clusterguard.readers.yaml import YamlFile, as_text

_FILE_FIELDS = [name for platform in PLATFORMS for name in platform.file_fields]
_KEYS_WITH_CONTEXT = {NAMESPACE + each.key for each in PLATFORMS if any(kind.is_context for kind in each.kinds)}


def judge_change(ref: str, names: list[str], given: Snapshot, today: date) -> Verdict:
    search = _Search(GitChange(ref, SUFFIXES), names)
    stacks, deleted = search.stacks()
    old, new = search.edited_manifests()
    around: list[YamlFile] = []
    namesakes: list[Finding] = []
    if old or new or any(change.new.config.keys() & _KEYS_WITH_CONTEXT for change in stacks):
        near = [*(file.name for file in (*old, *new)), *(change.new.path or "" for change in stacks)]
        around, namesakes = without_copies(search.untouched_manifests(), old, new, near)
    cases = Cases(
        stacks=stacks,
        deleted_stacks=deleted,
        old_manifests=read_manifests(old + around, discovered=True),
        new_manifests=read_manifests(new + around, discovered=True),
        manifest_files=sorted({file.name for file in (*old, *new) if holds_objects(file)}),
    )
    verdict = judge(cases, given, today)
    findings, untouched = verdict.findings, {file.name for file in around}
    if any(finding.place.file in untouched for finding in findings):
        # What an untouched manifest was already refused for is not this change's doing.
        as_it_was = replace(cases.old_manifests, findings=[])
        before = judge_manifests(as_it_was, as_it_was, given.overrides, today)
        standing = {_identity(finding) for finding in before.findings if finding.place.file in untouched}
        findings = [finding for finding in findings if _identity(finding) not in standing]
    unread = search.unread()
    findings = [*findings, *namesakes, *unread, *filter(None, map(_renaming, stacks))]
    return replace(verdict, findings=findings, unread=[finding.resource for finding in unread])


class _Search:
    """With names, only those files and folders are looked at. A named file counts as changed, whatever its suffix."""

    def __init__(self, change: GitChange, names: list[str]) -> None:
        self._change, self._scope = change, [os.path.relpath(name) for name in names]
        for name in self._scope:
            if not (os.path.exists(name) or any(_is_within(each, name) for each in change.touched)):
                raise InputError(f"{name}: no such file, here or in the base.")
        self._named = set(filter(os.path.isfile, self._scope))
        self._changed = set(filter(self._in_scope, change.touched)) | self._named
        self._with_former_names = self._changed | {
            change.renamed[name] for name in self._changed & change.renamed.keys()
        }
        self._base_names = {os.path.basename(name) for name in change.touched | self._named}

    def stacks(self) -> tuple[list[StackChange], list[Stack]]:
        """The stacks that the change affects, and those that it deletes."""
        before, after = self._change.before, self._change.after
        candidates = {*filter(is_stack_file, (*self._change.untouched, *self._change.touched))}
        candidates |= {
            name for name in self._named if NAMESPACE in as_text(after.read(name)) and holds_stack(after, name)
        }
        gone = sorted(name for name in candidates & self._changed if before.exists(name) and not after.exists(name))
        changes = []
        for name in sorted(filter(after.exists, candidates)):
            stack = Stack.at(after, name)
            if name in self._changed or self._is_affected(stack):
                former = self._former_name(name, gone)
                gone = [each for each in gone if each != former]
                old = Stack.at(before, former) if former in candidates else None
                if _is_guarded(stack) or (old and _is_guarded(old)):
                    changes.append(StackChange(old, stack))
        return changes, list(filter(_is_guarded, (Stack.at(before, name) for name in gone)))

    def edited_manifests(self) -> tuple[list[YamlFile], list[YamlFile]]:
        """As they were, and as they are."""
        edited = sorted(
            name for name in self._with_former_names if name in self._named or name.lower().endswith(SUFFIXES)
        )
        # No rule compares a CSV with its old version, which must not stand in the way of its own repair.
        compared = [name for name in edited if not hardware_csv.is_csv(name)]
        old = [file for name in compared for file in _manifests_in(self._change.before, name)]
        new = [file for name in edited for file in _manifests_in(self._change.after, name)]
        return old, new

    def untouched_manifests(self) -> list[YamlFile]:
        """What the edited ones may refer to. One that cannot be read is not this change's doing."""
        files = []
        for name in filter(self._in_scope, self._change.untouched):
            if name not in self._with_former_names:
                with suppress(InputError):
                    files += _manifests_in(self._change.after, name)
        return files

    def unread(self) -> list[Finding]:
        change = self._change
        return unread_files(self._changed & change.touched, (*change.untouched, *change.touched), change.after)

    def _in_scope(self, name: str) -> bool:
        return not self._scope or any(_is_within(name, folder) for folder in self._scope)

    def _former_name(self, name: str, gone: list[str]) -> str:
        """Git tells a rename by content. A file of the same name that is gone from elsewhere counts too."""
        if self._change.before.exists(name):
            return name
        namesake = next((each for each in gone if os.path.basename(each) == os.path.basename(name)), "")
        return self._change.renamed.get(name, namesake)

    def _is_affected(self, stack: Stack) -> bool:
        """Whether its project file, a file that an entry may name, or the file that it links to has changed."""
        path = stack.path or ""
        touched = self._change.touched if self._in_scope(path) else self._changed
        if touched & {
            stack.project,
            Stack.at(self._change.before, path).project,
            os.path.relpath(os.path.realpath(path)),
        }:
            return True
        return any(field in stack.text for field in _FILE_FIELDS) and any(
            name in stack.text for name in self._base_names
        )


def _identity(finding: Finding) -> tuple[str, ...]:
    return finding.rule, finding.resource, finding.path, finding.message


def _is_within(name: str, folder: str) -> bool:
    return not os.path.relpath(name, folder).startswith(os.pardir)


def _is_guarded(stack: Stack) -> bool:
    """A repository may hold other Pulumi projects too."""
    return "clusterguard" in stack.text


def _manifests_in(files: Files, name: str) -> list[YamlFile]:
    if hardware_csv.is_csv(name):
        return hardware_csv.found_in(files, name)
    return [files.yaml(name, kubernetes_scalar)] if mentions_guarded_kind(files, name) else context_in(files, name)


def _renaming(change: StackChange) -> Finding | None:
    old, new = change
    if not isinstance(old, Stack) or old.path == new.path or _stack_to_pulumi(old) == _stack_to_pulumi(new):
        return None
    message = f"This file was the config of {_stack_to_pulumi(old)}, and is now that of {_stack_to_pulumi(new)}."
    return STACK_RENAMED.finding(Origin(new.name, source=new), (), message, stack=new.name)


def _stack_to_pulumi(stack: Stack) -> str:
    """Pulumi reads a stack file only from the project's `stackConfigDir`."""
    project = document_of(stack.files, stack.project)
    folder = os.path.relpath(os.path.dirname(stack.path or "") or os.curdir, stack.root or os.curdir)
    if project and folder != os.path.normpath(str(project.get("stackConfigDir", ""))):
        return "no stack"
    return f"the stack {stack.project_name}/{stack.name}"
