"""Turns Pulumi's record of a resource, from a state, a plan, a policy call or a hook, into a resource to judge."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from clusterguard.core.addresses import EntryAddress, ProgramAddress
from clusterguard.core.kinds import Kind, Role
from clusterguard.core.origins import Origin
from clusterguard.core.paths import parse
from clusterguard.core.platform import Platform
from clusterguard.core.resources import Key, Lifecycle, Links, Provenance, Recorded, Resource
from clusterguard.core.values import Data, overlaid
from clusterguard.platforms.registry import PLATFORM_OF, PLATFORMS, kind_of
from clusterguard.readers.opaque import NO_TYPES, OpaqueTypes, opaque_kind
from clusterguard.readers.properties import Unwrapper, defaulted_in
from clusterguard.readers.urns import Urn
lazy from clusterguard.formats.pulumi import Record

PROTECTION_HOOK = "clusterguard"
"""The delete hook of our components' children. A state has it on a cluster that was deployed with protection."""
DELETE_HOOK = "clusterguard-delete"
"""The delete hook of a program's own resources."""
APPROVED_HOOK = "clusterguard-approved-"
"""A create hook named with this and FINGERPRINT-CREATED records one item of `Recorded.approved_instances`."""

_BY_COMPONENT = {platform.component: platform for platform in PLATFORMS}
_BY_MEMBER_COMPONENT = {each.member_section.component: each for each in PLATFORMS if each.member_section}


def address_of(component_urn: str) -> EntryAddress | None:
    """The entry that a URN stands for, if it is that of one of our components."""
    if "::" not in component_urn:
        return None
    urn = Urn.parse(component_urn)
    if platform := _BY_COMPONENT.get(urn.type):
        return EntryAddress(platform.key, urn.name)
    if platform := _BY_MEMBER_COMPONENT.get(urn.type):
        entry, _, member = urn.name.rpartition("/")
        if entry:
            return EntryAddress(platform.key, entry, platform.members, member)
        return EntryAddress(platform.members, member)
    return None


def entry_of(record: Record) -> EntryAddress | None:
    """The entry that a resource was made for. A user may also give a resource of their own our component as parent."""
    address, kind = address_of(record.parent), kind_of(record.type)
    if not (address and kind):
        return None
    if Urn.parse(record.parent).type in _BY_MEMBER_COMPONENT:
        return address if kind.role is Role.MEMBER else None
    # We name a child after its entry, as ENTRY or as ENTRY/DETAIL.
    name = Urn.parse(record.urn).name
    is_named_as_ours = name == address.name or name.startswith(f"{address.name}/")
    return address if is_named_as_ours and kind.role is not Role.MEMBER else None


def guarded_kind(type: str, also: OpaqueTypes = NO_TYPES) -> Kind | None:
    """A part is guarded only while a cluster uses it, so one that `also` names is guarded as any other type is."""
    kind = kind_of(type)
    if kind and kind.is_part and type in also:
        return opaque_kind(type)
    return kind if kind and not kind.is_context else None


def external_origin(urn: Urn) -> Origin:
    """Its name is such as NodePool/batch."""
    return Origin(f"{urn.type.rpartition(':')[2]}/{urn.name}")


