"""The cases of `check FILE... --old FILE...`."""

from collections.abc import Iterator
from dataclasses import replace

from clusterguard.check.cases import Cases, name_of
from clusterguard.core.paths import dig
from clusterguard.core.resources import Resource
from clusterguard.core.version import Version
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.inputs import Inputs, read_inputs
from clusterguard.readers.manifests import OBJECT_KINDS, object_key, object_origin, read_manifests
from clusterguard.readers.programs import read_plan
from clusterguard.readers.stack import OTHER_STACK_KEYS, Stack, settings_of
from clusterguard.readers.state import read_state, stack_name


def named_cases(names: list[str], old_names: list[str]) -> Cases:
    files = Files()
    new = read_inputs(names, files)
    old = read_inputs(old_names, files, next((stack.project for stack in new.stacks), None))
    for name in new.states:
        raise InputError(f"{name}: this is a state, which is what is deployed. Pass it with --old.")
    for name in old.plans:
        raise InputError(f"{name}: this is a plan, which holds both versions. Pass it without --old.")
    for name in _hollow(old):
        raise InputError(f"{name}: this holds no deployed version. For a creation, leave --old out.")
    states = {name: read_state(state, name) for name, state in old.states.items()}
    cases = Cases(
        plans=[read_plan(plan, name) for name, plan in new.plans.items()],
        manifests=(read_manifests(old.manifests), read_manifests(new.manifests)),
    )
    if old_names and new.stacks and not (old.stacks or states or cases.manifests[0].resources):
        raise InputError(f"{', '.join(old_names)}: no stack config or state. For a creation, leave --old out.")
    _pair_stacks(cases, old, new, states)
    if not (cases.stacks or cases.deleted_stacks or cases.plans or any(side.resources for side in cases.manifests)):
        raise InputError(f"{', '.join(names)}: no stack config, plan or manifest of a kind that clusterguard guards.")
    return cases


def _hollow(old: Inputs) -> Iterator[str]:
    """A failed export, `git show` or `kubectl get` leaves such a file, and it must not pass for a creation."""
    for file in old.manifests:
        if not any(isinstance(document, list) or dig(document, ("kind",)) for document in file.documents):
            yield file.name
    for stack in old.stacks:
        if not settings_of(stack.files, stack.path).keys() & {"config", *OTHER_STACK_KEYS}:
            yield stack.path or ""


def _pair_stacks(cases: Cases, old: Inputs, new: Inputs, states: dict[str, Version]) -> None:
    """One old version and one new are a pair. Several pair by their stack's name."""
    olds: list[tuple[str, str | None, Stack | Version]] = [(name_of(stack), stack.path, stack) for stack in old.stacks]
    if new.stacks:
        olds += [(stack_name(old.states[name]), name, state) for name, state in states.items()]
    else:
        cases.manifests[0].resources += _objects_in(states)
        cases.manifests[0].secrets.update(*(state.secrets for state in states.values()))
    if len(olds) == len(new.stacks) == 1:
        cases.stacks.append((olds[0][2], new.stacks[0]))
        return
    names = [name_of(stack) for stack in new.stacks]
    for name, path, deployed in olds:
        if [each[0] for each in olds].count(name) > 1 or names.count(name) > 1:
            raise InputError(f"{path}: several files are of the stack {name}. Check one project at a time.")
        if name not in names and isinstance(deployed, Stack):
            cases.deleted_stacks.append(deployed)
        elif name not in names and name:
            raise InputError(f"{path}: this is the state of the stack {name}, whose file is not among those checked.")
    by_name = {name: deployed for name, _, deployed in olds}
    cases.stacks += [(by_name.get(name_of(stack)), stack) for stack in new.stacks]


def _objects_in(states: dict[str, Version]) -> list[Resource]:
    """A state's Kubernetes objects, as the manifests that they were applied from."""
    objects = []
    for name, state in states.items():
        found = [resource for resource in state.resources if resource.kind in OBJECT_KINDS.values()]
        if state.resources and not found:
            raise InputError(f"{name}: this state is of a stack, but no stack file is among those checked.")
        for resource in found:
            key = object_key(resource.kind, resource.body)
            objects.append(replace(resource, key=key, origin=object_origin(key), owner=None))
    return objects
