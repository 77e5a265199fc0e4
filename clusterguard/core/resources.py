"""What is judged: resources in their provider's or manifest's own shape. A resource is never edited, only copied."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from clusterguard.core.addresses import Address, EntryAddress
from clusterguard.core.kinds import Kind
from clusterguard.core.origins import Origin
from clusterguard.core.paths import FieldPath
from clusterguard.core.values import Data


class Key(NamedTuple):
    """What pairs a resource with its deployed self."""

    kind: Kind
    address: Address
    detail: str = ""
    """What tells apart several of one kind at one address, such as a cluster's role grants."""


class Provenance(Enum):
    MANAGED = auto()
    """It is declared in a manifest, or by our config or components. A state says this of adopted resources too."""
    ADOPTED = auto()
    """Our config takes it over with `adopt: true`, so it gets none of our defaults."""
    EXTERNAL = auto()
    """Another program declares it, or someone made it by hand."""


class Links(NamedTuple):
    owner: Key | None = None
    """The cluster that it belongs to."""
    needs: Mapping[str, Key] = frozendict()
    """The resource that each of these inputs refers to. Replacing that one replaces this one."""


class Lifecycle(NamedTuple):
    protected: bool = False
    retained: bool = False
    """Whether it stays in the cloud when Pulumi deletes it."""
    ignored: tuple[FieldPath, ...] = ()
    """The paths whose changes are never sent."""
    former_keys: tuple[Key, ...] = ()
    """The keys under which it may have been deployed."""
    presumed: bool = False
    """Whether we cannot see that it exists as described, and only presume so."""
    deletes_first: bool | None = None
    """Whether its replacement begins with the delete, where a plan shows that."""
    is_updated: bool = False
    """Whether a plan updates it in place. The cause may be a secret, which a plan hides on both sides."""


class Intent(NamedTuple):
    """What a config entry says besides the body."""

    logical_name: str
    written: Data
    """The entry, before our defaults."""
    import_id: str | None = None
    """The id under which it is about to be imported."""


class Recorded(NamedTuple):
    """What Pulumi records besides the body, in a state, a plan or a call to a policy or hook."""

    urn: str
    logical_name: str
    id: str = ""
    parent: str = ""
    outputs: Data | None = None
    """What the cloud last reported."""
    defaulted: tuple[FieldPath, ...] = ()
    """The inputs that the provider filled in, such as an auto-name."""
    dependencies: Mapping[str, list[str]] = frozendict()
    """The URNs that each input came from."""
    created: str = ""
    """When it was made. A named resource keeps its id when it is replaced, but not this."""
    approved_instances: Mapping[str, str] = frozendict()
    """For each `replace` approval at the last update, the `created` of the one instance that it is good for.

    The key is the approval's `Replace.fingerprint`.
    """
    import_id: str = ""
    field_manager: str = ""
    """The name under which the Kubernetes provider applies it."""


@dataclass(frozen=True, eq=False, slots=True, kw_only=True)
class Resource:
    key: Key
    body: Data
    origin: Origin
    provenance: Provenance = Provenance.MANAGED
    links: Links = Links()
    lifecycle: Lifecycle = Lifecycle()
    intent: Intent | None = None
    recorded: Recorded | None = None
    facts: tuple[object, ...] = ()
    """What its platform has found out for its own rules, each of a type that the platform defines."""

    @property
    def kind(self) -> Kind:
        return self.key.kind

    @property
    def entry(self) -> EntryAddress | None:
        """Its address, if our config or one of our components declares it."""
        return self.key.address if isinstance(self.key.address, EntryAddress) else None

    @property
    def written(self) -> Data:
        return self.intent.written if self.intent else {}

    @property
    def logical_name(self) -> str:
        """Its name in Pulumi."""
        named = self.intent or self.recorded
        return named.logical_name if named else ""

    @property
    def is_always_named(self) -> bool:
        """Whether its provider makes up a `name` for it before anything is validated, as Pulumi's providers do."""
        return self.intent is not None or self.urn.startswith("urn:pulumi:")

    @property
    def urn(self) -> str:
        return self.recorded.urn if self.recorded else ""

    @property
    def id(self) -> str:
        return self.recorded.id if self.recorded else ""

    @property
    def outputs(self) -> Data | None:
        return self.recorded.outputs if self.recorded else None

    @property
    def defaulted(self) -> tuple[FieldPath, ...]:
        return self.recorded.defaulted if self.recorded else ()

    @property
    def identity(self) -> Hashable | None:
        """What it is in the cloud, whatever declares it."""
        identify = self.kind.naming.identify
        return identify((self.outputs or {}) | self.body) if identify else None

    def fact[Fact](self, sort: type[Fact]) -> Fact | None:
        return next((fact for fact in self.facts if isinstance(fact, sort)), None)

    def with_fact(self, fact: object) -> Resource:
        others = tuple(each for each in self.facts if type(each) is not type(fact))
        return replace(self, facts=(*others, fact))

    def with_former_keys(self, *keys: Key) -> Resource:
        return replace(self, lifecycle=self.lifecycle._replace(former_keys=self.lifecycle.former_keys + keys))
