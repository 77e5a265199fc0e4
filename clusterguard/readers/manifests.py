"""Reads Kubernetes manifests. Kinds that we neither guard nor read are passed over."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from clusterguard.core.addresses import ObjectAddress
from clusterguard.core.findings import Finding, Place
from clusterguard.core.graph import pair
from clusterguard.core.guard_rules import UNSUPPORTED_VERSION
from clusterguard.core.kinds import Kind
from clusterguard.core.paths import FieldPath, dig
from clusterguard.core.resources import Key, Resource
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import Data, leaves
from clusterguard.platforms.objects import object_key, object_origin
from clusterguard.platforms.registry import OBJECT_KINDS, kind_of
from clusterguard.readers import crossplane
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.reader import InputFile
from clusterguard.readers.scalars import kubernetes_scalar
from clusterguard.readers.yaml import YamlFile, as_text
lazy from clusterguard.readers.crossplane.controller import as_reconciled, with_references_resolved
lazy from clusterguard.readers.crossplane.objects import read_object

_KIND = re.compile(r"""kind["']?\s*:(?:\s|#.*+|&\S++)*+["']?(\w+)""")


class _Document(NamedTuple):
    file: YamlFile
    at: FieldPath

    def locate(self, path: FieldPath) -> Place:
        place, _ = self.file.locate(self.at + path)
        return place


def recognises(file: InputFile) -> bool:
    return True


def read(file: InputFile) -> YamlFile:
    return file.files.yaml(file.name, kubernetes_scalar)


def mentions_guarded_kind(files: Files, name: str) -> bool:
    """A look at the text spares parsing all the other files of a repository."""
    if any(not kind.is_context for kind in _kinds_mentioned(files, name)):
        return True
    return crossplane.may_be_ours(_text_of(files, name))


def context_in(files: Files, name: str) -> list[YamlFile]:
    """A file that nobody named and that holds only context is passed over if it is not YAML: a chart's Secret, say."""
    try:
        is_wanted = _kinds_mentioned(files, name) or crossplane.mentions_composition(_text_of(files, name))
        return [files.yaml(name, kubernetes_scalar)] if is_wanted else []
    except InputError:
        return []


def unsupported(resource: Resource, token: str) -> list[Finding]:
    """The finding, if an object's type token is a near miss of its kind's."""
    kind = resource.kind
    if token in (kind.type, *kind.other_types) or kind.is_context:
        return []
    _, api_version, name = kind.type.split(":")
    field, wanted = ("apiVersion", api_version) if token.endswith(f":{name}") else ("kind", name)
    return [UNSUPPORTED_VERSION.finding(resource.origin, (field,), f"This must be {wanted}.")]


def read_manifests(files: Iterable[YamlFile], *, discovered: bool = False) -> Snapshot:
    """Among files that nobody named, a commonplace object such as a Secret counts only if another names it."""
    resources: list[Resource] = []
    findings: list[Finding] = []
    for file in files:
        for at, body in _objects(file.documents, ()):
            token = f"kubernetes:{body.get('apiVersion')}:{body.get('kind')}"
            kind = kind_of(token)
            if kind and not (kind.is_context and "sops" in body):  # SOPS has encrypted that one.
                key = object_key(kind, body)
                resources.append(Resource(key=key, body=body, origin=object_origin(key, _Document(file, at))))
                findings += unsupported(resources[-1], token)
            elif crossplane.may_be_ours(str(body.get("apiVersion"))):
                resource, found = read_object(body, _Document(file, at))
                resources += filter(None, [resource])
                findings += found
            elif crossplane.is_composition(body) and not discovered:  # `--base` reports the ones that changed.
                name = f"Composition/{dig(body, ('metadata', 'name'))}"
                findings.append(crossplane.unread_composition(name, _Document(file, at).locate(())))
    unused = _unused(resources)
    if discovered:
        resources = [resource for resource in resources if resource not in unused]
    return Snapshot(_told_apart(resources, unused), findings)


def as_applied(old: Snapshot, new: Snapshot) -> tuple[Snapshot, Snapshot]:
    """Both sides as a controller takes them, where that is not simply as they are written."""
    if all(resource.kind in OBJECT_KINDS.values() for resource in (*old.resources, *new.resources)):
        return old, new
    before = with_references_resolved(old.resources)
    after = paired_by_unique_name(before, with_references_resolved(new.resources))
    before, after, findings = as_reconciled(before, after, pair(before, after))
    return replace(old, resources=before), replace(new, resources=after, findings=[*new.findings, *findings])


def paired_by_unique_name(old: Sequence[Resource], new: Sequence[Resource]) -> list[Resource]:
    """The new objects. An omitted namespace, on either side, matches a name that is unique on both."""
    counts = Counter(map(_without_scope, new))
    namesakes: dict[Key, list[Resource]] = defaultdict(list)
    for resource in old:
        namesakes[_without_scope(resource)].append(resource)
    result = []
    for resource in new:
        scope, unscoped = _address(resource).scope, _without_scope(resource)
        found = namesakes[unscoped]
        if len(found) == 1 == counts[unscoped] and "" in (scope, _address(found[0]).scope):
            resource = resource.with_former_keys(found[0].key)
        elif len(found) > 1 and not (scope or resource.kind.is_context or resource.key in [each.key for each in found]):
            raise InputError(
                f"{_where(resource)}: {resource.origin.name} matches several old objects. Give its namespace."
            )
        result.append(resource)
    return result


def _kinds_mentioned(files: Files, name: str) -> list[Kind]:
    if not files.exists(name):
        return []
    text = as_text(files.read(name)).lower()
    named = set(_KIND.findall(text))
    return [kind for (group, word), kind in OBJECT_KINDS.items() if word in named and group in text]


def _text_of(files: Files, name: str) -> str:
    return as_text(files.read(name)) if files.exists(name) else ""


def _address(resource: Resource) -> ObjectAddress:
    address = resource.key.address
    assert isinstance(address, ObjectAddress)
    return address


def _without_scope(resource: Resource) -> Key:
    return resource.key._replace(address=_address(resource)._replace(scope=""))


def _objects(items: list[Any], at: FieldPath) -> Iterator[tuple[FieldPath, Data]]:
    for position, item in enumerate(items):
        if isinstance(item, list):
            yield from _objects(item, (*at, position))
        elif isinstance(item, dict) and str(item.get("kind")).endswith("List") and isinstance(item.get("items"), list):
            yield from _objects(item["items"], (*at, position, "items"))
        elif isinstance(item, dict):
            yield (*at, position), item


def _unused(resources: list[Resource]) -> set[Resource]:
    commonplace = {resource for resource in resources if resource.kind.is_commonplace}
    if not commonplace:
        return set()
    referring = (resource.body for resource in resources if resource not in commonplace)
    names = {value for body in referring for path, value in leaves(body) if path[0] != "metadata"}
    return {resource for resource in commonplace if _address(resource).name not in names}


def _told_apart(resources: list[Resource], unused: set[Resource]) -> list[Resource]:
    """Two objects with one identity cannot be judged, unless they have no name or nothing uses them."""
    first: dict[Key, Resource] = {}
    result = []
    for position, resource in enumerate(resources):
        twin = first.setdefault(resource.key, resource)
        if twin is resource:
            result.append(resource)
        elif _address(resource).name and resource not in unused:
            name = resource.origin.name
            raise InputError(f"{_where(resource)}: {name} is also at {_where(twin)}. Check one at a time.")
        else:
            result.append(replace(resource, key=resource.key._replace(detail=str(position))))
    return result


def _where(resource: Resource) -> str:
    place = resource.origin.locate(())
    return f"{place.file}:{place.line}"
