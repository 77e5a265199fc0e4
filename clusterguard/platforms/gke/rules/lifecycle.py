"""Settings that replace or delete something later, and our own `adopt`, `renamedFrom` and `options`."""

import re
from collections.abc import Iterator

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.findings import ERROR, WARNING, Severity
from clusterguard.core.paths import parse
from clusterguard.core.rules import HARDENING, SCHEMA
from clusterguard.core.shapes import OTHERS, suggest
from clusterguard.core.values import show
from clusterguard.platforms.gke.kinds import CLUSTER, CLUSTER_INPUTS, POOL, POOL_INPUTS
from clusterguard.platforms.gke.rules.declare import PROVIDER, gke_rule, is_ignored, pool_rule

_DURATION = re.compile(r"(\d+(\.\d+)?(h|m|s))+")


def _severity(field: Field) -> Severity:
    """What is a mistake in new config is a fact of life in a cluster that someone else made."""
    return WARNING if field.resource.foreign else ERROR


@gke_rule("gke-cluster-node-config", source=PROVIDER)
def cluster_node_config(cluster: Field, context: Context) -> Iterator[Problem]:
    """GKE reads a cluster's `nodeConfig` back from its first pool. Once that differs, a refresh replaces the cluster.

    Move these settings to a pool, or to `nodePool` in the shared settings. In another program, ignore changes to it.
    """
    field = cluster["nodeConfig"]
    if field.raw is not None and not is_ignored(field):
        yield Problem(field, "This can replace the cluster after a refresh.", _severity(field))


@pool_rule("gke-default-pool-name", source=PROVIDER)
def default_pool_name(pool: Field, context: Context) -> Iterator[Problem]:
    """`removeDefaultNodePool` deletes the pool named default-pool, whoever made it.

    Choose another name.
    """
    name = pool["name"]
    if name.raw == "default-pool" or (name.raw is None and pool.resource.origin.entry[-1:] == ("default-pool",)):
        yield Problem(
            name if name.raw else pool, "GKE keeps the name default-pool for its own first pool.", _severity(pool)
        )


@gke_rule("gke-inline-pools", CLUSTER, HARDENING, source=PROVIDER, references=("CKV_GCP_123",))
def inline_pools_replace(cluster: Field, context: Context) -> Iterator[Problem]:
    """Adding, removing or replacing an inline pool replaces the whole cluster.

    Make each pool a NodePool resource of its own.
    """
    if cluster["nodePools"].raw and not is_ignored(cluster["nodePools"]):
        yield cluster["nodePools"].problem("These pools cannot be replaced without replacing the cluster.")


@gke_rule("gke-named-pool-outage", POOL, severity=WARNING, source=PROVIDER)
def named_pool_outage(pool: Field, context: Context) -> Iterator[Problem]:
    """Two pools cannot share a name, so one that keeps its name is deleted before its replacement is made.

    Change `name` in the same edit, or add a new pool and remove this one afterwards.
    """
    resource, name = pool.resource, pool["name"]
    is_swapped = resource.key in context.replaced and resource.owner not in context.replaced
    if is_swapped and name.raw and name.raw == name.was and name.path not in resource.defaulted:
        yield name.problem("The old pool is deleted first, so its pods have nowhere to run until the new one is up.")


@gke_rule("gke-adoption", (CLUSTER, POOL))
def adoption(root: Field, context: Context) -> Iterator[Problem]:
    """`adopt: true` takes over something that exists, so the config is compared with what is live.

    Correct the name, project or location, or take `adopt` out to create it.
    """
    deployed = context.deployed(root)
    if root.resource.foreign and root.resource.origin.entry and not root.resource.id:
        if not deployed:
            yield root["adopt"].problem(
                f"There is no {root.resource.kind.noun} named {show(root['name'].raw)} to adopt."
            )
        elif deployed.presumed:
            yield root["adopt"].not_checked("only a preview can compare this config with what is live")


@gke_rule("gke-options-invalid", (CLUSTER, POOL), SCHEMA, ratchets=False, source="")
def options_invalid(root: Field, context: Context) -> Iterator[Problem]:
    """Pulumi passes over an `ignoreChanges` path that names nothing, and `renamedFrom` names a key that is gone.

    Correct the value.
    """
    resource = root.resource
    written = Field(resource, resource.written)
    for path in written["options.ignoreChanges"].items():
        shape = CLUSTER_INPUTS if resource.kind is CLUSTER else POOL_INPUTS
        for step in parse(path.text) or ("",):
            if isinstance(shape, list) and (isinstance(step, int) or step == OTHERS):
                shape = shape[0]
            elif isinstance(shape, dict) and (step in shape or OTHERS in shape):
                shape = shape.get(step, shape.get(OTHERS))
            else:
                hint = suggest(str(step), shape) if isinstance(shape, dict) else ""
                yield path.problem(f"{show(path.raw)} is not an input.{hint}")
                break
    for _, timeout in written["options.customTimeouts"].entries():
        if not _DURATION.fullmatch(timeout.text):
            yield timeout.problem(f"{show(timeout.raw)} is not a duration such as 45m or 1h30m.")
    if (
        written["renamedFrom"].present
        and "name" not in resource.written
        and root["name"].raw not in (None, written["renamedFrom"].raw)
    ):
        remedy = f"Write `name: {root['name'].raw}`, so that a check without the state knows it too."
        yield written["renamedFrom"].warning("It keeps the name that it had before an earlier rename.", remedy)
    if written["renamedFrom"].present and resource.former_keys[0] in context.roots:
        yield written["renamedFrom"].problem(f"The key {show(written['renamedFrom'].raw)} is still in the config.")
