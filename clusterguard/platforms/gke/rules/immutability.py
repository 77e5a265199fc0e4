"""What an edit does to a deployed cluster, pool, network, subnet or account."""

from collections.abc import Iterator

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.findings import WARNING
from clusterguard.core.paths import dig
from clusterguard.core.rules import IMMUTABILITY
from clusterguard.core.values import show, unknown_in
from clusterguard.platforms.gke.changes import KEEP, REPLACE, UNKNOWN, UNMEASURED, UPDATE, Change, changes
from clusterguard.platforms.gke.kinds import CLUSTER, KINDS, POOL
from clusterguard.platforms.gke.rules.declare import PROVIDER, gke_rule

_LIFECYCLE = "https://cloud.google.com/kubernetes-engine/docs/concepts/managing-clusters"
_DNS_ACCESS = ("controlPlaneEndpointsConfig", "dnsEndpointConfig", "allowExternalTraffic")

_CLEARED_WHEN_OMITTED = frozenset(("autoscaling", "maintenancePolicy", "resourceLabels", "tags", "taints"))

# What a note of the replacement table means for the nodes.
_DISRUPTIONS = {
    "Recreates nodes": "That recreates nodes.",
    "May recreate nodes": "That may recreate nodes.",
    "Adds or deletes nodes": "That adds or deletes nodes.",
    "deletes the pool named default-pool": "That deletes the pool named default-pool, if there is one.",
    "Never sent": "The provider never sends that change, so it returns after each refresh.",
}


def _changes(root: Field, context: Context) -> list[Change]:
    deployed = context.deployed(root)
    return list(changes(root, deployed.live if deployed else None))


def _in_place(root: Field, context: Context, effect: str) -> list[Change]:
    found = context.once(_changes, root)
    return [] if any(each.effect == REPLACE for each in found) else [each for each in found if each.effect == effect]


@gke_rule("gke-field-replaces", tuple(kind for kind in KINDS if not kind.is_disposable), IMMUTABILITY, source=PROVIDER)
def field_replaces(root: Field, context: Context) -> Iterator[Problem]:
    """The provider cannot change this input in place. It deletes the resource and makes another.

    Undo the edit, or approve the replacement.
    """
    for field, effect, note, stored in context.once(_changes, root):
        if effect == UNKNOWN:
            yield Problem(field, "", unknown=unknown_in([field.raw, field.was, stored]))
        elif effect == REPLACE and field.path == ("project",) and field.path in root.resource.defaulted:
            yield field.frozen(
                "It comes from the provider, so the cluster stays, and the stack splits over two projects."
            )
        elif effect == REPLACE:
            live = f" (the cloud has {show(stored)})" if field.was is None and stored is not None else ""
            caveat = f" {note}" if note == UNMEASURED.note else ""
            yield Problem(field, f"{field.change}{live}.{caveat}", replaces=True)


@gke_rule("gke-change-disrupts-nodes", (CLUSTER, POOL), IMMUTABILITY, severity=WARNING, source=_LIFECYCLE)
def change_disrupts_nodes(root: Field, context: Context) -> Iterator[Problem]:
    """The change is made in place, but it moves pods. A pool's changes begin at once, whatever the maintenance window.

    Deploy it when the workloads can take a rolling restart.
    """
    for field, _, note, stored in _in_place(root, context, UPDATE):
        consequence = next((text for phrase, text in _DISRUPTIONS.items() if phrase in note), "")
        if field.path[-1] == "nodeCount" and field.raw is not None and field.number < (stored or 0):
            consequence = "That deletes nodes."
        if consequence and not (field.raw is None and root.resource.foreign):
            yield field.frozen(consequence)


@gke_rule("gke-removal-changes-nothing", (CLUSTER, POOL), IMMUTABILITY, severity=WARNING, source=PROVIDER)
def removal_changes_nothing(root: Field, context: Context) -> Iterator[Problem]:
    """The provider keeps the stored value of some inputs when they are taken out.

    To change it, write the value that you want.
    """
    for field, _, _, stored in _in_place(root, context, KEEP) if not root.resource.foreign else ():
        generated = field.path in (("name",), ("initialNodeCount",))
        if not generated:
            yield field.problem(f"Taking this out changes nothing: it stays {show(stored)}.")


@gke_rule("gke-adoption-changes", (CLUSTER, POOL), IMMUTABILITY, severity=WARNING, source=PROVIDER)
def adoption_changes(root: Field, context: Context) -> Iterator[Problem]:
    """What is adopted is then updated to match its config, shared settings included.

    Write the live value, if you want to keep it.
    """
    for field, *_ in _in_place(root, context, UPDATE) if root.resource.import_id else ():
        is_cleared = field.raw is None and not _CLEARED_WHEN_OMITTED.isdisjoint(field.path)
        if (field.raw is not None or is_cleared) and field.path[0] not in ("deletionProtection", "minMasterVersion"):
            yield field.frozen("That changes what is live.")


@gke_rule("gke-kubeconfig-changes", CLUSTER, IMMUTABILITY, severity=WARNING, source="")
def kubeconfig_changes(cluster: Field, context: Context) -> Iterator[Problem]:
    """When a kubeconfig's server or CA changes, pulumi-kubernetes replaces every resource that was deployed with it.

    First deploy `clusterIdentifier` on each Kubernetes provider that uses this cluster.
    """
    switches = [cluster.at(_DNS_ACCESS)]
    if not dig(cluster.raw, _DNS_ACCESS):
        switches += [
            cluster["privateClusterConfig.enablePrivateEndpoint"],
            cluster["controlPlaneEndpointsConfig.ipEndpointsConfig.enabled"],
        ]
    for field in switches:
        unset = field.path[-1] == "enabled"
        before, after = (unset if value is None else value for value in (field.was, field.raw))
        if before != after and not (field.raw is None and cluster.resource.foreign):
            yield field.frozen("That changes the server in the cluster's kubeconfig.")
            return