class Records:
    """Reads records, and gathers the secrets in their inputs."""

    def __init__(self, *, deploying: bool = False, also: OpaqueTypes = NO_TYPES) -> None:
        self._also = also
        self._inputs = Unwrapper(deploying=deploying)
        # The secrets among outputs are the provider's own. No finding quotes them, and they may be very short.
        self._outputs = Unwrapper(deploying=deploying)

    @property
    def secrets(self) -> frozenset[str]:
        return frozenset(self._inputs.secrets)

    def resources(self, records: Iterable[Record]) -> list[Resource]:
        """The guarded resources among the records, in which a provider comes before the resources that use it."""
        providers: dict[str, Data] = {}
        resources: list[Resource] = []
        for record in records:
            platform = _BY_COMPONENT.get(record.type)
            if record.type.startswith("pulumi:providers:"):
                providers[record.urn] = record.inputs
            elif kind := self._kind_of(record):
                provider_urn = record.provider.rpartition("::")[0]
                resources.append(self.resource(kind, record, providers.get(provider_urn, {})))
            elif platform and platform.from_component:
                resources += self._held_by_component(platform, record)
        return resources

    def resource(self, kind: Kind, record: Record, provider_config: Data) -> Resource:
        urn, address = Urn.parse(record.urn), entry_of(record)
        body, defaulted = self._inputs.plain(record.inputs), tuple(defaulted_in(record.inputs))
        if address:  # Our config is compared with what it once said, so what the provider filled in is left out.
            for path in set(defaulted) - set(kind.provider.telling_defaults):
                body = overlaid(body, None, path)
        for name in kind.provider.inherited:
            if name not in body and provider_config.get(name):
                body[name] = self._inputs.plain(provider_config[name])
                defaulted += ((name,),)
        recorded = _recorded(record)._replace(outputs=self._outputs.plain(record.outputs) or None, defaulted=defaulted)
        lifecycle = Lifecycle(
            protected=kind.is_protected((recorded.outputs or {}) | body, asked=_has_protection_hook(record)),
            retained=record.retain_on_delete,
            ignored=tuple(map(parse, record.ignore_changes)),
        )
        if address:
            # A cluster's grants are named CLUSTER/DETAIL.
            key, origin = (
                Key(kind, address, urn.name.partition("/")[2]),
                Origin.of_entry(address.path, part=kind.part_name),
            )
            links = Links(owner=_cluster_of_entry(kind, address))
            return Resource(key=key, body=body, origin=origin, links=links, lifecycle=lifecycle, recorded=recorded)
        return Resource(
            key=Key(kind, ProgramAddress(record.urn)),
            body=body,
            origin=external_origin(urn),
            provenance=Provenance.EXTERNAL,
            lifecycle=lifecycle._replace(former_keys=tuple(Key(kind, ProgramAddress(each)) for each in record.aliases)),
            recorded=recorded,
        )

    def _kind_of(self, record: Record) -> Kind | None:
        """What was deployed under `guard(also=...)` stays guarded until an update has taken its hook off."""
        if kind := guarded_kind(record.type, NO_TYPES if entry_of(record) else self._also):
            return kind
        if record.type in self._also or DELETE_HOOK in record.resource_hooks.get("BeforeDelete", ()):
            return opaque_kind(record.type)
        return None

    def _held_by_component(self, platform: Platform, record: Record) -> Iterator[Resource]:
        address = address_of(record.urn)
        if address and platform.from_component:
            for resource in platform.from_component(address, self._inputs.plain(record.inputs)):
                lifecycle = Lifecycle(protected=resource.kind.is_protected({}, asked=_has_protection_hook(record)))
                yield replace(resource, lifecycle=lifecycle, recorded=_recorded(record)._replace(parent=record.urn))


def _recorded(record: Record) -> Recorded:
    approved_instances = {}
    for hook in record.resource_hooks.get("BeforeCreate", ()):
        if hook.startswith(APPROVED_HOOK):
            fingerprint, _, created = hook.removeprefix(APPROVED_HOOK).partition("-")
            approved_instances[fingerprint] = created
    return Recorded(
        urn=record.urn,
        logical_name=Urn.parse(record.urn).name,
        id=record.id,
        parent=record.parent,
        dependencies=record.property_dependencies,
        created=record.created,
        approved_instances=approved_instances,
        import_id=record.import_id,
        field_manager=str(record.outputs.get("__fieldManager", "")),
    )


def _cluster_of_entry(kind: Kind, address: EntryAddress) -> Key | None:
    platform = PLATFORM_OF[kind]
    if kind is platform.kinds[0] or address.section != platform.key:
        return None
    return Key(platform.kinds[0], address.entry)


def _has_protection_hook(record: Record) -> bool:
    return PROTECTION_HOOK in record.resource_hooks.get("BeforeDelete", ())
