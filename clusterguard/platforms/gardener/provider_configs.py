"""The OpenStack extension's provider configs, which it decodes strictly."""

from typing import Any

from clusterguard.core.paths import Path
from clusterguard.core.shapes import OTHERS, Mistake, conform
from clusterguard.core.values import Data

API_VERSION = "openstack.provider.extensions.gardener.cloud/v1alpha1"


def texts(names: str) -> Data:
    return dict.fromkeys(names.split(), str)


def _flags(names: str) -> Data:
    return dict.fromkeys(names.split(), bool)


CLASS_FIELDS = ("floatingNetworkID", "floatingSubnetID", "floatingSubnetName", "floatingSubnetTags", "subnetID")

_CLASSES = [texts("name purpose") | dict.fromkeys(CLASS_FIELDS, str)]
_IMAGE = {"image": str, "regions": [texts("name id architecture")]}
_SHAPES: dict[str, Data] = {
    "InfrastructureConfig": {
        **texts("floatingPoolName floatingPoolSubnetName"),
        "networks": {
            **texts("id workers worker"),
            "router": {"id": str},
            "subnetPool": {"id": str, "prefixLength": int},
            "shareNetwork": {"enabled": bool},
            "ipv6": texts("subnetPoolID nodeCIDR podCIDR serviceCIDR"),
        },
    },
    "ControlPlaneConfig": {
        **texts("loadBalancerProvider zone"),
        "loadBalancerClasses": _CLASSES,
        "cloudControllerManager": {"featureGates": {OTHERS: bool}},
        "storage": {"csiManila": {"enabled": bool}},
    },
    "WorkerConfig": {
        "serverGroup": {"policy": str},
        "machineLabels": [texts("name value") | _flags("triggerRollingOnUpdate")],
        "additionalSecurityGroups": [str],
        "nodeTemplate": {"capacity": {OTHERS: object}, "virtualCapacity": {OTHERS: object}},
    },
    "CloudProfileConfig": {
        **texts("keystoneURL keystoneCACert dhcpDomain requestTimeout"),
        **_flags("keystoneForceInsecure rescanBlockStorageOnResize ignoreVolumeAZ useSNAT useOctavia"),
        **{name: [str] for name in ("serverGroupPolicies", "dnsServers", "resolvConfOptions")},
        "constraints": {
            "floatingPools": [
                texts("name region domain defaultFloatingSubnet")
                | {"nonConstraining": bool, "loadBalancerClasses": _CLASSES}
            ],
            "loadBalancerProviders": [texts("name region")],
        },
        "keystoneURLs": [texts("region url caCert")],
        "nodeVolumeAttachLimit": int,
        "machineImages": [
            {
                "name": str,
                "versions": [
                    _IMAGE | {"version": str, "capabilityFlavors": [_IMAGE | {"capabilities": {OTHERS: [str]}}]}
                ],
            }
        ],
        "storageClasses": [
            texts("name provisioner reclaimPolicy volumeBindingMode")
            | {"default": bool, "parameters": {OTHERS: str}, "annotations": {OTHERS: str}, "labels": {OTHERS: str}}
        ],
    },
}


def decode(config: Any, kind: str, mistakes: list[Mistake], path: Path) -> Any:
    """The config as `conform` leaves it. Only a WorkerConfig may be empty, or leave out its kind."""
    decoded = conform(config, _SHAPES[kind] | texts("apiVersion kind"), mistakes, path)
    if isinstance(decoded, dict) and (config or kind != "WorkerConfig"):
        given = {"apiVersion": "", "kind": kind if kind == "WorkerConfig" else ""} | decoded
        for field, wanted in (("apiVersion", API_VERSION), ("kind", kind)):
            if isinstance(given[field], str) and given[field] != wanted:
                mistakes.append(((*path, field), f"This must be {wanted}."))
    return decoded
