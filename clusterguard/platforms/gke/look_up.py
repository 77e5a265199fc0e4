"""Reads the live clusters and pools that are being adopted, so that their config is judged as an update of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from clusterguard.core.observed import Cloud, LookUpFailed, Observed, presumed_to_exist
from clusterguard.core.resources import Intent, Key, Lifecycle, Provenance, Recorded, Resource
from clusterguard.core.values import Data, merged, unknown_in
from clusterguard.platforms.gke.facts import MayHoldSecrets
from clusterguard.platforms.gke.inputs import CLUSTER_INPUTS, POOL_INPUTS
from clusterguard.platforms.gke.kept import keeping_live_values
from clusterguard.platforms.gke.kinds import CLUSTER, POOL, SUBNET
from clusterguard.platforms.gke.live import as_inputs, metadata_values
from clusterguard.platforms.gke.names import ClusterId
from clusterguard.platforms.gke.secondary import with_live_ranges

GET_CLUSTER = "gcp:container/getCluster:getCluster"

_WITH_TAINTS = {"nodeConfig": {"effectiveTaints": POOL_INPUTS["nodeConfig"]["taints"]}}
_PLACE = ("project", "location", "cluster")


def look_up(resources: Sequence[Resource], deployed: Mapping[Key, Resource], cloud: Cloud) -> Observed:
    read_cluster = cache(lambda cluster: _live_cluster(cluster, cloud))
    existing, informed = [], []
    secrets: set[str] = set()
    for resource in resources:
        if resource.kind is SUBNET and resource.key in deployed:
            informed.append(with_live_ranges(resource, deployed[resource.key], cloud))
        if resource.provenance is Provenance.ADOPTED and resource.key in deployed:
            secrets |= metadata_values([deployed[resource.key].outputs])
        if resource.provenance is not Provenance.ADOPTED or resource.key in deployed:
            continue
        body = resource.body
        if unknown_in([body.get(field) for field in (*_PLACE, "name")]):
            existing.append(presumed_to_exist(resource))
            continue
        cluster = ClusterId.of_pool(body) if resource.kind is POOL else ClusterId.of_cluster(body)
        if cluster and (reported := _reported(resource, read_cluster(cluster))):
            existing.append(old := _as_live(resource, reported))
            hidden = metadata_values([old.body, *old.body.get("nodePools", ())])
            secrets |= hidden
            importing = keeping_live_values(_importing(resource, cluster), old)
            informed.append(importing.with_fact(MayHoldSecrets()) if hidden else importing)
    return Observed(existing=existing, informed=informed, secrets=frozenset(secrets))


def _as_live(resource: Resource, reported: Data) -> Resource:
    if resource.kind is CLUSTER:
        outputs = live = as_inputs(reported, CLUSTER_INPUTS | {"nodePools": [POOL_INPUTS]})
    else:
        place = {field: resource.body[field] for field in _PLACE if field in resource.body}
        live = as_inputs(reported, POOL_INPUTS) | place
        outputs = merged(live, as_inputs(reported, _WITH_TAINTS))
    recorded = Recorded(urn="", logical_name=resource.logical_name, outputs=outputs)
    return replace(resource, body=live, provenance=Provenance.EXTERNAL, lifecycle=Lifecycle(), recorded=recorded)


def _importing(resource: Resource, cluster: ClusterId) -> Resource:
    steps = [*cluster, resource.body["name"]] if resource.kind is POOL else cluster
    return replace(resource, intent=Intent(resource.logical_name, resource.written, import_id="/".join(steps)))


def _live_cluster(cluster: ClusterId, cloud: Cloud) -> Data | None:
    try:
        return cloud.invoke(GET_CLUSTER, {field: value for field, value in cluster._asdict().items() if value})
    except LookUpFailed as error:
        if f"clusters/{cluster.name} not found" in str(error):
            return None
        raise LookUpFailed(f"The cluster {cluster.name} cannot be read, so it cannot be adopted: {error}") from None


def _reported(resource: Resource, cluster: Data | None) -> Data | None:
    if not cluster or resource.kind is CLUSTER:
        return cluster
    return next((pool for pool in cluster.get("nodePools") or () if pool["name"] == resource.body["name"]), None)
