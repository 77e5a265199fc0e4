"""What the real providers would do with a resource: its id, what the server fills in, and what replaces it."""

import base64
import hashlib
from collections.abc import Iterator
from typing import Any

from clusterguard.cloud.table import Effect
from clusterguard.core.addresses import ProgramAddress
from clusterguard.core.fields import Field
from clusterguard.core.kinds import Kind
from clusterguard.core.origins import Origin
from clusterguard.core.paths import dig, render
from clusterguard.core.resources import Key, Resource
from clusterguard.core.values import Data, merged, overlaid, same, unknown_in
from clusterguard.platforms.gke import GKE, changes
from clusterguard.platforms.gke.inputs import CLUSTER_INPUTS, POOL_INPUTS
from clusterguard.platforms.gke.kinds import ACCOUNT, ADDRESS, CLUSTER, GRANT, NAT, NETWORK, POOL, ROUTER, SUBNET
from clusterguard.platforms.gke.live import as_inputs
from clusterguard.platforms.gke.names import ClusterId, account_email
from clusterguard.platforms.keypair.expand import KEYPAIR, parse_key
from clusterguard.platforms.registry import KINDS
from clusterguard.sandbox.cloud import Refused

_IDS = {
    CLUSTER.type: "projects/{project}/locations/{location}/clusters/{name}",
    POOL.type: "projects/{project}/locations/{location}/clusters/{clusterName}/nodePools/{name}",
    NETWORK.type: "projects/{project}/global/networks/{name}",
    SUBNET.type: "projects/{project}/regions/{region}/subnetworks/{name}",
    ROUTER.type: "projects/{project}/regions/{region}/routers/{name}",
    NAT.type: "{project}/{region}/{router}/{name}",
    ADDRESS.type: "projects/{project}/regions/{region}/addresses/{name}",
    ACCOUNT.type: "projects/{project}/serviceAccounts/{email}",
    GRANT.type: "{project}/{role}/{member}",
    KEYPAIR.type: "{name}",
}
AUTO_NAMED = (CLUSTER.type, POOL.type, NETWORK.type, SUBNET.type, ROUTER.type, NAT.type, ADDRESS.type, KEYPAIR.type)

_TAINTS = ("nodeConfig", "taints")
_VERSION = ("1", "34", "1-gke.1000")
_NODE_CONFIG = {
    "machineType": "e2-medium",
    "metadata": {"disable-legacy-endpoints": "true"},
    "serviceAccount": "default",
    "shieldedInstanceConfig": {"enableSecureBoot": False, "enableIntegrityMonitoring": True},
}


def has_model(type: str) -> bool:
    return type in _IDS or (type.startswith("kubernetes:") and not type.startswith("kubernetes:helm.sh/"))


def outputs_of(type: str, inputs: Data, config: Data, stored: Data) -> tuple[str, Data]:
    """The id and the outputs. `stored` is the outputs so far, if the resource exists."""
    if type.startswith("kubernetes:"):
        where = "/".join(filter(None, (dig(inputs, ("metadata", name)) for name in ("namespace", "name"))))
        return where, merged(inputs, {"metadata": {"uid": hashlib.sha256(where.encode()).hexdigest()[:32]}})
    kept = {key: value for key, value in stored.items() if _is_kept(type, key)}
    outputs = {"project": config.get("project"), "region": config.get("region")} if type != KEYPAIR.type else {}
    outputs = {key: value for key, value in outputs.items() if value} | kept | inputs
    if type == CLUSTER.type:
        outputs = _cluster(outputs, stored)
    elif type == POOL.type:
        cluster = ClusterId.parse(str(outputs["cluster"]))
        place = {"project": cluster.project, "location": cluster.location} if cluster else {}
        outputs = merged({"nodeConfig": _NODE_CONFIG, "version": ".".join(_VERSION)}, outputs | place)
        outputs = _with_effective_taints(outputs, stored)
    elif type == ACCOUNT.type:
        outputs["email"] = account_email(outputs["accountId"], outputs.get("project", ""))
        outputs["member"] = f"serviceAccount:{outputs['email']}"
    elif type == KEYPAIR.type:
        if not (key := parse_key(inputs.get("publicKey"))):
            raise Refused("400 Keypair data is invalid")
        outputs["fingerprint"] = key.fingerprint
    try:
        id = _IDS[type].format(**outputs, clusterName=str(outputs.get("cluster")).rpartition("/")[2])
    except KeyError as missing:
        raise Refused(f"{missing} is not set, on the resource or on its provider") from None
    return id, _given_by_compute(type, id) | outputs


