"""`check --base`: finds the stacks and manifests that a change affects, and judges them."""

import os
from dataclasses import replace
from datetime import date

from clusterguard.check.cases import Cases, judge, judge_manifests
from clusterguard.core.admit import Verdict
from clusterguard.core.version import Version
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.git import Change
from clusterguard.readers.inputs import SUFFIXES, context_in, is_stack_file, mentions
from clusterguard.readers.manifests import read_manifests
from clusterguard.readers.scalars import kubernetes_scalar
from clusterguard.readers.stack import Stack, find_project
from clusterguard.readers.yaml import YamlFile, as_text


def judge_change(ref: str, names: list[str], exceptions: Version, today: date) -> Verdict:
    """With `names`, only those files and folders are looked at, and they count as changed."""
    change = Change(ref, SUFFIXES)
    scope = [os.path.relpath(name) for name in names]
    for name in scope:
        if not (os.path.exists(name) or any(_within(each, [name]) for each in change.touched)):
            raise InputError(f"{name}: no such file, here or in {ref}.")
    changed = {name for name in change.touched if _within(name, scope)} | set(filter(os.path.isfile, scope))

    cases = Cases()
    _find_stacks(cases, change, changed)
    around = _find_manifests(cases, change, changed, scope)
    verdict = judge(cases, exceptions, today)
    if any(finding.place.file in around for finding in verdict.findings):
        # What an untouched manifest was already refused for is not this change's doing.
        before = judge_manifests(cases.manifests[0], replace(cases.manifests[0], findings=[]), exceptions, today)
        standing = {
            (each.rule, each.resource, each.path, each.message) for each in before.findings if each.place.file in around
        }
        verdict.findings = [
            each for each in verdict.findings if (each.rule, each.resource, each.path, each.message) not in standing
        ]
    return verdict


def _within(name: str, scope: list[str]) -> bool:
    return not scope or any(not os.path.relpath(name, folder).startswith(os.pardir) for folder in scope)


def _stack(files: Files, name: str) -> Stack:
    return Stack(files, name, find_project(files, os.path.dirname(name)))


def _find_stacks(cases: Cases, change: Change, changed: set[str]) -> None:
    before, after = change.before, change.after
    named = sorted(filter(is_stack_file, changed))
    gone = [name for name in named if before.exists(name) and not after.exists(name)]
    base_names = {os.path.basename(name) for name in changed}
    for name in sorted({*named, *filter(is_stack_file, [*change.untouched, *change.touched])}):
        if not after.exists(name):
            continue
        stack = _stack(after, name)
        if name in changed or _uses(stack, _stack(before, name), changed, base_names):
            namesakes = [each for each in gone if os.path.basename(each) == os.path.basename(name)]
            former = name if before.exists(name) else change.renamed.get(name) or next(iter(namesakes), "")
            gone = [each for each in gone if each != former]
            cases.stacks.append((_stack(before, former) if is_stack_file(former) else None, stack))
    cases.stacks = [
        (old, new) for old, new in cases.stacks if _is_guarded(new) or (isinstance(old, Stack) and _is_guarded(old))
    ]
    cases.deleted_stacks = [stack for name in gone if _is_guarded(stack := _stack(before, name))]


def _is_guarded(stack: Stack) -> bool:
    """A repository may hold other Pulumi projects too."""
    return any("clusterguard" in as_text(stack.files.read(name)) for name in (stack.path, stack.project) if name)


def _uses(stack: Stack, old: Stack, changed: set[str], base_names: set[str]) -> bool:
    """Whether a stack's project file changed, or a file that it may name as a key."""
    if stack.project in changed or old.project in changed:
        return True
    text = as_text(stack.files.read(stack.path or ""))
    return "publicKeyPath" in text and any(name in text for name in base_names)


def _find_manifests(cases: Cases, change: Change, changed: set[str], scope: list[str]) -> set[str]:
    """Loads the changed manifests and, since objects refer to one another, those around them. Returns the latter."""
    sides = (change.before, change.after)
    changed = changed | {change.renamed[name] for name in changed & change.renamed.keys()}
    edited = sorted(
        name for name in changed if any(mentions(side, name, context=c) for side in sides for c in (False, True))
    )
    if not (edited or any("clusterguard:shoots" in stack.config for _, stack in cases.stacks)):
        return set()
    others = [
        name for name in (*change.untouched, *sorted(change.touched)) if name not in changed and _within(name, scope)
    ]
    around = [file for name in others for file in _readable(change.after, name)]
    old, new = ([file for name in edited for file in _edited(side, name)] + around for side in sides)
    cases.manifests = read_manifests(old), read_manifests(new)
    return {file.name for file in around}


def _edited(files: Files, name: str) -> list[YamlFile]:
    return [files.yaml(name, kubernetes_scalar)] if mentions(files, name, context=False) else context_in(files, name)


def _readable(files: Files, name: str) -> list[YamlFile]:
    try:
        return _edited(files, name)
    except InputError:
        return []
