"""What the guard knows of one type of resource."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from clusterguard.core.paths import FieldPath
from clusterguard.core.shapes import Decoder, Shape
from clusterguard.core.values import Data


class Role(Enum):
    CLUSTER = auto()
    """Deletion protection applies to it, and covers its members and parts."""
    MEMBER = auto()
    """It is a group of a cluster's machines, such as a pool."""
    PART = auto()
    """It supports a cluster, as a network does. One that no cluster uses is not guarded."""
    STANDALONE = auto()
    """It belongs to no cluster, as a keypair does."""
    OPAQUE = auto()
    """It is of a type that `guard(also=...)` names. We know nothing of it, so only an approval lets it go."""
    CONTEXT = auto()
    """Rules only read it. We never deploy it, and it may come and go."""


class Removal(Enum):
    NEEDS_APPROVAL = auto()
    FREE = auto()
    """It may be taken out, but replacing it needs an approval."""
    HOLDS_NOTHING = auto()
    """It may be taken out or replaced, as a role grant may."""


class Protection(NamedTuple):
    """How a resource is protected from deletion."""

    by_inputs: Callable[[Data], bool] | None = None
    """Whether these inputs protect it. Without this, a cluster is protected if its config entry asks for that."""
    lifted_by: Callable[[Data], str] = lambda inputs: "`deletionProtection: false`"
    """What to write in place of these inputs, as words for a remedy."""


class Naming(NamedTuple):
    """How one resource of a kind is told from another."""

    name_at: FieldPath = ("name",)
    name_in: Callable[[str], str] = str
    """Picks its name out of another resource's reference to it."""
    identify: Callable[[Data], Hashable | None] | None = None
    """What it is in the cloud, from its inputs, or None if they do not say."""
    scope: Callable[[Data], Any] | None = None
    """What a manifest's name is unique within, if not its namespace."""
    takes_renamed_from: bool = False
    can_overlap: bool = False
    """Whether a replacement under another name can be made before the old one is deleted."""


class ProviderTraits(NamedTuple):
    """What a kind's provider does to the inputs that Pulumi records."""

    inputs: Shape = None
    """Their shape, where Python's SDK spells nested ones in its own way."""
    inherited: tuple[str, ...] = ()
    """The provider's own config that says where the resource is, unless its inputs do."""
    telling_defaults: tuple[FieldPath, ...] = ()
    """The inputs that matter to the rules even where the provider filled them in."""
    respells: Callable[[str, str], bool] | None = None
    """Whether two different texts are one value, as the user wrote it and as the provider records it."""


class Reference(NamedTuple):
    """An input that names another resource."""

    path: FieldPath
    target: Kind


@dataclass(frozen=True, eq=False, kw_only=True)
class Kind:
    type: str
    """Pulumi's type token. A manifest's is `kubernetes:API_VERSION:KIND`."""
    noun: str
    role: Role = Role.STANDALONE
    part_name: str = ""
    """What a part is called in a finding's path, as in `gkeClusters.web.parts.subnet`."""
    other_types: tuple[str, ...] = ()
    shape: Shape = None
    """What a body must fit, where no provider checks it."""
    decoder: Decoder | None = None
    """Reads a body that fits `shape`, before it is prepared."""
    prepare: Callable[[Data, Data | None], Data] | None = None
    """Defaults and normalises a body for the rules, given the deployed one. It must copy what it changes."""
    removal: Removal = Removal.NEEDS_APPROVAL
    protection: Protection = Protection()
    naming: Naming = Naming()
    provider: ProviderTraits = ProviderTraits()
    references: tuple[Reference, ...] = ()
    is_relied_on: bool = False
    """For a part: whether others outside the stack depend on this very one, as on a fixed address."""
    is_commonplace: bool = False
    """Whether repositories are full of unrelated ones, so that one counts only if another manifest names it."""

    @property
    def is_cluster(self) -> bool:
        return self.role is Role.CLUSTER

    @property
    def is_part(self) -> bool:
        return self.role is Role.PART

    @property
    def is_context(self) -> bool:
        return self.role is Role.CONTEXT

    @property
    def holds_nothing(self) -> bool:
        return self.removal is Removal.HOLDS_NOTHING

    def is_protected(self, inputs: Data, *, asked: bool = False) -> bool:
        """`asked` is whether its config entry asks for protection, or did when it was deployed."""
        if self.protection.by_inputs:
            return self.protection.by_inputs(inputs)
        return self.is_cluster and asked
