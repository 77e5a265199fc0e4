"""The shapes of a Shoot and of the objects that it refers to, and how a Shoot is prepared for the rules."""

import copy
from typing import Any

from clusterguard.core.kinds import Kind, Naming, Role
from clusterguard.core.paths import dig
from clusterguard.core.shapes import OTHERS, Mistake, texts
from clusterguard.core.values import Data, overlaid
from clusterguard.platforms.gardener.provider_configs import decode
from clusterguard.platforms.objects import METADATA, object_kind
from clusterguard.platforms.spelling import SpecShape

UNDECODED = "undecoded"
"""The key of a prepared Shoot that lists what is wrong with its provider configs."""
AS_WRITTEN = "asWritten"
"""The key of a prepared pool that keeps its WorkerConfig undecoded."""

IN_PLACE = ("AutoInPlaceUpdate", "ManualInPlaceUpdate")
"""The update strategies under which a pool keeps its machines."""
WORKLOAD_IDENTITY = "kubernetes:security.gardener.cloud/v1alpha1:WorkloadIdentity"

_DECODER = SpecShape("gardener", "shoot.shape.json", "Gardener refuses an unknown field, or drops it.")
_CORE = "core.gardener.cloud/v1beta1"
_METADATA = METADATA | {"annotations": {OTHERS: str}}
_REFERENCE = texts("apiVersion kind name namespace")
_VOLUME = texts("name type size") | {"encrypted": bool}
_POOL = {
    **texts("name updateStrategy"),
    "minimum": int,
    "maximum": int,
    "zones": [str],
    "labels": {OTHERS: str},
    "machine": {"type": str, "image": texts("name version")},
    "cri": texts("name"),
    "volume": _VOLUME,
    "dataVolumes": [_VOLUME],
    "kubernetes": texts("version"),
}
_SPEC = {
    **texts("region cloudProfileName secretBindingName credentialsBindingName seedName"),
    "cloudProfile": texts("kind name"),
    "controlPlane": {"highAvailability": {"failureTolerance": texts("type")}},
    "kubernetes": {"version": str, "kubeControllerManager": {"nodeCIDRMaskSize": int}},
    "networking": texts("type nodes pods services") | {"ipFamilies": [str]},
    "dns": {"domain": str, "providers": [texts("type secretName") | {"primary": bool, "credentialsRef": _REFERENCE}]},
    "provider": {"type": str, "workers": [_POOL]},
}
_FILLED_IN_BY_THE_SERVER = (
    ("spec", "dns"),
    ("spec", "dns", "domain"),
    ("spec", "dns", "providers"),
    ("spec", "kubernetes", "version"),
    ("spec", "kubernetes", "kubeControllerManager", "nodeCIDRMaskSize"),
    ("spec", "kubernetes", "kubeControllerManager", "nodeCIDRMaskSizeIPv6"),
    ("spec", "networking", "pods"),
    ("spec", "networking", "services"),
    ("spec", "schedulerName"),
    ("spec", "seedName"),
)
_PROVIDER = ("spec", "provider")
_IMAGE = ("machine", "image")


def pools_in(shoot: Any) -> list[Any]:
    pools = dig(shoot, ("spec", "provider", "workers"))
    return pools if isinstance(pools, list) else []


def is_openstack(shoot: Any) -> bool:
    """Whether the extension's rules apply. A Shoot without pools needs no infrastructure."""
    return dig(shoot, ("spec", "provider", "type")) == "openstack" and bool(pools_in(shoot))


def _prepare(body: Data, deployed: Data | None) -> Data:
    """The Shoot as the rules see it: with what the server filled in, and with its provider configs decoded."""
    provider = dig(body, _PROVIDER)
    if not isinstance(provider, dict):
        return body
    # The steps below edit the provider and its pools, so they get copies.
    provider = dict(provider)
    if pools := pools_in(body):
        provider["workers"] = [copy.copy(pool) for pool in pools]
    body = overlaid(body, {"spec": {"provider": provider}}, _PROVIDER)
    if dig(deployed, ("metadata", "uid")):  # Only an object that was read from a server has a uid.
        body = _with_server_values(body, deployed)
    if is_openstack(body):
        body[UNDECODED] = _decode_configs(provider)
    return body


def _decode_configs(provider: Data) -> list[Mistake]:
    """Replaces each provider config with its decoded form, in place, and returns what is wrong with them."""
    mistakes: list[Mistake] = []
    for field, kind in (("infrastructureConfig", "InfrastructureConfig"), ("controlPlaneConfig", "ControlPlaneConfig")):
        if field in provider:
            provider[field] = decode(provider[field], kind, mistakes, (*_PROVIDER, field))
    for position, pool in enumerate(provider["workers"]):
        if isinstance(pool, dict) and "providerConfig" in pool:
            pool[AS_WRITTEN] = pool["providerConfig"]
            path = (*_PROVIDER, "workers", position, "providerConfig")
            pool["providerConfig"] = decode(pool[AS_WRITTEN], "WorkerConfig", mistakes, path)
    return mistakes


def _with_server_values(body: Data, deployed: Any) -> Data:
    """Adds the deployed values of the fields that the server fills in, where the manifest leaves them out.

    Applying the manifest would keep those values, so leaving them out is not a change.
    """
    for path in _FILLED_IN_BY_THE_SERVER:
        if dig(body, path) is None:
            body = overlaid(body, deployed, path)
    before = {str(dig(pool, ("name",))): pool for pool in pools_in(deployed)}
    for pool in pools_in(body):
        if not isinstance(pool, dict):
            continue
        old, image = before.get(str(pool.get("name"))), dig(pool, _IMAGE)
        if image is None:
            pool.update(overlaid(pool, old, _IMAGE))
        elif dig(image, ("version",)) is None and dig(image, ("name",)) == dig(old, (*_IMAGE, "name")):
            pool.update(overlaid(pool, old, (*_IMAGE, "version")))
    return body


def _context(api_version: str, name: str, shape: Data, **details: Any) -> Kind:
    return object_kind(api_version, name, shape, role=Role.CONTEXT, **details)


SHOOT = object_kind(
    _CORE, "Shoot", {"metadata": _METADATA, "spec": _SPEC}, decoder=_DECODER, prepare=_prepare, role=Role.CLUSTER
)
PROFILE = _context(_CORE, "CloudProfile", {"spec": {}}, naming=Naming(scope=lambda body: None))
NAMESPACED_PROFILE = _context(_CORE, "NamespacedCloudProfile", {"spec": {"parent": texts("name")}})
SECRET_BINDING = _context(_CORE, "SecretBinding", {"secretRef": _REFERENCE})
CREDENTIALS_BINDING = _context("security.gardener.cloud/v1alpha1", "CredentialsBinding", {"credentialsRef": _REFERENCE})
SECRET = _context("v1", "Secret", {}, is_commonplace=True)
INTERNAL_SECRET = _context(_CORE, "InternalSecret", {})

CONTEXT_KINDS = (PROFILE, NAMESPACED_PROFILE, SECRET_BINDING, CREDENTIALS_BINDING, SECRET, INTERNAL_SECRET)
