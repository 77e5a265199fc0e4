"""Edits that would delete something which the config still uses, or trip over something retained."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.kinds import Kind
from clusterguard.core.resources import Key, Resource
from clusterguard.platforms.gke.kinds import ACCOUNT, ACCOUNT_PATHS, CLUSTER, GRANT, NETWORK, POOL, SUBNET
from clusterguard.platforms.gke.names import last_segment, project_in
from clusterguard.platforms.gke.rules.declare import gke_rule, is_ignored


class _Use(NamedTuple):
    field: Field
    kind: Kind
    identity: Hashable | None


def _uses(root: Field) -> Iterator[_Use]:
    """The cloud resource that an entry stands for, and those that it names."""
    yield _Use(root, root.resource.kind, root.resource.identity)
    for account in map(root.at, ACCOUNT_PATHS):
        if isinstance(account.raw, str) and not is_ignored(account):
            yield _Use(account, ACCOUNT, account.raw)
    for name, kind in (("network", NETWORK), ("subnetwork", SUBNET)):
        if name in root.resource.written:
            link = str(root[name].raw)
            yield _Use(root[name], kind, (project_in(link) or str(root["project"].raw), last_segment(link)))


@gke_rule("gke-removed-but-still-used", (CLUSTER, POOL), ratchets=False, source="")
def removed_but_still_used(root: Field, context: Context) -> Iterator[Problem]:
    """Pulumi deletes what was taken out of the config last of all, even if another entry now stands for it or uses it.

    To change a key, use `renamedFrom`. To keep a cluster's own network or account as an existing one, first deploy
    `options: {retainOnDelete: true}` on the cluster.
    """
    if not context.removed:
        return
    for field, kind, identity in _uses(root):
        if old := context.deleted(kind, identity):
            yield field.problem(f"This is the {old.kind.noun} of {old.origin.name}, which this change deletes.")


@gke_rule("gke-retained-in-the-way", (CLUSTER, POOL), ratchets=False, source="")
def retained_in_the_way(root: Field, context: Context) -> Iterator[Problem]:
    """What is retained stays in the cloud under its name, so nothing can take its place.

    First deploy `retainOnDelete: false`, or give the replacement another `name`.
    """
    old, resource = context.deployed(root), root.resource
    if not (old and resource.entry):
        return
    is_swapped = resource.key in context.replaced and resource.links.owner not in context.replaced
    if old.lifecycle.retained and is_swapped and root["name"].raw and not root["name"].changed:
        yield root["options.retainOnDelete"].problem(
            f"The {resource.kind.noun} is replaced, but the old one would stay."
        )
    for grant in context.once(_retained_grants).get(old.key, ()):
        yield root["registryProjects"].warning(f"The role {grant.body.get('role')} is retained.", "Revoke it by hand.")


def _retained_grants(context: Context) -> dict[Key | None, list[Resource]]:
    grants = defaultdict(list)
    for old in context.removed:
        if old.kind is GRANT and old.lifecycle.retained:
            grants[old.links.owner].append(old)
    return grants