def _with_effective_taints(pool: Data, stored: Data) -> Data:
    """A list that differs from the state's takes the place of all the pool's taints. Otherwise those stay."""
    taints = dig(pool, _TAINTS)
    if stored and same(taints, dig(stored, _TAINTS)):
        taints = dig(stored, ("nodeConfig", "effectiveTaints"))
    return dict(merged(pool, {"nodeConfig": {"effectiveTaints": taints}})) if taints else pool


def as_imported(pool: Data) -> Data:
    """The provider reports as `taints` only those that the state has, and an import or a look-up has no state."""
    return dict(overlaid(pool, None, _TAINTS))


def _given_by_compute(type: str, id: str) -> Data:
    given = {}
    if type in (NETWORK.type, SUBNET.type, ROUTER.type, ADDRESS.type):
        given["selfLink"] = f"https://www.googleapis.com/compute/v1/{id}"
    if type == ADDRESS.type:
        given["address"] = f"192.0.2.{hashlib.sha256(id.encode()).digest()[0]}"
    return given


def _is_kept(type: str, name: str) -> bool:
    kind = KINDS[type]
    return kind in GKE.kinds and (entry := changes.table(kind).get(name)) is not None and entry.keeps_when_omitted


def _cluster(outputs: Data, stored: Data) -> Data:
    seed = hashlib.sha256(f"{outputs.get('project')}/{outputs.get('name')}".encode()).hexdigest()
    asked = str(outputs.get("minMasterVersion", "")).split(".", 2)
    version = ".".join([*asked, *_VERSION[len(asked) :]] if len(asked) > 1 else _VERSION)
    host = f"gke-{seed[:36]}.{outputs.get('location')}.gke.goog"
    has_ip = dig(outputs, ("controlPlaneEndpointsConfig", "ipEndpointsConfig", "enabled")) is not False
    filled: Data = {
        "controlPlaneEndpointsConfig": {"dnsEndpointConfig": {"endpoint": host}},
        "defaultMaxPodsPerNode": 110,
        "endpoint": f"203.0.113.{int(seed[:2], 16)}" if has_ip else host,
        "ipAllocationPolicy": {"stackType": "IPV4"},
        "masterAuth": {
            "clientCertificateConfig": {"issueClientCertificate": False},
            "clusterCaCertificate": base64.b64encode(f"not a certificate: {seed}".encode()).decode(),
        },
        "masterVersion": max(
            version, stored.get("masterVersion", ""), key=lambda text: [part.zfill(12) for part in text.split(".")]
        ),
        "nodeConfig": _NODE_CONFIG,
    }
    if outputs.get("enableAutopilot"):
        filled["workloadIdentityConfig"] = {"workloadPool": f"{outputs.get('project')}.svc.id.goog"}
    return merged(filled, outputs)  # type: ignore[no-any-return]


def differences(type: str, old: Data, new: Data, stored: Data) -> dict[str, bool]:
    """The paths that differ, and whether each replaces the resource."""
    found = {name: False for name in old | new if not same(old.get(name), new.get(name))}
    kind = KINDS.get(type)
    if kind and kind in GKE.kinds:
        return dict(_google_differences(kind, old, new, stored))
    if kind is KEYPAIR:
        return dict.fromkeys(found, True)
    moved = (name for name in ("name", "namespace") if dig(old, ("metadata", name)) != dig(new, ("metadata", name)))
    return found | {f"metadata.{name}": True for name in moved}


def reaches_the_cloud(type: str, old: Data, new: Data, stored: Data) -> bool:
    """Whether an update writes anything. `deletionPolicy` only steers the provider."""
    return differences(type, old, new, stored).keys() != {"deletionPolicy"}


def _google_differences(kind: Kind, old: Data, new: Data, stored: Data) -> Iterator[tuple[str, bool]]:
    resource = Resource(key=Key(kind, ProgramAddress("")), body=new, origin=Origin(""))
    for field, effect, _, was in changes.changes(Field(resource, new, old), stored):
        is_dropped = effect is Effect.UPDATE and field.raw is None and not unknown_in(new)
        is_filled_in_again = is_dropped and dig(outputs_of(kind.type, new, stored, stored)[1], field.path) == was
        if effect is not Effect.KEEP and not is_filled_in_again:
            yield render(field.path), effect is not Effect.UPDATE


def inputs_of(type: str, live: Any, recorded: Any) -> Any:
    """The inputs after a refresh, which follow the cloud, or after an import, when none were recorded."""
    if recorded == {} and type:
        shape = {CLUSTER.type: CLUSTER_INPUTS, POOL.type: POOL_INPUTS, KEYPAIR.type: {"name": str, "publicKey": str}}
        return as_inputs(live, shape[type]) if type in shape else live
    if isinstance(recorded, dict) and isinstance(live, dict):
        return {key: inputs_of("", live.get(key, part), part) for key, part in recorded.items()}
    return live
