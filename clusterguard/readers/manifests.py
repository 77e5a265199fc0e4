"""Reads Kubernetes manifests. Kinds that we neither guard nor read are passed over."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from clusterguard.core.findings import Finding, Place
from clusterguard.core.paths import Path, dig
from clusterguard.core.resources import Key, Kind, Origin, Resource
from clusterguard.core.rules import SCHEMA, declare
from clusterguard.core.values import Data, leaves
from clusterguard.core.version import Version
from clusterguard.platforms import KINDS, PLATFORMS
from clusterguard.readers.errors import InputError
from clusterguard.readers.yaml import YamlFile

UNSUPPORTED = declare(
    "api-version-unsupported",
    SCHEMA,
    "Another version of a kind lays its fields out differently, so our rules would pass it unread.",
    "Write the object in the supported version, and spell its kind exactly.",
)


def _group_and_kind(token: str) -> tuple[str, str]:
    """Loosely, so that `kind: shoot` is refused rather than passed over."""
    api_version, _, name = token.removeprefix("kubernetes:").rpartition(":")
    return api_version.partition("/")[0].lower().strip(), name.lower().strip(" .")


OBJECT_KINDS = {_group_and_kind(token): kind for token, kind in KINDS.items() if token.startswith("kubernetes:")}
"""By API group and name, in any version."""


class _Document(NamedTuple):
    file: YamlFile
    at: Path

    def locate(self, path: Path) -> Place:
        return self.file.locate(self.at + path)[0]


def kind_of(token: str) -> Kind | None:
    return KINDS.get(token) or (OBJECT_KINDS.get(_group_and_kind(token)) if token.startswith("kubernetes:") else None)


def object_key(kind: Kind, body: Data) -> Key:
    scope = kind.scope(body) if kind.scope else dig(body, ("metadata", "namespace"))
    return Key(kind, (str(scope or ""), str(dig(body, ("metadata", "name")) or "")))


def object_origin(key: Key, source: Any = None) -> Origin:
    return Origin("/".join(filter(None, (key.kind.type.rpartition(":")[2], *map(str, key.entry)))), source=source)


def unsupported(resource: Resource, token: str) -> Iterator[Finding]:
    kind = resource.kind
    if token not in (kind.type, *kind.also) and not kind.is_context:
        _, api_version, name = kind.type.split(":")
        field, wanted = ("apiVersion", api_version) if token.endswith(f":{name}") else ("kind", name)
        yield UNSUPPORTED.finding(resource.origin, (field,), f"This must be {wanted}.")


def read_manifests(files: Iterable[YamlFile], *, discovered: bool = False) -> Version:
    """Among files that nobody named, a Secret counts only if something refers to it: a repository has many others."""
    version = Version()
    for file in files:
        for at, body in _objects(file.documents, ()):
            token = f"kubernetes:{body.get('apiVersion')}:{body.get('kind')}"
            if (kind := kind_of(token)) and not (kind.is_context and "sops" in body):  # SOPS has encrypted that one.
                key = object_key(kind, body)
                resource = Resource(key, body, object_origin(key, _Document(file, at)))
                version.resources.append(resource)
                version.findings += unsupported(resource, token)
    unused = _unused_secrets(version.resources)
    if discovered:
        version.resources = [resource for resource in version.resources if resource not in unused]
    _refuse_twins(version.resources, unused)
    return version


def connect(resources: list[Resource]) -> None:
    for platform in PLATFORMS:
        if platform.connect:
            platform.connect([resource for resource in resources if resource.kind in platform.kinds])


def pair_by_unique_name(old: list[Resource], new: list[Resource]) -> None:
    """An omitted namespace matches a name that is unique on both sides."""
    counts = Counter((resource.kind, resource.key.entry[1]) for resource in new)
    by_name: dict[Any, list[Key]] = {}
    for resource in old:
        by_name.setdefault((resource.kind, resource.key.entry[1]), []).append(resource.key)
    for resource in new:
        name = resource.kind, resource.key.entry[1]
        keys = by_name.get(name, [])
        if len(keys) == 1 == counts[name] and "" in (keys[0].entry[0], resource.key.entry[0]):
            resource.former_keys = (keys[0],)
        elif len(keys) > 1 and not resource.key.entry[0] and resource.key not in keys and not resource.kind.is_context:
            raise InputError(
                f"{_where(resource)}: {resource.origin.name} matches several old objects. Give its namespace."
            )


def _objects(items: list[Any], at: Path) -> Iterator[tuple[Path, Data]]:
    for position, item in enumerate(items):
        if isinstance(item, list):
            yield from _objects(item, (*at, position))
        elif isinstance(item, dict) and str(item.get("kind")).endswith("List") and isinstance(item.get("items"), list):
            yield from _objects(item["items"], (*at, position, "items"))
        elif isinstance(item, dict):
            yield (*at, position), item


def _unused_secrets(resources: list[Resource]) -> set[Resource]:
    secrets = {resource for resource in resources if resource.kind.type == "kubernetes:v1:Secret"}
    referring = (resource.body for resource in resources if secrets and resource not in secrets)
    names = {value for body in referring for path, value in leaves(body) if path[0] != "metadata"}
    return {secret for secret in secrets if secret.key.entry[1] not in names}


def _refuse_twins(resources: list[Resource], unused: set[Resource]) -> None:
    first: dict[Key, Resource] = {}
    for position, resource in enumerate(resources):
        twin = first.setdefault(resource.key, resource)
        if twin is not resource and resource.key.entry[1] and resource not in unused:
            name = resource.origin.name
            raise InputError(f"{_where(resource)}: {name} is also at {_where(twin)}. Check one at a time.")
        if twin is not resource:
            resource.key = resource.key._replace(detail=str(position))


def _where(resource: Resource) -> str:
    place = resource.origin.locate(())
    return f"{place.file}:{place.line}"
