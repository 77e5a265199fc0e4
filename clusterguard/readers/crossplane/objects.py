"""Turns one managed resource into the resource that its provider would be given."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from clusterguard.cloud.foreign import CrossplaneVersion, ForeignType
from clusterguard.core.addresses import ObjectAddress
from clusterguard.core.findings import WARNING, Finding, Source
from clusterguard.core.guard_rules import UNSUPPORTED_VERSION, mistake, not_checked
from clusterguard.core.origins import Origin
from clusterguard.core.paths import FieldPath, dig
from clusterguard.core.resources import Key, Lifecycle, Provenance, Recorded, Resource
from clusterguard.core.shapes import OTHERS, REQUIRED, Mistake, conform, loose, suggest
from clusterguard.core.values import INVALID, Data, Unknown, merged, nested
from clusterguard.platforms.foreign import CROSSPLANE_GROUPS, FOREIGN_TYPES
from clusterguard.readers.crossplane.dialect import EXTERNAL_NAME, NEVER_REPLACED, CrossplaneDialect, camel_case
from clusterguard.readers.translation import Block, block_of

_COMPOSED_AS = "crossplane.io/composition-resource-name"
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_POLICIES = ("*", "Observe", "Create", "Update", "Delete", "LateInitialize")
_REFERENCE_SUFFIXES = ("Ref", "Selector")
_ANOTHER_PROVIDER = Unknown("this object is of another Crossplane provider than provider-upjet-gcp")
_ENVELOPE = loose(
    {
        "metadata": {"name": str, "namespace": str, "labels": {OTHERS: str}, "annotations": {OTHERS: str}},
        "spec": {
            "forProvider": {},
            "initProvider": {},
            "deletionPolicy": str,
            "managementPolicies": [str],
            REQUIRED: ["forProvider"],
        },
        REQUIRED: ["spec"],
    }
)


class Managed(NamedTuple):
    """A fact of a resource that is a Crossplane object."""

    type: ForeignType
    address: ObjectAddress
    labels: Data
    controller: str
    """The composite that owns it, or ""."""
    policies: frozenset[str]
    references: dict[FieldPath, Data]
    """The `...Ref` or `...Selector` that supplies each of these inputs."""
    is_live: bool
    """Whether it was read from a cluster, where the controller has added the cloud's values to its spec."""
    last_applied: Data | None
    """For a live one, the inputs that `kubectl apply` was last given."""

    def may(self, action: str) -> bool:
        return action in self.policies or "*" in self.policies


def read_object(manifest: Data, source: Source) -> tuple[Resource | None, list[Finding]]:
    """Another kind of the same group, such as a Registry, gives nothing."""
    group, _, version = str(manifest["apiVersion"]).partition("/")
    service, _, provider = group.partition(".")
    wanted = (service.lower(), str(manifest.get("kind")).lower().strip(" ."))
    type = next((each for each in FOREIGN_TYPES if tuple(map(str.lower, each.crossplane)) == wanted), None)
    if type is None:
        return None, []
    mistakes: list[Mistake] = []
    fitting = conform(manifest, _ENVELOPE, mistakes)
    namespace, name = _text(fitting, "metadata", "namespace"), _object_name(fitting)
    origin = Origin("/".join(filter(None, (type.crossplane[1], namespace, name))), source=source)
    if provider.lower() not in CROSSPLANE_GROUPS:
        return None, [not_checked(origin, (), _ANOTHER_PROVIDER)]

    versions = CROSSPLANE_GROUPS[provider.lower()]
    reading = _Object(type, fitting, origin, versions.get(version, CrossplaneVersion()))
    resource = reading.resource(ObjectAddress(namespace, name), group.lower())
    if version not in versions or group != group.lower():
        latest = f"{group.lower()}/{next(iter(versions))}"
        return resource, [UNSUPPORTED_VERSION.finding(origin, ("apiVersion",), f"This must be {latest}.")]
    if manifest["kind"] != type.crossplane[1]:
        return resource, [UNSUPPORTED_VERSION.finding(origin, ("kind",), f"This must be {type.crossplane[1]}.")]
    return resource, [*(mistake(origin, path, text) for path, text in mistakes), *reading.findings]


