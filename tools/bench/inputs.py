"""Seeded inputs for the benchmark."""

import copy
import random
from pathlib import Path

from clusterguard.core.graph import Deployed
from clusterguard.core.resources import Resource
from clusterguard.core.values import Data
from clusterguard.readers.config import ConfigReader
from clusterguard.readers.files import Files
from clusterguard.readers.stack import Stack
from clusterguard.readers.yaml_writer import dump
from tools.setup import ROOT

GKE = "clusterguard:gkeClusters"


def gke_config(clusters: int, seed: int) -> Data:
    """Clusters of two pools each."""
    pick = random.Random(seed).choice

    def cluster(number: int) -> Data:
        return {
            "location": pick(["europe-west1", "europe-west4-a", "us-central1", "asia-east1-b"]),
            "releaseChannel": {"channel": pick(["RAPID", "REGULAR", "STABLE"])},
            "resourceLabels": {"team": pick(["web", "data", "ml"]), "number": str(number)},
            "nodeCidr": f"10.{number % 60}.{number // 60 % 64 * 4}.0/22",
            "ipAllocationPolicy": {"clusterIpv4CidrBlock": f"10.{pick(range(64, 250, 2))}.0.0/15"},
            "masterAuthorizedNetworksConfig": {"cidrBlocks": [{"cidrBlock": f"198.51.100.{pick(range(255))}/32"}]},
            "nodePools": {
                "general": {
                    "autoscaling": {"minNodeCount": 1, "maxNodeCount": pick(range(2, 20))},
                    "nodeConfig": {
                        "machineType": pick(["e2-standard-4", "n2-standard-8"]),
                        "diskSizeGb": pick([50, 100]),
                    },
                },
                "batch": {
                    "nodeCount": pick(range(1, 5)),
                    "nodeConfig": {"machineType": "n2-highcpu-16", "spot": True, "labels": {"workload": "batch"}},
                },
            },
        }

    return {"gcp:project": "bench-project", GKE: {f"c{number}": cluster(number) for number in range(clusters)}}


def edited(config: Data, change: Data, every: int = 1) -> Data:
    """A copy of the config with `change` applied to every nth cluster, starting with the first."""
    config = copy.deepcopy(config)
    for cluster in list(config[GKE].values())[::every]:
        cluster.update(change)
    return config


def other_platform(key: str, entries: int) -> Data:
    """Copies of an entry of the example stacks."""
    stack = "prod" if key == "keypairs" else "onprem"
    example = Stack(Files(), str(ROOT / "stacks" / f"Pulumi.{stack}.yaml"), None).config[f"clusterguard:{key}"]
    ((name, entry),) = example.items()
    if key == "keypairs":
        entry = {"publicKey": (ROOT / entry["publicKeyPath"]).read_text()}
    return {f"clusterguard:{key}": {f"n{number}-{name}": entry for number in range(entries)}}


def resources_of(config: Data) -> list[Resource]:
    return list(ConfigReader(config, read_file=lambda name: "").whole(Deployed()).resources)


def manifests(count: int, revision: str) -> list[Data]:
    """Shoots, machine configs, and kOps clusters with their groups."""
    configs = (other_platform(key, count // 5) for key in ("shoots", "machineConfigs", "kopsClusters"))
    bodies = [copy.deepcopy(resource.body) for config in configs for resource in resources_of(config)]
    for body in bodies:
        body.pop("context", None)
        metadata = body["metadata"]
        # The groups of different kOps clusters share names, so each cluster's groups get a namespace of their own.
        metadata.setdefault("namespace", str(metadata.get("labels", {}).get("kops.k8s.io/cluster", "kops")))
        metadata["annotations"] = {"revision": revision}
    return bodies


def shared_network(clusters: int) -> Data:
    """One network, with a subnet and a pod range for each cluster."""
    subnets, entries = {}, {}
    for number in range(clusters):
        nodes, pods = (f"10.{first + number // 16}.{number % 16 * 16}.0/20" for first in (0, 100))
        subnets[f"s{number}"] = {"region": "europe-west1", "ipCidrRange": nodes, "secondaryRanges": {"pods": pods}}
        entries[f"c{number}"] = {
            "location": "europe-west1",
            "subnet": f"main/s{number}",
            "ipAllocationPolicy": {"clusterSecondaryRangeName": "pods"},
            "nodePools": {"general": {"nodeCount": 1}},
        }
    return {"gcp:project": "bench-project", "clusterguard:gkeNetworks": {"main": {"subnets": subnets}}, GKE: entries}


def _object(api_version: str, kind: str, name: str, spec: Data) -> Data:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def crossplane_clusters(count: int, revision: str) -> list[Data]:
    """Each has two pools."""
    api, objects = "container.gcp.upbound.io/v1beta2", []
    for name in (f"c{number}" for number in range(count)):
        cluster = {
            "location": "europe-west1",
            "removeDefaultNodePool": True,
            "masterAuthorizedNetworksConfig": {"cidrBlocks": [{"cidrBlock": "198.51.100.0/24"}]},
            "resourceLabels": {"revision": revision},
        }
        objects.append(_object(api, "Cluster", name, {"forProvider": cluster}))
        for pool in ("general", "batch"):
            spec = {"forProvider": {"clusterRef": {"name": name}, "nodeCount": 1}}
            objects.append(_object(api, "NodePool", f"{name}-{pool}", spec))
    return objects


def eks_anywhere_clusters(count: int, revision: str) -> list[Data]:
    """Each is one machine on bare metal. The new revision upgrades it."""
    api, objects = "anywhere.eks.amazonaws.com/v1alpha1", []
    version = "1.33" if revision == "old" else "1.34"
    users = [{"name": "ec2-user", "sshAuthorizedKeys": [(ROOT / "keys" / "ops.pub").read_text().strip()]}]
    for number in range(count):
        name, network = f"c{number}", f"10.{number // 256}.{number % 256}"
        cluster = {
            "kubernetesVersion": version,
            "datacenterRef": {"kind": "TinkerbellDatacenterConfig", "name": name},
            "clusterNetwork": {
                "cniConfig": {"cilium": {}},
                "pods": {"cidrBlocks": ["192.168.0.0/16"]},
                "services": {"cidrBlocks": ["10.96.0.0/12"]},
            },
            "controlPlaneConfiguration": {
                "count": 1,
                "endpoint": {"host": f"{network}.20"},
                "machineGroupRef": {"kind": "TinkerbellMachineConfig", "name": name},
            },
        }
        datacenter = {"tinkerbellIP": f"{network}.10", "osImageURL": f"https://images.example.org/{version}.gz"}
        machines = {"hardwareSelector": {"cluster": name}, "osFamily": "ubuntu", "users": users}
        specs: Data = {
            "Cluster": cluster,
            "TinkerbellDatacenterConfig": datacenter,
            "TinkerbellMachineConfig": machines,
        }
        objects += [_object(api, kind, name, spec) for kind, spec in specs.items()]
    return objects


def hardware_csv(clusters: int) -> str:
    """Two machines for each of those clusters."""
    rows = ["hostname,mac,ip_address,netmask,gateway,nameservers,labels,disk"]
    for number in range(clusters):
        high, low = divmod(number, 256)
        for host in (31, 32):
            mac, network = f"02:00:00:{high:02x}:{low:02x}:{host}", f"10.{high}.{low}"
            addresses = f"{network}.{host},255.255.255.0,{network}.1,{network}.2"
            rows.append(f"c{number}-{host},{mac},{addresses},cluster=c{number},/dev/sda")
    return "\n".join(rows) + "\n"


def write(path: Path, *documents: Data) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dump(documents))
    return path
