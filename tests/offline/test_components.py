"""Each component's constructor, on the SDK's mocks."""

import gc
import json

import pulumi
import pytest

from clusterguard import components, guard
from clusterguard.deploy import environment
from clusterguard.deploy.arguments import snake_case
from clusterguard.program import run
from clusterguard.sandbox.environment import SandboxEnvironment
from tests.offline.loops import run_in_a_new_loop
from tests.support import KEY, example

ONPREM = example("onprem")
NOT_FOUND = 'Error retrieving openstack_compute_keypair_v2 ops: Expected 200, but got 404 instead: {"itemNotFound": {}}'
GOOGLE = {"project": "p", "location": "europe-west1"}


class Mocks(pulumi.runtime.Mocks):
    def __init__(self):
        self.made = []

    def new_resource(self, args):
        self.made.append((args.typ.rpartition(":")[2], args.name, args.inputs))
        name = args.inputs.get("name", args.name)
        auth = {"clusterCaCertificate": "Y2E="}
        return name, args.inputs | {"name": name, "selfLink": f"link/{name}", "endpoint": "e", "masterAuth": auth}

    def call(self, args):
        return {}, [("", NOT_FOUND)]


@pytest.fixture
def construct(monkeypatch, tmp_path):
    """Runs a program on an empty stack, and returns the kind, name and inputs of all that it registers."""
    monkeypatch.setattr(environment, "_current", SandboxEnvironment(str(tmp_path)))
    monkeypatch.setattr(SandboxEnvironment, "launch", lambda self: environment.Launch([]))

    def registered(program, config=None):
        mocks = Mocks()

        def guarded():
            components.use_state({"version": 3, "deployment": None})
            program()

        async def main():
            pulumi.runtime.settings.set_root_resource(None)
            pulumi.runtime.set_mocks(mocks)
            pulumi.runtime.set_all_config({key: json.dumps(value) for key, value in (config or {}).items()})
            await pulumi.runtime.stack.run_pulumi_func(guarded)

        run_in_a_new_loop(main())
        return mocks.made

    return registered


def from_example(component, key, **edits):
    ((name, entry),) = ONPREM[f"clusterguard:{key}"].items()
    return lambda: component(name, **{snake_case(key): value for key, value in entry.items()} | edits)


def kinds(made):
    return sorted(kind for kind, _, _ in made)


def test_a_cluster_makes_its_parts_and_pools_with_the_shared_settings_and_our_defaults(construct):
    shared = {"clusterguard:defaults": {"nodePool": {"nodeConfig": {"diskSizeGb": 50}}}}
    made = construct(lambda: components.GkeCluster("web", node_pools={"a": {"node_count": 2}}, **GOOGLE), shared)
    parts = ["Network", "Subnetwork", "Router", "RouterNat", "Account", "IAMMember", "IAMMember"]
    assert kinds(made) == sorted(["GkeCluster", *parts, "Cluster", "NodePool", "NodePool"])
    inputs = {name: inputs for _, name, inputs in made}
    assert inputs["web-a"]["nodeCount"] == 2
    assert inputs["web-a"]["nodeConfig"]["diskSizeGb"] == 50
    assert inputs["web-a"]["nodeConfig"]["serviceAccount"] == "web-nodes@p.iam.gserviceaccount.com"


def test_a_network_makes_a_subnet_and_a_nat(construct):
    subnets = {"europe": {"region": "europe-west1", "ip_cidr_range": "10.0.0.0/22"}}
    made = construct(lambda: components.GkeNetwork("main", project="p", subnets=subnets, nat_addresses=1))
    assert kinds(made) == ["Address", "GkeNetwork", "Network", "Router", "RouterNat", "Subnetwork"]


def test_a_pool_may_belong_to_any_cluster(construct):
    cluster = "projects/p/locations/europe-west1/clusters/theirs"
    (_, (_, _, inputs)) = construct(lambda: components.NodePool("a", cluster=cluster, node_count=1))
    assert (inputs["cluster"], inputs["management"]["autoRepair"]) == (cluster, True)


def test_a_keypair_has_its_key(construct):
    (_, (kind, _, inputs)) = construct(lambda: components.Keypair("ops", public_key=KEY))
    assert (kind, inputs["name"], inputs["publicKey"].strip()) == ("Keypair", "ops", KEY)


@pytest.mark.parametrize(
    ("component", "key", "kind"),
    [(components.Shoot, "shoots", "Shoot"), (components.MachineConfig, "machineConfigs", "TinkerbellMachineConfig")],
)
def test_an_object_is_applied_as_it_was_written(construct, component, key, kind):
    (entry,) = ONPREM[f"clusterguard:{key}"].values()
    (applied,) = [inputs for _, _, inputs in construct(from_example(component, key)) if inputs.get("kind") == kind]
    assert applied["spec"] == entry["spec"]


def test_a_kops_cluster_records_its_manifests(construct):
    ((_, _, inputs),) = construct(from_example(components.KopsCluster, "kopsClusters"))
    assert {each["kind"] for each in inputs["manifests"]} == {"Cluster", "InstanceGroup"}


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (lambda: components.GkeCluster("web", project="p", location="europe"), "gke-location-invalid"),
        (lambda: components.GkeCluster("web", node_polos={}, **GOOGLE), "Did you mean nodePools"),
        (lambda: components.NodePool("a", cluster="c", node_count="one"), "whole number"),
        (lambda: components.Keypair("ops", public_key="ssh-rsa x"), "keypair-"),
        (lambda: [components.NodePool("a", cluster="c") for _ in "12"], "two NodePool components"),
        (from_example(components.Shoot, "shoots", spec={}), "gardener-"),
        (from_example(components.MachineConfig, "machineConfigs", spec={}), "tinkerbell-"),
        (from_example(components.KopsCluster, "kopsClusters", spec={}), "kops-"),
    ],
)
def test_a_refusal_raises(construct, program, words):
    with pytest.raises(pulumi.RunError, match=words):
        construct(program)


@pytest.mark.parametrize("entry_point", [guard, run])
@pytest.mark.parametrize("was_enabled", [True, False])
def test_an_inline_program_leaves_its_process_the_collector_as_it_was(construct, monkeypatch, entry_point, was_enabled):
    calls = []
    monkeypatch.setattr(gc, "isenabled", lambda: was_enabled)
    for name in ("disable", "enable", "freeze"):
        monkeypatch.setattr(gc, name, lambda name=name: calls.append(name))
    construct(entry_point)
    assert calls == (["disable", "enable"] if was_enabled else ["disable"])
