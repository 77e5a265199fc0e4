"""Turns a `gkeClusters` entry into the provider's resources."""

from typing import Any

from clusterguard.core.paths import Path, dig, parse
from clusterguard.core.platform import Entry
from clusterguard.core.resources import Key, Kind, Resource
from clusterguard.core.values import Data, overlaid
from clusterguard.platforms.gke import defaults, parts
from clusterguard.platforms.gke.kinds import CLUSTER, CLUSTER_KEYS, LIFECYCLE_KEYS, POOL
from clusterguard.platforms.gke.names import LONGEST_AUTO_NAME, derive, shortened

POOL_DERIVED = frozenset({("cluster",), ("project",), ("location",)})

_ACCOUNT = ("nodeConfig", "serviceAccount")
_AUTOPILOT_ACCOUNT = ("clusterAutoscaling", "autoProvisioningDefaults", "serviceAccount")


def expand(entry: Entry) -> list[Resource]:
    """The cluster, its parts and its pools. An adopted cluster gets no parts and no defaults."""
    value = entry.value
    cluster = _resource(entry, CLUSTER, CLUSTER_KEYS)
    name = cluster.body.setdefault("name", _former_name(entry, cluster) or entry.name)
    if cluster.body.get("enableAutopilot") is False:
        del cluster.body["enableAutopilot"]  # Even false conflicts with the fields of a Standard cluster.
    account = value.get("nodeServiceAccount") or (value.get("enableAutopilot") and dig(value, _AUTOPILOT_ACCOUNT))
    made: list[Resource] = []
    cluster.ignored += (("initialNodeCount",),)
    if not cluster.foreign:
        account_key = None
        if not account:
            made_account, account = parts.account_part(entry, name)
            made, account_key = [made_account], made_account.key
        made += parts.grants(entry, account, account_key)
        if "network" not in value:
            network, subnet, *_ = network_parts = parts.network_parts(entry, name)
            made += network_parts
            cluster.needs = {"network": (network.key, "selfLink"), "subnetwork": (subnet.key, "selfLink")}
            cluster.body |= {"network": subnet.body["network"], "subnetwork": parts.subnet_link(subnet)}
            cluster.origin = cluster.origin._replace(derived=frozenset({("network",), ("subnetwork",)}))
        if "nodeConfig" not in value:
            cluster.ignored += (("nodeConfig",),)  # GKE reads it back from whichever pool is first.
        cluster.body = defaults.cluster_inputs(cluster.body, account)
    cluster.after = tuple(part.key for part in made)
    _set_protection(entry, cluster)
    cluster.settings["nodeServiceAccount"] = account or None
    for part in made:
        _follow_rename(part, cluster)
    resources = [*made, cluster]
    for key, fields in value.get("nodePools", {}).items():
        if isinstance(fields, dict):
            resources.append(expand_pool(entry._replace(path=(*entry.path, "nodePools", key), value=fields), cluster))
    for resource in resources:
        resource.retained |= cluster.retained
    return resources


def expand_pool(entry: Entry, cluster: Resource | None) -> Resource:
    """A pool of that cluster, or of the one that the entry's own `cluster` names."""
    pool = _resource(entry, POOL, LIFECYCLE_KEYS)
    body = pool.body
    derived: set[Path] = {path for path in POOL_DERIVED if path[0] not in entry.value}
    if cluster:
        _follow_rename(pool, cluster)
    if pool.foreign:
        body.setdefault("name", _former_name(entry, pool) or entry.name)
    if len(entry.path) > 2:
        pool.name = shortened(f"{entry.path[1]}-{entry.name}", LONGEST_AUTO_NAME)
    if cluster:
        place = [cluster.body[field] for field in ("project", "location", "name")]
        # The provider compares this as text, and an import stores the bare name.
        deployed = _deployed(entry, pool)
        by_name = "/" not in str(deployed.body.get("cluster", "/")) if deployed else pool.foreign
        body["cluster"] = place[2] if by_name else derive("projects/{}/locations/{}/clusters/{}".format, *place)
        body = {"project": place[0], "location": place[1]} | body
        pool.owner, pool.needs = cluster.key, {"cluster": (cluster.key, "name" if by_name else "id")}
        pool.settings["defaultMaxPodsPerNode"] = cluster.body.get("defaultMaxPodsPerNode")
    if not pool.foreign:
        # Only an account that we make follows the cluster's name and project.
        if cluster and dig(body, _ACCOUNT) is None and "nodeServiceAccount" not in cluster.written:
            derived.add(_ACCOUNT)
        account = cluster.settings["nodeServiceAccount"] if cluster else None
        body = defaults.pool_inputs(body, cluster.body if cluster else None, account)
    if "nodeCount" not in body:
        pool.ignored += (("initialNodeCount",),)  # A manual resize changes it, and a change replaces the pool.
    pool.body, pool.origin = body, pool.origin._replace(derived=frozenset(derived))
    _set_protection(entry, pool)
    return pool


def _resource(entry: Entry, kind: Kind, own_keys: Data) -> Resource:
    value = entry.value
    body = _without_empty_objects({key: part for key, part in value.items() if key not in own_keys})
    ignored, former = dig(value, ("options", "ignoreChanges")), value.get("renamedFrom")
    ignored = [path for path in ignored if isinstance(path, str)] if isinstance(ignored, list) else []
    return Resource(
        Key(kind, entry.path),
        body,
        entry.origin(),
        entry.name,
        former_keys=(Key(kind, (*entry.path[:-1], former)),) if isinstance(former, str) else (),
        ignored=tuple(map(parse, ignored)),
        written=value,
        foreign=value.get("adopt") is True,
        retained=dig(value, ("options", "retainOnDelete")) is True,
    )


def _deployed(entry: Entry, resource: Resource) -> Resource | None:
    keys = (resource.key, *resource.former_keys)
    return next((entry.deployed[key] for key in keys if key in entry.deployed), None)


def _set_protection(entry: Entry, resource: Resource) -> None:
    """By the inputs that will be stored, which for an ignored one is the deployed value."""
    inputs, deployed = resource.body, _deployed(entry, resource)
    for path in resource.ignored if deployed else ():
        inputs = overlaid(inputs, deployed and deployed.body, path)
    resource.protected = bool(resource.kind.protects and resource.kind.protects(inputs))


def _former_name(entry: Entry, resource: Resource) -> Any:
    """A renamed entry keeps its name in the cloud, however often it has been renamed."""
    if "renamedFrom" not in entry.value:
        return None
    deployed = _deployed(entry, resource)
    return deployed.body.get("name") if deployed else entry.value["renamedFrom"]


def _follow_rename(member: Resource, cluster: Resource) -> None:
    for former in cluster.former_keys:
        keys = (member.key, *member.former_keys)
        member.former_keys += tuple(key._replace(entry=former.entry + key.entry[2:]) for key in keys)


def _without_empty_objects(value: Any) -> Any:
    """The provider takes `{}` for an object that was added. Only authorized networks mean something when empty."""
    if isinstance(value, list):
        return [_without_empty_objects(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {key: _without_empty_objects(part) for key, part in value.items()}
    return {key: part for key, part in kept.items() if part != {} or key == "masterAuthorizedNetworksConfig"}
