"""The taints that a pool has in the cloud and not in its inputs. The provider imports none, so adoption leaves such."""

from collections.abc import Iterator

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.paths import dig
from clusterguard.core.values import Data, as_yaml
from clusterguard.platforms.gke.kinds import POOL
from clusterguard.platforms.gke.rules.declare import PROVIDER, gke_rule, is_ignored

_ADDED_BY_GKE = (
    "cloud.google.com/gke-queued",
    "google.com/tpu",
    "kubernetes.io/arch",
    "node.kubernetes.io/os",
    "nvidia.com/gpu",
    "sandbox.gke.io/runtime",
)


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
    taints, key = pool["nodeConfig.taints"], pool.resource.key
    is_made_anew = key in context.replaced or key in context.replaceable
    if not pool.resource.intent or pool.was is None or not (is_made_anew or taints.raw != taints.was):
        return
    lost = unwritten_taints(pool, context)
    if lost and taints.unknown:
        yield taints.unknown
    elif lost:
        remedy = "Write that in `nodeConfig.taints`, and take it out of `ignoreChanges`." if is_ignored(taints) else ""
        yield taints.problem(f"The live pool has {as_yaml(lost)}, which this change would drop.", remedy)
