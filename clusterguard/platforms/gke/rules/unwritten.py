"""What is live and in no input, as adoption leaves it. A resource that is made anew gets none of that."""

from collections.abc import Iterator

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.kinds import Kind
from clusterguard.core.paths import dig
from clusterguard.core.resources import Provenance
from clusterguard.core.values import Data, Unknown, as_yaml, merged, nested, pruned
from clusterguard.platforms.gke.facts import MayHoldSecrets
from clusterguard.platforms.gke.kinds import CLUSTER, POOL
from clusterguard.platforms.gke.machines import DEFAULT_MACHINE
from clusterguard.platforms.gke.rules.declare import PROVIDER, gke_rule, is_ignored

_ADDED_BY_GKE = (
    "cloud.google.com/gke-queued",
    "google.com/tpu",
    "kubernetes.io/arch",
    "node.kubernetes.io/os",
    "nvidia.com/gpu",
    "sandbox.gke.io/runtime",
)

# The inputs that matter most among those that stay while they are left out, each with what GKE would choose anyway.
_GKES_CHOICES: dict[Kind, dict[str, tuple[object, ...]]] = {
    CLUSTER: {
        "authenticatorGroupsConfig.securityGroup": (),
        "confidentialNodes.enabled": (),
        "databaseEncryption.keyName": (),
        "datapathProvider": ("DATAPATH_PROVIDER_UNSPECIFIED", "LEGACY_DATAPATH"),
        "masterAuthorizedNetworksConfig.cidrBlocks": (),
        "privateClusterConfig.enablePrivateEndpoint": (),
        "privateClusterConfig.enablePrivateNodes": (),
        "releaseChannel.channel": ("REGULAR",),
        "workloadIdentityConfig.workloadPool": (),
    },
    POOL: {
        "nodeConfig.bootDiskKmsKey": (),
        "nodeConfig.confidentialNodes.enabled": (),
        "nodeConfig.diskSizeGb": (100,),
        "nodeConfig.diskType": ("pd-balanced", "pd-standard", "hyperdisk-balanced"),
        "nodeConfig.guestAccelerators": (),
        "nodeConfig.imageType": ("COS_CONTAINERD",),
        "nodeConfig.labels": (),
        "nodeConfig.localSsdCount": (0,),
        "nodeConfig.machineType": (DEFAULT_MACHINE,),
        "nodeConfig.metadata": ({"disable-legacy-endpoints": "true"},),
        "nodeConfig.preemptible": (),
        "nodeConfig.sandboxConfig": (),
        "nodeConfig.serviceAccount": ("default",),
        "nodeConfig.shieldedInstanceConfig.enableSecureBoot": (),
        "nodeConfig.spot": (),
        "nodeConfig.tags": (),
    },
}
_IMPLIED_BY_AUTOPILOT = ("datapathProvider", "workloadIdentityConfig.workloadPool")


def _is_made_anew(root: Field, context: Context) -> bool:
    return root.resource.key in context.replaced or root.resource.key in context.replaceable


def unwritten_taints(pool: Field, context: Context) -> list[Data]:
    """The live taints whose keys are in neither the deployed inputs nor the proposed ones."""
    old = context.deployed(pool) or pool.resource
    live = dig(old.outputs, (*pool.path, "nodeConfig", "effectiveTaints"))
    if not isinstance(live, list):
        return []
    known = list(_ADDED_BY_GKE)
    for written in (dig(old.body, (*pool.path, "nodeConfig", "taints")), pool["nodeConfig.taints"].raw):
        if isinstance(written, list):
            known += [dig(taint, ("key",)) for taint in written]
    return [taint for taint in live if isinstance(taint, dict) and taint.get("key") not in known]


@gke_rule("gke-live-taints-lost", POOL, ratchets=False, source=PROVIDER)
def live_taints_lost(pool: Field, context: Context) -> Iterator[Problem]:
    """A new pool, like a new list of taints, has only the taints that are sent. Any pod could then run on its nodes.

    Write the taint in `nodeConfig.taints`. To be rid of it, deploy that first and then take it out.
    """
    taints = pool["nodeConfig.taints"]
    if not pool.resource.intent or pool.was is None or not (_is_made_anew(pool, context) or taints.raw != taints.was):
        return
    lost = unwritten_taints(pool, context)
    if lost and taints.unknown:
        yield taints.unknown
    elif lost:
        remedy = "Write that in `nodeConfig.taints`, and take it out of `ignoreChanges`." if is_ignored(taints) else ""
        shown = "other taints" if pool.resource.fact(MayHoldSecrets) else as_yaml(lost)
        yield taints.problem(f"The live pool has {shown}, which this change would drop.", remedy)


@gke_rule("gke-live-values-lost", (CLUSTER, POOL), ratchets=False, source=PROVIDER)
def live_values_lost(root: Field, context: Context) -> Iterator[Problem]:
    """What the config of an adopted cluster or pool leaves out stays only until a replacement, which is made from the
    config alone. GKE would choose the machine, the account and who may reach the control plane afresh.

    Write the values that the new one is to have. Writing a live value changes nothing by itself.
    """
    old = context.deployed(root)
    if not (root.resource.provenance is Provenance.ADOPTED and old and old.outputs and _is_made_anew(root, context)):
        return
    if context.is_being_adopted(root):
        return  # That replacement is refused as it is.
    lost: dict[str, Field] = {}
    for path, choices in _GKES_CHOICES[old.kind].items():
        field, live = root[path], Field(old, old.outputs)[path]
        is_implied = path in _IMPLIED_BY_AUTOPILOT and root["enableAutopilot"].raw
        if field.raw is not None or field.was is not None or is_implied:
            continue
        if isinstance(live.raw, Unknown):
            yield Problem(field, "", unknown=live.raw)
            return
        if pruned(live.raw) is not None and live.raw not in choices:
            lost[path] = live
    if not lost:
        return
    values: Data = {}
    for live in lost.values():
        values = merged(values, nested(live.path, pruned(live.raw)))
    remedy = "" if root.resource.fact(MayHoldSecrets) else f"To keep them, write {as_yaml(values)}"
    yield root.problem(f"The new {old.kind.noun} would not have the live one's {', '.join(lost)}.", remedy)
