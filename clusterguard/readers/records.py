"""Turns Pulumi's record of a resource, from a state, a plan or a policy call, into a resource to judge."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from clusterguard.core.paths import Path, dig, parse
from clusterguard.core.platform import Platform
from clusterguard.core.resources import Key, Kind, Origin, Resource
from clusterguard.core.values import PENDING, Data, Unknown
from clusterguard.platforms import PLATFORMS
from clusterguard.readers.manifests import kind_of
from clusterguard.readers.scalars import whole

COMPONENT_PREFIX = "clusterguard:index:"
HOOK = "clusterguard"

_SIGNATURE, _SECRET = "4dabf18193072939515e22adb298388d", "1b47061264138c4ac30d75fd1eb44270"
_UNKNOWN_IN_PREVIEW = (
    "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
)
_BY_COMPONENT = {
    COMPONENT_PREFIX + name: platform
    for platform in PLATFORMS
    for name in filter(None, (platform.component, platform.member_component))
}


def urn_type(urn: str) -> str:
    return urn.split("::", 3)[2].rpartition("$")[2]


def urn_name(urn: str) -> str:
    return urn.split("::", 3)[3]


def entry_of(component_urn: str) -> tuple[Platform, Path] | None:
    """The config entry that one of our components stands for."""
    platform = _BY_COMPONENT.get(urn_type(component_urn)) if component_urn else None
    if not platform:
        return None
    name = urn_name(component_urn)
    if urn_type(component_urn) == COMPONENT_PREFIX + platform.component:
        return platform, (platform.key, name)
    owner, _, member = name.rpartition("/")
    return platform, (platform.key, owner, platform.members, member) if owner else (platform.members, member)


class Records:
    """Reads records, and gathers the secrets that they show."""

    def __init__(self, *, deploying: bool = False) -> None:
        self.secrets: set[str] = set()
        self._deploying = deploying

    def resources(self, records: Iterable[Data]) -> list[Resource]:
        """The guarded resources among the records, in which a provider comes before the resources that use it."""
        providers: dict[str, Data] = {}
        resources: list[Resource] = []
        for record in records:
            kind = kind_of(record["type"])
            if record["type"].startswith("pulumi:providers:"):
                providers[record["urn"]] = record.get("inputs") or {}
            elif kind and not kind.is_context:
                resources.append(self._resource(kind, record, providers))
            elif record["type"] in _BY_COMPONENT:
                resources += self._recorded_manifests(record)
        return resources

    def plain(self, value: Any, is_secret: bool = False) -> Any:
        """A value without Pulumi's wrappers and bookkeeping."""
        if type(value) is dict:
            if value.get(_SIGNATURE) == _SECRET:
                if "ciphertext" not in value:  # A decrypted state has `plaintext`, and a policy call `value`.
                    return self.plain(json.loads(value["plaintext"]) if "plaintext" in value else value["value"], True)
                return Unknown("the deployed value is encrypted", value["ciphertext"], self._deploying)
            return {
                key: self.plain(part, is_secret) for key, part in value.items() if part is not None and key[:2] != "__"
            }
        if type(value) is list:
            return [self.plain(item, is_secret) for item in value]
        if value in _UNKNOWN_IN_PREVIEW:
            return PENDING
        if value == "[secret]":
            return Unknown("the value is secret")
        if is_secret and type(value) is str:
            self.secrets.add(value)
        return whole(value)

    def _resource(self, kind: Kind, record: Data, providers: dict[str, Data]) -> Resource:
        urn, inputs = record["urn"], record.get("inputs") or {}
        name, body = urn_name(urn), self.plain(inputs)
        defaulted = tuple(_defaulted(inputs, ()))
        if ours := entry_of(record.get("parent") or ""):
            platform, entry = ours
            resource = Resource(Key(kind, entry, name.partition("/")[2]), body, Origin.of_entry(entry, part=kind.part))
            # The config is compared with what it once said, so what the provider filled in is left out, bar a name.
            for path in set(defaulted) - {("name",), ("deletionProtection",)}:
                dig(body, path[:-1]).pop(path[-1], None)
            if kind is not platform.kinds[0] and entry[0] == platform.key:
                resource.owner = Key(platform.kinds[0], entry[:2])
        else:
            origin = Origin(f"{record['type'].rpartition(':')[2]}/{name}")
            resource = Resource(Key(kind, (urn,)), body, origin, foreign=True)
            resource.former_keys = tuple(Key(kind, (alias,)) for alias in record.get("aliases") or ())
        resource.name, resource.urn, resource.id = name, urn, record.get("id") or ""
        # The secrets among outputs are the provider's own. No finding quotes them, and they may be very short.
        resource.live = Records(deploying=self._deploying).plain(record["outputs"]) if record.get("outputs") else None
        resource.ignored = tuple(map(parse, record.get("ignoreChanges") or ()))
        resource.retained = bool(record.get("retainOnDelete"))
        if kind.protects:
            resource.protected = kind.protects((resource.live or {}) | body)
        else:
            resource.protected = kind.is_cluster and _has_delete_hook(record)
        provider = record.get("providerInputs") or providers.get(str(record.get("provider")).rpartition("::")[0]) or {}
        inherited = [name for name in kind.from_provider if name not in body and provider.get(name)]
        body |= {name: self.plain(provider[name]) for name in inherited}
        resource.dependencies = record.get("propertyDependencies") or {}
        resource.defaulted = (*defaulted, *((name,) for name in inherited))
        return resource

    def _recorded_manifests(self, record: Data) -> Iterator[Resource]:
        """A component that only outputs manifests has no children, so what it recorded is what is deployed."""
        platform, entry = entry_of(record["urn"]) or (None, ())
        for body in self.plain(dig(record, ("inputs", "manifests"))) or () if platform else ():
            kind = kind_of(f"kubernetes:{body['apiVersion']}:{body['kind']}")
            if platform and kind:
                main = Key(platform.kinds[0], entry)
                key = main if kind is main.kind else Key(kind, (*entry, platform.members, body["metadata"]["name"]))
                resource = Resource(key, body, Origin.of_entry(key.entry), owner=None if key == main else main)
                resource.urn, resource.protected = record["urn"], _has_delete_hook(record)
                yield resource


def _defaulted(inputs: Any, path: Path) -> Iterator[Path]:
    """The inputs that the provider filled in, such as an auto-name."""
    if isinstance(inputs, dict) and "__defaults" in inputs:
        yield from ((*path, name) for name in inputs["__defaults"] or ())
        for name, part in inputs.items():
            yield from _defaulted(part, (*path, name))
    for position, item in enumerate(inputs) if isinstance(inputs, list) else ():
        yield from _defaulted(item, (*path, position))


def _has_delete_hook(record: Data) -> bool:
    return HOOK in (dig(record, ("resourceHooks", "BeforeDelete")) or ())