class _Object:
    def __init__(self, type: ForeignType, manifest: Data, origin: Origin, version: CrossplaneVersion) -> None:
        self._type, self._manifest, self._block = type, manifest, block_of(type, camel_case)
        self._dialect = CrossplaneDialect(type, manifest, version.has_lists_of_one)
        self._version = version
        self._origin = origin._replace(spelling=self._dialect)
        self.findings: list[Finding] = []

    def resource(self, address: ObjectAddress, group: str) -> Resource:
        references: dict[FieldPath, Data] = {}
        initial, written = (self._inputs(part, references) for part in ("initProvider", "forProvider"))
        body = merged(initial, written)
        name = _text(self._manifest, *EXTERNAL_NAME) or _text(self._manifest, "metadata", "name")
        if name:
            body["name"] = name
        references = {path: reference for path, reference in references.items() if dig(body, path) is None}
        for path, reference in references.items():
            token = json.dumps(reference, sort_keys=True, default=str)
            body = merged(body, nested(path, Unknown("Crossplane takes this from another object", token)))

        policies = self._policies()
        is_orphaned = policies == {"*"} and _text(self._manifest, "spec", "deletionPolicy") == "Orphan"
        if self._version.is_namespaced:  # It has no such field, so the API server drops it.
            is_orphaned = False
        managed = Managed(
            type=self._type,
            address=address,
            labels=_map(self._manifest, "metadata", "labels"),
            controller=_controller(self._manifest),
            policies=policies,
            references=references,
            is_live=bool(dig(self._manifest, ("metadata", "uid")) or self._manifest.get("status")),
            last_applied=self._last_applied(),
        )
        return Resource(
            key=Key(self._type.kind, address, group),
            body=body,
            origin=self._origin,
            provenance=Provenance.EXTERNAL,
            lifecycle=Lifecycle(
                protected=self._type.kind.is_protected(body),
                retained=is_orphaned or not managed.may("Delete"),
                ignored=(*_only_in(initial, written), *self._type.ignored_once_made),
            ),
            recorded=Recorded(
                urn=f"{group}/{self._origin.name}",
                logical_name=name,
                outputs=self._quietly(dig(self._manifest, ("status", "atProvider"))) or None,
            ),
            facts=(managed, NEVER_REPLACED),
        )

    def _inputs(self, part: str, references: dict[FieldPath, Data]) -> Data:
        def on_misfit(path: FieldPath, fault: str) -> Unknown:
            self.findings.append(mistake(self._origin, self._dialect.within(part, path), fault))
            return INVALID

        written = _map(self._manifest, "spec", part)
        for path, key, value, block in _strangers(written, self._block, ()):
            referred = next(filter(None, (block.name_of(key.removesuffix(each)) for each in _REFERENCE_SUFFIXES)), None)
            if referred and isinstance(value, dict) and not any(isinstance(step, int) for step in path):
                if key.endswith("Ref") or (*path, referred) not in references:  # A Ref beats a selector.
                    references[*path, referred] = value
            elif not (referred or key in self._type.crossplane_extras):
                # It may be newer than our data. If it is a slip, the API server drops it or refuses it.
                hint = suggest(key, block.written_names.values())
                where = self._dialect.within(part, (*path, key))
                finding = mistake(self._origin, where, f"No such field is known, so it is not checked.{hint}")
                self.findings.append(replace(finding, severity=WARNING))
        inputs = self._block.read(written, on_misfit)
        return {name: value for name, value in inputs.items() if name not in self._type.outputs}

    def _policies(self) -> frozenset[str]:
        """An empty list pauses the object, which only puts a change off."""
        listed = dig(self._manifest, ("spec", "managementPolicies"))
        policies = [each for each in listed if isinstance(each, str)] if isinstance(listed, list) else []
        for position, policy in enumerate(policies):
            self._choose(("spec", "managementPolicies", position), policy, _POLICIES)
        if deletion := _text(self._manifest, "spec", "deletionPolicy"):
            self._choose(("spec", "deletionPolicy"), deletion, ("Delete", "Orphan"))
        if not policies or not set(policies) <= set(_POLICIES):  # A slip must not pass for letting go.
            return frozenset(["*"])
        return frozenset(policies)

    def _choose(self, path: FieldPath, value: str, accepted: tuple[str, ...]) -> None:
        if value not in accepted:
            self.findings.append(mistake(self._origin, path, f"This must be one of {', '.join(accepted)}."))

    def _last_applied(self) -> Data | None:
        try:
            applied = json.loads(_text(self._manifest, "metadata", "annotations", _LAST_APPLIED))
        except ValueError, RecursionError:
            return None
        return self._quietly(dig(applied, ("spec", "forProvider")))

    def _quietly(self, values: Any) -> Data:
        """For what a server wrote, in which a mistake is not the user's."""
        return self._block.read(values, lambda path, fault: None) if isinstance(values, dict) else {}


def _strangers(written: Any, block: Block, path: FieldPath) -> Iterator[tuple[FieldPath, str, Any, Block]]:
    """Each key that is no input, with its block's path in the body, its value and its block."""
    for key, value in written.items() if isinstance(written, dict) else ():
        name = block.name_of(str(key))
        if name is None:
            yield path, str(key), value, block
        elif inner := block.inner(name):
            for position, item in enumerate(value if isinstance(value, list) else [value]):
                yield from _strangers(item, inner, (*path, name) if block.is_single(name) else (*path, name, position))


def _only_in(initial: Data, written: Any, path: FieldPath = ()) -> Iterator[FieldPath]:
    for name, value in initial.items():
        if isinstance(value, dict) and value:
            yield from _only_in(value, dig(written, (name,)), (*path, name))
        elif dig(written, (name,)) is None:
            yield (*path, name)


def _object_name(manifest: Data) -> str:
    """What a Composition renders has no name yet, and is known by its composite and its place in that."""
    composed_as = _text(manifest, "metadata", "annotations", _COMPOSED_AS)
    composite = _controller(manifest).partition("/")[2] or _text(manifest, "metadata", "generateName").rstrip("-")
    return _text(manifest, "metadata", "name") or "/".join(filter(None, (composite, composed_as)))


def _controller(manifest: Data) -> str:
    owners = dig(manifest, ("metadata", "ownerReferences"))
    for owner in owners if isinstance(owners, list) else ():
        if dig(owner, ("controller",)):
            return f"{owner.get('kind')}/{owner.get('name')}"
    return ""


def _text(manifest: Data, *path: str) -> str:
    value = dig(manifest, path)
    return value if isinstance(value, str) else ""


def _map(manifest: Data, *path: str) -> Data:
    value = dig(manifest, path)
    return value if isinstance(value, dict) else {}
