"""Every platform that clusterguard guards. A new one is registered here."""

from collections.abc import Callable, Sequence

from clusterguard.core import guard_rules
from clusterguard.core.graph import Deployed
from clusterguard.core.kinds import Kind
from clusterguard.core.resources import Key, Resource
from clusterguard.core.rules import Rulebook
from clusterguard.platforms.gardener import GARDENER
from clusterguard.platforms.gke import GKE, GKE_NETWORKS
from clusterguard.platforms.keypair import KEYPAIRS
from clusterguard.platforms.kops import KOPS
from clusterguard.platforms.tinkerbell import TINKERBELL

PLATFORMS = (KEYPAIRS, GKE_NETWORKS, GKE, GARDENER, TINKERBELL, KOPS)
"""In the order in which their entries are built."""

KINDS = {token: kind for platform in PLATFORMS for kind in platform.kinds for token in (kind.type, *kind.other_types)}
PLATFORM_OF = {kind: platform for platform in PLATFORMS for kind in platform.kinds}
"""Of two that deploy a kind, the later. That is the one whose clusters use it."""
RULEBOOK = Rulebook({kind: platform.checks for kind, platform in PLATFORM_OF.items()}, guard_rules.ALL)
PLATFORM_BY_KEY = {platform.key: platform for platform in PLATFORMS}

_SECTIONS = (*PLATFORMS, *(platform.member_section for platform in PLATFORMS if platform.member_section))
_ENTRY_PREFIXES = tuple(f"{section.key}." for section in _SECTIONS)


def _group_and_name(token: str) -> tuple[str, str]:
    """Loosely, so that `kind: shoot` is refused rather than passed over."""
    api_version, _, name = token.removeprefix("kubernetes:").rpartition(":")
    return api_version.partition("/")[0].lower().strip(), name.lower().strip(" .")


OBJECT_KINDS = {_group_and_name(token): kind for token, kind in KINDS.items() if token.startswith("kubernetes:")}
"""The kinds of manifest, by API group and name, in any version."""


def kind_of(token: str) -> Kind | None:
    if token in KINDS or not token.startswith("kubernetes:"):
        return KINDS.get(token)
    return OBJECT_KINDS.get(_group_and_name(token))


def is_entry_path(path: str) -> bool:
    """Whether a written path leads into a config entry or one of our components, rather than into a body."""
    return path.startswith(_ENTRY_PREFIXES)


def is_in_config(resource: Resource) -> bool:
    """Whether a config entry can stand for it. A member that is a component of its own has no place there."""
    return resource.entry is not None and resource.entry.section in PLATFORM_BY_KEY


def is_entry_itself(resource: Resource) -> bool:
    """Whether it is what a config entry stands for, such as a cluster, and not a member or a part of that."""
    platform = PLATFORM_BY_KEY.get(resource.entry.section) if resource.entry else None
    return platform is not None and resource.kind is platform.kinds[0]


def join(
    resources: Sequence[Resource], deployed: Deployed, earlier: Callable[[Key], Resource | None] = lambda key: None
) -> list[Resource]:
    """The entries' resources, with what they take from each other. `earlier` finds those that are already admitted."""
    joined = list(resources)
    for platform in PLATFORMS:
        if platform.join:
            joined = platform.join(joined, deployed, earlier)
    return joined


def connect(resources: Sequence[Resource]) -> list[Resource]:
    """The resources in the same order, each linked to its cluster and to what it needs."""
    linked: dict[Resource, Resource] = {}
    for platform in PLATFORMS:
        if platform.connect:
            own = [resource for resource in resources if PLATFORM_OF.get(resource.kind) is platform]
            linked.update(zip(own, platform.connect(own), strict=True))
    return [linked.get(resource, resource) for resource in resources]
