"""Values that the provider takes for the same, although they are written differently."""

import json
from typing import Any

from clusterguard.core.fields import Field
from clusterguard.core.paths import dig
from clusterguard.core.values import pruned
from clusterguard.platforms.gke.names import last_segment

_SCOPE_PREFIX = "https://www.googleapis.com/auth/"
_SCOPE_ALIASES = {
    "cloud-source-repos": "source.full_control",
    "cloud-source-repos-ro": "source.read_only",
    "compute-ro": "compute.readonly",
    "compute-rw": "compute",
    "logging-write": "logging.write",
    "monitoring-read": "monitoring.read",
    "monitoring-write": "monitoring.write",
    "service-control": "servicecontrol",
    "service-management": "service.management.readonly",
    "sql": "sqlservice",
    "sql-admin": "sqlservice.admin",
    "storage-full": "devstorage.full_control",
    "storage-ro": "devstorage.read_only",
    "storage-rw": "devstorage.read_write",
    "trace": "trace.append",
    "useraccounts-ro": "cloud.useraccounts.readonly",
    "useraccounts-rw": "cloud.useraccounts",
    "userinfo-email": "userinfo.email",
}

# What an unset input comes to, by its last name.
_WHEN_UNSET = {
    "autoCreateSubnetworks": True,
    "datapathProvider": "LEGACY_DATAPATH",
    "defaultMaxPodsPerNode": 110,
    "enableIntegrityMonitoring": True,
    "maxPodsPerNode": 110,
    "metadata": {"disable-legacy-endpoints": "true"},
    "network": "default",
    "networkingMode": "VPC_NATIVE",
    "serviceAccount": "default",
}

# The provider stores these as sets, so their order is no change.
_SETS = ("reservationAffinity.values", "enabledApis", "soleTenantConfig.nodeAffinities")

# Objects that keep what is stored when they are left out, although the inputs within them do not.
_KEPT = ("clusterAutoscaling", "autoProvisioningDefaults", "masterAuth", "networkConfig", "kubeletConfig", "tpuConfig")


def same(path: str, note: str, old: Any, field: Field, root: Field) -> bool:
    """Whether a leaf's new value equals an earlier one. `note` is the leaf's, from the replacement table."""
    name = path.rpartition(".")[2]
    unset = _WHEN_UNSET.get(name)
    if path == "maxPodsPerNode":
        unset = root.resource.settings.get("defaultMaxPodsPerNode") or unset
    old, new = (unset if value in (None, "") else value for value in (old, field.raw))
    if isinstance(old, str) and isinstance(new, str):
        if "self link" in note or path in ("network", "region"):
            return _same_object(old, new)
        if "bare size" in note and new.startswith("/"):
            return old.endswith(new)
        if "Case is ignored" in note:
            return old.lower() == new.lower()
    if name == "oauthScopes":
        return _scopes(old) == _scopes(new)
    if "Unsetting it is ignored" in note and new is None:
        return not old or bool(dig(root.raw, (*field.path[:-1], "masterIpv4CidrBlock")))
    if "Stored SEV" in note and (old, new) == ("SEV", None):
        return dig(root.raw, (*field.path[:-1], "enabled")) is True
    return (pruned(old) or None) == (pruned(new) or None) or same_set(path, new, old)


def same_set(path: str, one: Any, other: Any) -> bool:
    return path.endswith(_SETS) and _members(one) == _members(other)


def is_kept(path: str) -> bool:
    return path.rpartition(".")[2] in _KEPT


def counted(path: str, items: Any, stored: Any) -> list[Any]:
    """A list's entries that count. Accelerators numbering 0 are none, on a pool that has none."""
    if path.endswith("guestAccelerators") and not stored:
        return [item for item in items or () if dig(item, ("count",)) != 0]
    return items or []


def _same_object(old: str, new: str) -> bool:
    """A bare name equals any link that ends in it. Two links must agree from `projects/` on."""
    if "projects/" in old and "projects/" in new:
        return old.partition("projects/")[2] == new.partition("projects/")[2]
    return last_segment(old) == last_segment(new)


def _scopes(scopes: Any) -> set[str]:
    return {_SCOPE_ALIASES.get(scope, scope).removeprefix(_SCOPE_PREFIX) for scope in scopes or () if scope}


def _members(items: Any) -> set[str]:
    return {json.dumps(pruned(item), sort_keys=True, default=str) for item in items or ()}
