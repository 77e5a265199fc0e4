"""What the imagined user wants deployed, whichever door they write it for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

Value = str | int | bool


class Kind(StrEnum):
    CLUSTER = "cluster"
    POOL = "pool"
    DEFAULT_POOL = "default-pool"
    SHOOT = "shoot"
    WORKER = "worker-pool"
    KOPS = "kops"
    GROUP = "kops-group"
    KEYPAIR = "keypair"
    NETWORK = "network"
    ADDRESS = "address"


class Link(StrEnum):
    """How a member names the cluster that it belongs to."""

    INLINE = "inline"
    COMPONENT = "by-component"
    ID = "by-id"
    TEXT = "by-text"
    FOREIGN = "foreign-cluster"


CLUSTERS = (Kind.CLUSTER, Kind.SHOOT, Kind.KOPS)

FROZEN: Mapping[Kind, Mapping[str, tuple[Value, Value]]] = {
    Kind.CLUSTER: {"description": ("first", "second")},
    Kind.POOL: {"nodeConfig.spot": (False, True), "maxPodsPerNode": (32, 64)},
    Kind.NETWORK: {"subnets.nodes.ipCidrRange": ("10.10.0.0/22", "10.20.0.0/22")},
    Kind.KEYPAIR: {
        "publicKey": (
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHcBKsnfwTtJUdkQdz8ss24vLO69YODkolLOckpow0rF",
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGvi+4LuTlTyL9qxJje8PcV/Rb73tjf9P7C7qiZ2pOSO",
        )
    },
}
"""The fields whose change replaces a resource, each with the two values that it moves between."""


@dataclass(frozen=True)
class Alias:
    """Where a resource was before it was renamed or moved."""

    key: str
    is_nested: bool


@dataclass(frozen=True, kw_only=True)
class Item:
    """One thing that can be lost."""

    uid: str
    """It survives a rename, and shows in the cloud as a name or a label."""
    kind: Kind
    key: str
    owner: str | None = None
    link: Link | None = None
    network: str | None = None
    """The uid of the shared network that a cluster is on."""
    is_plain: bool = False
    """Whether it is a resource of pulumi_gcp, and not ours."""
    is_protected: bool = False
    is_named: bool = False
    is_retained: bool = False
    borrows_account: bool = False
    """Whether a cluster uses a node account that exists, so that its role grant depends on nothing."""
    is_nested: bool = False
    """Whether its parent is a component of the user's own."""
    revision: int = 0
    """A change of this is a safe edit."""
    frozen: Mapping[str, Value] = field(default_factory=dict)
    renamed_from: str | None = None
    alias: Alias | None = None
    waits_for: str | None = None
    """The name of an unguarded resource that it depends on."""


@dataclass(frozen=True)
class Design:
    """Every owner comes before its members."""

    items: tuple[Item, ...] = ()

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __getitem__(self, uid: str) -> Item:
        return next(item for item in self if item.uid == uid)

    def of_kind(self, *kinds: Kind) -> list[Item]:
        return [item for item in self if item.kind in kinds]

    def members(self, owner: Item, *kinds: Kind) -> list[Item]:
        return [item for item in self.of_kind(*kinds or Kind) if item.owner == owner.uid]

    def clusters_on(self, network: Item) -> list[Item]:
        return [item for item in self if item.network == network.uid]

    def can_do_without(self, item: Item) -> bool:
        """A network cannot go from under its clusters, and its addresses are only a count."""
        if item.kind is Kind.ADDRESS:
            return item == self.members(self[item.owner or ""])[-1]
        return not self.clusters_on(item)

    def adding(self, items: list[Item]) -> Design:
        return Design((*self.items, *items))

    def changing(self, changed: Item) -> Design:
        return Design(tuple(changed if item.uid == changed.uid else item for item in self))

    def without(self, gone: Item) -> Design:
        """Its members go with it."""
        return Design(tuple(item for item in self if gone.uid not in (item.uid, item.owner)))
