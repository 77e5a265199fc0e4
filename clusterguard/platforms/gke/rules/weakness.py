"""Declares a hardening rule that is about one field."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any

from clusterguard.cloud.table import Effect
from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.kinds import Kind
from clusterguard.core.rules import HARDENING, Check, make_rule
from clusterguard.platforms.gke.changes import table
from clusterguard.platforms.gke.defaults import is_alpha, is_windows, waits_for_nodes
from clusterguard.platforms.gke.kinds import CLUSTER, POOL, SUBNET
from clusterguard.platforms.gke.rules.declare import cluster_of, on_every_pool
from clusterguard.platforms.gke.rules.versions import UNPIN, is_pinned

DOCS = "https://cloud.google.com/kubernetes-engine/docs/how-to/hardening-your-cluster"

Weak = Callable[[Field, Field], bool]
"""Given a field and its resource, whether the field weakens it."""


class On(Enum):
    """What a rule about one field applies to."""

    ANY_CLUSTER = auto()
    STANDARD_CLUSTER = auto()
    POOL = auto()
    NODES = auto()
    """A pool, and a cluster that keeps its first pool."""
    SUBNET = auto()


_KINDS: dict[On, tuple[Kind, ...]] = {
    On.ANY_CLUSTER: (CLUSTER,),
    On.STANDARD_CLUSTER: (CLUSTER,),
    On.POOL: (POOL, CLUSTER),
    On.NODES: (POOL, CLUSTER),
    On.SUBNET: (SUBNET,),
}


def field_rule(
    id: str, on: On, path: str, weak: Weak, reason: str, remedy: str, checkov: str = "", **details: Any
) -> Check:
    """A rule about one field. Its reason is its message too."""

    def test(root: Field, context: Context) -> Iterator[Problem]:
        if on is On.STANDARD_CLUSTER and root["enableAutopilot"].flag:
            return
        field = root[path]
        if weak(field, root) and not _has_no_choice(field, root, context):
            yield field.problem(reason, _way_forward(field, root, remedy, weak))

    rule = make_rule(id, HARDENING, reason, remedy, source=DOCS, references=tuple(checkov.split()), **details)
    if on in (On.POOL, On.NODES):
        return Check(rule, _KINDS[on], on_every_pool(test, first_pool=on is On.NODES))
    return Check(rule, _KINDS[on], test)


def _has_no_choice(field: Field, pool: Field, context: Context) -> bool:
    """Whether GKE refuses the stronger setting on such a pool."""
    if "shieldedInstanceConfig" in field.path:
        return is_windows(pool.raw)
    if "management" not in field.path:
        return False
    cluster = cluster_of(pool, context)
    return is_alpha(cluster.raw if cluster else None) or (field.path[-1] == "autoRepair" and waits_for_nodes(pool.raw))


def _way_forward(field: Field, root: Field, remedy: str, weak: Weak) -> str:
    """The remedy, with what else it takes here."""
    if field.path[-1] == "autoUpgrade" and is_pinned(root):
        return UNPIN
    kind = root.resource.kind
    is_deployed_so = root.was is not None and (field.raw == field.was or weak(field.old, root.old))
    if not is_deployed_so:
        return remedy
    row = table(kind).get(".".join(step for step in field.path if isinstance(step, str)))
    if not (row and row.effect is Effect.REPLACE):
        return remedy
    if kind is POOL:
        return f"{remedy} That replaces this pool, so approve the replacement too."
    return f"Only a new cluster can change this, so waive the rule until you make one. There: {remedy}"
