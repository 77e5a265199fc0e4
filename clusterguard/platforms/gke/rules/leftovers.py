"""Edits that would delete something which the config still uses, or trip over something retained."""

from collections.abc import Iterator
from typing import Any

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.resources import Kind, Resource
from clusterguard.core.values import Data
from clusterguard.platforms.gke.kinds import ACCOUNT, CLUSTER, GRANT, NETWORK, POOL, SUBNET
from clusterguard.platforms.gke.names import account_email, last_segment
from clusterguard.platforms.gke.rules.declare import gke_rule, is_ignored

_ACCOUNTS = ("nodeConfig.serviceAccount", "clusterAutoscaling.autoProvisioningDefaults.serviceAccount")


def _identity(kind: Kind, inputs: Data) -> tuple[Any, ...]:
    project, name = str(inputs.get("project")), str(inputs.get("name"))
    if kind is ACCOUNT:
        return kind, account_email(str(inputs.get("accountId")), project)
    if kind in (NETWORK, SUBNET):
        return kind, project, name
    return kind, project, inputs.get("location"), last_segment(str(inputs.get("cluster"))), name


def _doomed(context: Context) -> dict[tuple[Any, ...], Resource]:
    """A pool that is named by Pulumi has a name only in a state."""
    deleted = (old for old in context.removed if old.origin.entry and not old.retained)
    return {_identity(old.kind, old.body): old for old in deleted if "name" in old.body or old.kind is ACCOUNT}


@gke_rule("gke-removed-but-still-used", (CLUSTER, POOL), ratchets=False, source="")
def removed_but_still_used(root: Field, context: Context) -> Iterator[Problem]:
    """Pulumi deletes what was taken out of the config last of all, even if another entry now stands for it or uses it.

    To change a key, use `renamedFrom`. To keep a cluster's own network or account as an existing one, first deploy
    `options: {retainOnDelete: true}` on the cluster.
    """
    if not (doomed := context.once(_doomed)):
        return
    uses = [(root, _identity(root.resource.kind, root.raw))]
    uses += [(root[path], (ACCOUNT, root[path].raw)) for path in _ACCOUNTS if not is_ignored(root[path])]
    for field, kind in ((root["network"], NETWORK), (root["subnetwork"], SUBNET)):
        project = str(field.raw).partition("projects/")[2].partition("/")[0] or str(root.raw.get("project"))
        uses += [(field, (kind, project, last_segment(str(field.raw))))] * (field.path[0] in root.resource.written)
    for field, identity in uses:
        if old := doomed.get(identity):
            yield field.problem(f"This is the {old.kind.noun} of {old.origin.name}, which this change deletes.")


@gke_rule("gke-retained-in-the-way", (CLUSTER, POOL), ratchets=False, source="")
def retained_in_the_way(root: Field, context: Context) -> Iterator[Problem]:
    """What is retained stays in the cloud under its name, so nothing can take its place.

    First deploy `retainOnDelete: false`, or give the replacement another `name`.
    """
    old, resource = context.deployed(root), root.resource
    if not (old and resource.origin.entry):
        return
    keeps_name = root["name"].raw and not root["name"].changed and resource.owner not in context.replaced
    if old.retained and resource.key in context.replaced and keeps_name:
        yield root["options.retainOnDelete"].problem(
            f"The {resource.kind.noun} is replaced, but the old one would stay."
        )
    for grant in context.once(_retained_grants).get(old.key, ()):
        yield root["registryProjects"].warning(f"The role {grant.body.get('role')} is retained.", "Revoke it by hand.")


def _retained_grants(context: Context) -> dict[Any, list[Resource]]:
    grants: dict[Any, list[Resource]] = {}
    for old in context.removed:
        if old.kind is GRANT and old.retained:
            grants.setdefault(old.owner, []).append(old)
    return grants
