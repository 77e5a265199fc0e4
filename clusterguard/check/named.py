"""The cases of `check FILE... --old FILE...`."""

from collections import Counter
from dataclasses import replace

from clusterguard.check.cases import Cases, StackChange, is_judged
from clusterguard.check.copies import holds_objects
from clusterguard.core.paths import dig
from clusterguard.core.resources import Links, Resource
from clusterguard.core.snapshot import Snapshot
from clusterguard.platforms.objects import object_key, object_origin
from clusterguard.platforms.registry import OBJECT_KINDS
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.inputs import Inputs, read_inputs
from clusterguard.readers.manifests import read_manifests
from clusterguard.readers.project import OTHER_STACK_KEYS, document_of, is_stack_file
from clusterguard.readers.reader import Plan, State
from clusterguard.readers.stack import Stack
from clusterguard.readers.yaml import YamlFile

_FOR_A_CREATION = "For a creation, leave --old out."


def named_cases(names: list[str], old_names: list[str]) -> Cases:
    files = Files()
    new, old = read_inputs(names, files), read_inputs(old_names, files)
    _refuse_misplaced(old, new)
    stacks, states = new.of(Stack), old.of(State)
    old_stacks = [_in_project_of(stacks, each) for each in old.of(Stack)]
    old_manifests = read_manifests(old.of(YamlFile))
    if old_names and stacks and not (old_stacks or states or old_manifests.resources):
        raise InputError(f"{', '.join(old_names)}: no stack config or state. {_FOR_A_CREATION}")
    if not stacks:
        old_manifests, states = _with_objects_of(states, old_manifests), []
    changes, deleted = _paired([*old_stacks, *states], stacks)
    cases = Cases(
        stacks=changes,
        deleted_stacks=deleted,
        plans=new.of(Plan),
        old_manifests=old_manifests,
        new_manifests=read_manifests(new.of(YamlFile)),
        manifest_files=[file.name for file in new.of(YamlFile) if holds_objects(file)] or old_names,
    )
    manifests = (*old_manifests.resources, *cases.new_manifests.resources)
    if not manifests:
        cases = replace(cases, manifest_files=())
    if not (changes or deleted or cases.plans or any(map(is_judged, manifests))):
        found = "no stack config, plan or manifest of a kind that clusterguard guards"
        unread = [f"{each.message} {each.remedy}".strip() for each in cases.new_manifests.findings[:1]]
        raise InputError(" ".join([f"{', '.join(names)}: {found}. Nothing to check.", *unread]))
    return cases


def _refuse_misplaced(old: Inputs, new: Inputs) -> None:
    if states := new.of(State):
        raise InputError(f"{states[0].file}: this is a state, which is what is deployed. Pass it with --old.")
    if plans := old.of(Plan):
        raise InputError(f"{plans[0].file}: this is a plan, which holds both versions. Pass it without --old.")
    # A failed export, `git show` or `kubectl get` leaves a hollow file, and that must not pass for a creation.
    for file in old.of(YamlFile):
        if not any(isinstance(document, list) or dig(document, ("kind",)) for document in file.documents):
            raise InputError(f"{file.name}: this holds no deployed version. {_FOR_A_CREATION}")
    for stack in old.of(Stack):
        if not document_of(stack.files, stack.path).keys() & {"config", *OTHER_STACK_KEYS}:
            raise InputError(f"{stack.path}: this holds no deployed version. {_FOR_A_CREATION}")


def _in_project_of(stacks: list[Stack], old: Stack) -> Stack:
    """An old copy of a stack file often has no Pulumi.yaml above it, and then gets the new one's."""
    return old if old.project or not stacks else Stack(old.files, old.path, stacks[0].project)


def _paired(olds: list[Stack | State], stacks: list[Stack]) -> tuple[list[StackChange], list[Stack]]:
    """The changes, and the stacks that are gone. One old file and one new are a pair. Several pair by name."""
    if len(olds) == len(stacks) == 1:
        changes = [StackChange(olds[0], stacks[0])]
        _refuse_another_stacks_state(changes[0])
        return changes, []
    by_name = {_stack_of(old): old for old in olds}
    old_counts, new_counts = Counter(map(_stack_of, olds)), Counter(stack.name for stack in stacks)
    for name, old in by_name.items():
        file = old.file if isinstance(old, State) else old.path
        if old_counts[name] > 1 or new_counts[name] > 1:
            raise InputError(f"{file}: several files are of the stack {name}. Check one project at a time.")
        if name and name not in new_counts and isinstance(old, State):
            raise InputError(f"{file}: this is the state of the stack {name}, whose file is not among those checked.")
    changes = [StackChange(by_name.get(stack.name), stack) for stack in stacks]
    for change in changes:
        _refuse_another_stacks_state(change)
    return changes, [old for old in olds if isinstance(old, Stack) and old.name not in new_counts]


def _stack_of(old: Stack | State) -> str:
    return old.stack if isinstance(old, State) else old.name


def _refuse_another_stacks_state(change: StackChange) -> None:
    state, stack = change
    if not (isinstance(state, State) and state.stack and is_stack_file(stack.path or "")):
        return
    if state.stack != stack.name or stack.project_name not in ("", state.project):
        raise InputError(
            f"{state.file}: this is the state of the stack {state.project}/{state.stack}, but {stack.path} is the "
            f"config of another. Export that one's, with `pulumi stack export --stack {stack.name}`."
        )


def _with_objects_of(states: list[State], manifests: Snapshot) -> Snapshot:
    """A state's Kubernetes objects count as the manifests that they were applied from."""
    objects: list[Resource] = []
    for state in states:
        found = [resource for resource in state.snapshot.resources if resource.kind in OBJECT_KINDS.values()]
        if state.snapshot.resources and not found:
            raise InputError(f"{state.file}: this state is of a stack, but no stack file is among those checked.")
        for resource in found:
            key = object_key(resource.kind, resource.body)
            objects.append(replace(resource, key=key, origin=object_origin(key), links=Links()))
    secrets = frozenset(secret for state in states for secret in state.snapshot.secrets)
    return replace(manifests, resources=[*manifests.resources, *objects], secrets=secrets)
