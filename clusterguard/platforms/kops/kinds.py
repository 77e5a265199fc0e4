"""The shapes of a kOps Cluster and InstanceGroup, and how groups find their cluster."""

from typing import Any

from clusterguard.core.fields import Field
from clusterguard.core.findings import WARNING
from clusterguard.core.paths import dig
from clusterguard.core.platform import Entry
from clusterguard.core.resources import Resource
from clusterguard.core.shapes import OTHERS
from clusterguard.core.values import Data
from clusterguard.platforms.objects import from_entry, object_kind

SOURCE = "https://github.com/kubernetes/kops/tree/master/pkg/apis/kops/validation"
CLUSTER_LABEL = "kops.k8s.io/cluster"

_API = "kops.k8s.io/v1alpha2"


def _texts(names: str) -> Data:
    return dict.fromkeys(names.split(), str)


_MEMBER = _texts("name instanceGroup volumeType kmsKeyId") | {
    **dict.fromkeys(("volumeSize", "volumeIops", "volumeThroughput"), int),
    "encryptedVolume": bool,
}
_SPEC = _texts("kubernetesVersion cloudProvider networkCIDR nonMasqueradeCIDR podCIDR serviceClusterIPRange") | {
    **{name: [str] for name in ("additionalNetworkCIDRs", "sshAccess", "kubernetesApiAccess", "nodePortAccess")},
    **{name: _texts("nonMasqueradeCIDR") for name in ("kubelet", "masterKubelet")},
    "cloudConfig": {"openstack": {"router": _texts("externalNetwork")}},
    "cloudLabels": {OTHERS: str},
    "etcdClusters": [_texts("name provider version image") | {"enableEtcdTLS": bool, "etcdMembers": [_MEMBER]}],
    "kubeAPIServer": _texts("serviceClusterIPRange"),
    "kubeControllerManager": _texts("clusterCIDR"),
    "kubeDNS": _texts("serverIP"),
    "networking": {"amazonvpc": {}, "cilium": {"ipam": str, "etcdManaged": bool}},
    "subnets": [_texts("name type zone region cidr ipv6CIDR id egress")],
    "topology": {"dns": _texts("type")},
}
_GROUP_SPEC = _texts("role machineType image") | {"minSize": int, "maxSize": int, "subnets": [str], "zones": [str]}


def _cluster_name(group: Data) -> Any:
    return dig(group, ("metadata", "labels", CLUSTER_LABEL))


CLUSTER = object_kind(
    _API,
    "Cluster",
    {"spec": _SPEC},
    noun="cluster",
    also=("kubernetes:kops/v1alpha2:Cluster",),
    scope=lambda body: None,
    is_cluster=True,
)
GROUP = object_kind(
    _API,
    "InstanceGroup",
    {"spec": _GROUP_SPEC},
    noun="instance group",
    also=("kubernetes:kops/v1alpha2:InstanceGroup",),
    scope=_cluster_name,
    removal=WARNING,
)


def expand(entry: Entry) -> list[Resource]:
    cluster = from_entry(CLUSTER, entry)
    cluster.presumed = True  # Whether kOps has applied the manifest, and so made the volumes, is not ours to see.
    resources = [cluster]
    for name, spec in entry.value.get("instanceGroups", {}).items():
        member = entry._replace(path=(*entry.path, "instanceGroups", name), value=spec)
        resources.append(from_entry(GROUP, member, spec_at=(), labels={CLUSTER_LABEL: entry.name}))
        resources[-1].owner = cluster.key
    return resources


def connect(resources: list[Resource]) -> None:
    """A group with no label belongs to the only cluster there is."""
    clusters = {str(dig(each.body, ("metadata", "name"))): each.key for each in resources if each.kind is CLUSTER}
    only = next(iter(clusters.values())) if len(clusters) == 1 else None
    for group in resources:
        if group.kind is GROUP:
            group.owner = clusters.get(str(name)) if (name := _cluster_name(group.body)) else only


def provider(cluster: Field) -> str:
    is_metal = cluster.at(("metadata", "labels", "alpha.kops.k8s.io/cloud")).raw == "metal"
    return cluster["spec.cloudProvider"].text or "metal" * is_metal
