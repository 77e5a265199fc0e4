"""`check --base`: finds the stacks and manifests that a change affects, and judges them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from clusterguard.check.cases import STACK_RENAMED, Cases, judge, judge_manifests, name_of
from clusterguard.core.admit import Verdict
from clusterguard.core.findings import Finding
from clusterguard.core.resources import Origin
from clusterguard.core.version import Version
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.git import Change
from clusterguard.readers.inputs import SUFFIXES, context_in, holds_stack, is_stack_file, mentions
from clusterguard.readers.manifests import read_manifests
from clusterguard.readers.scalars import kubernetes_scalar
from clusterguard.readers.stack import Stack, find_project, settings_of
from clusterguard.readers.yaml import YamlFile, as_text


def judge_change(ref: str, names: list[str], exceptions: Version, today: date) -> Verdict:
    search = _Search(Change(ref, SUFFIXES), names)
    cases = Cases()
    search.find_stacks(cases)
    around = search.find_manifests(cases)
    verdict = judge(cases, exceptions, today)
    if any(finding.place.file in around for finding in verdict.findings):
        # What an untouched manifest was already refused for is not this change's doing.
        before = judge_manifests(cases.manifests[0], replace(cases.manifests[0], findings=[]), exceptions, today)
        standing = {_identity(finding) for finding in before.findings if finding.place.file in around}
        verdict.findings = [finding for finding in verdict.findings if _identity(finding) not in standing]
    verdict.findings += [each for old, new in cases.stacks if isinstance(old, Stack) for each in _renaming(old, new)]
    return verdict


class _Search:
    """With names, only those files and folders are looked at. A named file counts as changed, whatever its suffix."""

    def __init__(self, change: Change, names: list[str]) -> None:
        self._change, self._scope = change, [os.path.relpath(name) for name in names]
        for name in self._scope:
            if not (os.path.exists(name) or any(_is_within(each, name) for each in change.touched)):
                raise InputError(f"{name}: no such file, here or in the base.")
        self._named = set(filter(os.path.isfile, self._scope))
        self._changed = set(filter(self._in_scope, change.touched)) | self._named
        self._base_names = {os.path.basename(name) for name in change.touched | self._named}

    def find_stacks(self, cases: Cases) -> None:
        before, after = self._change.before, self._change.after
        candidates = {*filter(is_stack_file, (*self._change.untouched, *self._change.touched))}
        candidates |= {
            name for name in self._named if "clusterguard:" in _text(after, name) and holds_stack(after, name)
        }
        gone = sorted(name for name in candidates & self._changed if before.exists(name) and not after.exists(name))
        for name in sorted(filter(after.exists, candidates)):
            stack = _stack(after, name)
            if name in self._changed or self._is_affected(stack):
                namesake = next((each for each in gone if os.path.basename(each) == os.path.basename(name)), "")
                former = name if before.exists(name) else self._change.renamed.get(name, namesake)
                gone = [each for each in gone if each != former]
                old = _stack(before, former) if former in candidates else None
                if _is_guarded(stack) or (old and _is_guarded(old)):
                    cases.stacks.append((old, stack))
        cases.deleted_stacks = [stack for name in gone if _is_guarded(stack := _stack(before, name))]

    def find_manifests(self, cases: Cases) -> set[str]:
        """Loads the changed manifests and those around them, which they may refer to. Returns the latter."""
        change, sides = self._change, (self._change.before, self._change.after)
        changed = self._changed | {change.renamed[name] for name in self._changed & change.renamed.keys()}
        edited = sorted(name for name in changed if name in self._named or name.lower().endswith(SUFFIXES))
        old, new = ([file for name in edited for file in _manifests_in(side, name)] for side in sides)
        if not (old or new or any("clusterguard:shoots" in stack.config for _, stack in cases.stacks)):
            return set()
        around = [file for name in filter(self._in_scope, change.untouched) for file in self._around(name, changed)]
        cases.manifests = read_manifests(old + around, discovered=True), read_manifests(new + around, discovered=True)
        return {file.name for file in around}

    def _in_scope(self, name: str) -> bool:
        return not self._scope or any(_is_within(name, folder) for folder in self._scope)

    def _is_affected(self, stack: Stack) -> bool:
        """Whether its project file, a file that it may name as a key, or the file that it links to has changed."""
        touched = self._change.touched if self._in_scope(stack.path or "") else self._changed
        projects = {stack.project, _stack(self._change.before, stack.path or "").project}
        if touched & {*projects, os.path.relpath(os.path.realpath(stack.path or ""))}:
            return True
        text = _text(stack.files, stack.path) + _text(stack.files, stack.project)
        return "publicKeyPath" in text and any(name in text for name in self._base_names)

    def _around(self, name: str, changed: set[str]) -> list[YamlFile]:
        try:
            return [] if name in changed else _manifests_in(self._change.after, name)
        except InputError:
            return []


def _identity(finding: Finding) -> tuple[str, ...]:
    return finding.rule, finding.resource, finding.path, finding.message


def _is_within(name: str, folder: str) -> bool:
    return not os.path.relpath(name, folder).startswith(os.pardir)


def _stack(files: Files, name: str) -> Stack:
    return Stack(files, name, find_project(files, os.path.dirname(name)))


def _text(files: Files, name: str | None) -> str:
    return as_text(files.read(name)) if name else ""


def _is_guarded(stack: Stack) -> bool:
    """A repository may hold other Pulumi projects too."""
    return "clusterguard" in _text(stack.files, stack.path) + _text(stack.files, stack.project)


def _manifests_in(files: Files, name: str) -> list[YamlFile]:
    return [files.yaml(name, kubernetes_scalar)] if mentions(files, name, context=False) else context_in(files, name)


def _renaming(old: Stack, new: Stack) -> Iterator[Finding]:
    def identity(stack: Stack) -> str:
        project = settings_of(stack.files, stack.project)
        folder = os.path.relpath(os.path.dirname(stack.path or "") or os.curdir, stack.root or os.curdir)
        is_read = not project or folder == os.path.normpath(str(project.get("stackConfigDir", "")))
        return f"the stack {project.get('name', '')}/{name_of(stack)}" if is_read else "no stack"

    if old.path != new.path and identity(old) != identity(new):
        message = f"This file was the config of {identity(old)}, and is now that of {identity(new)}."
        yield STACK_RENAMED.finding(Origin(name_of(new), source=new), (), message)
