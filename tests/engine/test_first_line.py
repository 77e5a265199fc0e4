"""The program admits the whole config before it registers anything."""

import json
import re
import shutil

import pytest

from tests.engine.project import CLUSTER, NAMED, POOL, gke, pools
from tests.support import APPROVALS, BATCH, GENERAL, ROOT, WEB, approval, edited, example, write

MOVED = {f"{WEB}/location": "europe-west4"}
UNPROTECTED = {f"{WEB}/deletionProtection": False}
SPOT = {f"{GENERAL}/nodeConfig/spot": True}
SPOT_APPROVED = {APPROVALS: [approval("gkeClusters.web.nodePools.general.nodeConfig.spot", from_=False, to=True)]}


def comparable(resources):
    """Each save encrypts secrets anew, and source positions follow the project's folder."""
    return sorted(
        re.sub(r'"(ciphertext|sourcePosition|callSite)": "[^"]*"', "", json.dumps(each)) for each in resources
    )


@pytest.mark.parametrize("name", ["dev", "staging", "prod"])
def test_each_example_stack_deploys_and_previews_empty(project, name):
    shutil.copytree(ROOT / "keys", project.folder / "keys")
    assert "warning" not in project.up(example(name))
    project.preview(None, "--expect-no-changes", "--policy-pack", ROOT / "policies")
    outputs = project.resource("pulumi:pulumi:Stack", "shop-test")["outputs"]["gkeClusters"]["web"]
    assert sorted(outputs.keys() - {"natAddresses"}) == [
        "id",
        "kubeconfig",
        "location",
        "name",
        "nodeServiceAccount",
        "workloadPool",
    ]
    assert [key for key, value in outputs.items() if "ciphertext" in value] == ["kubeconfig"]


@pytest.mark.parametrize("flags", [(), ("--continue-on-error",)])
def test_a_location_edit_is_refused_and_a_safe_edit_beside_it_is_not_applied(deployed, flags):
    before = deployed.resources()
    output = deployed.up(gke(MOVED, {f"{BATCH}/nodeCount": 2}), *flags, fails=True)
    assert "gkeClusters.web.location [gke-field-replaces]" in output
    assert "Pulumi.test.yaml:5" in output
    assert "Traceback" not in output
    assert deployed.journal() == []
    assert comparable(deployed.resources()) == comparable(before)


def test_removals_are_refused_and_an_approved_pool_goes_in_one_up(two_pools):
    for config in (pools({BATCH: None}), pools({WEB: None}), {}):
        assert "resource-removed" in two_pools.up(config, fails=True)
    assert two_pools.journal() == []
    two_pools.up(pools({BATCH: None, APPROVALS: [approval("gkeClusters.web.nodePools.batch", remove=True)]}))
    assert two_pools.journal() == ["delete NodePool"]


def test_an_approved_replacement_comes_up_first_and_a_failed_one_is_refused_again(two_pools):
    two_pools.faults(fail=["create NodePool"])
    two_pools.up(pools(SPOT, SPOT_APPROVED), fails=True)
    two_pools.faults()
    assert "gke-field-replaces" in two_pools.up(pools(SPOT), fails=True)
    two_pools.up(pools(SPOT, SPOT_APPROVED))
    assert two_pools.journal() == ["create NodePool", "delete NodePool"]


def test_an_old_copy_that_could_not_be_deleted_goes_with_the_next_up(two_pools):
    two_pools.faults(fail=["delete NodePool"])
    two_pools.up(pools(SPOT, SPOT_APPROVED), fails=True)
    two_pools.faults()
    assert "update-unfinished" in two_pools.up(pools(SPOT))
    assert two_pools.journal() == ["create NodePool", "delete NodePool"]


def test_a_named_pool_is_deleted_first_with_a_warning_and_is_not_frozen_while_gone(named_pool):
    named_pool.faults(fail=["create NodePool"])
    assert "gke-named-pool-outage" in named_pool.up(pools(NAMED, SPOT, SPOT_APPROVED), fails=True)
    named_pool.faults()
    named_pool.up(pools(NAMED, SPOT))
    assert named_pool.journal() == ["delete NodePool", "create NodePool"]


def test_an_approved_move_rebuilds_the_cluster_once_protection_is_lifted(deployed):
    approved = {APPROVALS: [approval("gkeClusters.web.location", from_="europe-west1", to="europe-west4")]}
    assert "deletion-protected" in deployed.up(gke(UNPROTECTED, MOVED, approved), fails=True)
    deployed.up(gke(UNPROTECTED))
    deployed.up(gke(UNPROTECTED, MOVED, approved))
    assert [pool["location"] for pool in deployed.cloud.all(POOL)] == ["europe-west4"] * 2
    assert len(deployed.cloud.all(CLUSTER)) == 1


def test_approvals_from_a_pull_request_move_a_cluster_to_an_existing_network_and_account(deployed):
    deployed.up(gke(UNPROTECTED, {f"{WEB}/registryProjects": ["images"]}))
    old = shutil.copy(deployed.stack_file, deployed.folder / "old.yaml")
    existing = {f"{WEB}/{name}": "shared" for name in ("network", "subnetwork", "nodeServiceAccount")}
    deployed.configure(
        new := gke(UNPROTECTED, existing, {f"{WEB}/nodeCidr": None, f"{WEB}/registryProjects": ["images"]})
    )
    report = json.loads(deployed.clusterguard("check", deployed.stack_file, "--old", old, "--format=json", fails=True))
    deployed.up(
        new
        | {APPROVALS: [each["approval"] | {"reason": "Meant."} for each in report["findings"] if "approval" in each]}
    )
    assert sorted(path.name.partition("-")[0] for path in deployed.cloud.folder.glob("*.json")) == [
        "Cluster",
        "IAMMember",
        "NodePool",
        "NodePool",
    ]


def test_renaming_keys_changes_nothing_in_the_cloud(deployed):
    web = gke()["clusterguard:gkeClusters"]["web"]
    pools = {"main": web["nodePools"]["general"] | {"renamedFrom": "general"}, "batch": web["nodePools"]["batch"]}
    deployed.up(gke({"clusterguard:gkeClusters": {"shop": web | {"renamedFrom": "web", "nodePools": pools}}}))
    assert deployed.journal() == []
    deployed.preview(None, "--expect-no-changes")


def test_options_reach_the_engine(two_pools):
    options = {"ignoreChanges": ["nodeConfig.spot"], "retainOnDelete": True, "customTimeouts": {"create": "1h"}}
    two_pools.up(pools({f"{BATCH}/options": options, f"{BATCH}/nodeConfig/spot": False}))
    assert two_pools.resource(POOL, "web-batch")["customTimeouts"]["create"] == 3600
    two_pools.up(pools({BATCH: None}))
    assert two_pools.journal() == []


ODD_SCALARS = """\
config:
  gcp:project: fjord-retail
  clusterguard:waivers:
    - {rule: gke-legacy-abac, path: gkeClusters.web, reason: 12:30, until: 2020-06-30}
  clusterguard:gkeClusters:
    web: &web
      location: europe-west4
      description: yes
      enableLegacyAbac: true
      enableTpu: on
      minMasterVersion: 1.30
      resourceLabels: {a: 1_000, b: 2027-06-30, 010: c, d: null}
      defaultMaxPodsPerNode: 010
      maintenancePolicy:
        recurringWindow: {startTime: 2027-01-01T00:00:00Z, endTime: 2027-01-01T03:00:00+00:00, recurrence: FREQ=DAILY}
      nodePools:
        general: {nodeCount: 1.0, nodeConfig: {diskSizeGb: 1e1, machineType: e2-small}}
    other:
      <<: *web
      nodePools: {}
"""


def test_check_on_the_exported_state_agrees_with_the_preview(deployed):
    state = deployed.export()
    previewed = re.findall(
        r"^ +(error|warning) (\S+) \[(\S+)\]$", deployed.preview(ODD_SCALARS, fails=True), re.MULTILINE
    )
    report = deployed.clusterguard("check", deployed.stack_file, "--old", state, "--format=json", fails=True)
    checked = [(each["severity"], each["path"], each["rule"]) for each in json.loads(report)["findings"]]
    assert sorted(previewed) == sorted(checked)
    assert len(checked) > 15


ETCD = "clusterguard:kopsClusters/harbor.k8s.example.org/spec/etcdClusters/0/etcdMembers/0"


def test_shoots_machine_configs_and_kops_clusters_deploy_and_keep_their_frozen_fields(project):
    project.up(example("onprem"))
    assert sorted(project.journal()) == ["create ShootObject", "create TinkerbellMachineConfigObject"]
    project.preview(None, "--expect-no-changes")
    frozen = {"clusterguard:shoots/orders/spec/region": "south-1", f"{ETCD}/volumeSize": 40}
    frozen["clusterguard:machineConfigs/warehouse-workers/spec/osFamily"] = "redhat"
    output = project.up(edited(example("onprem"), frozen), fails=True)
    assert re.findall(r"error \S+ \[(\S+)\]", output) == [
        "gardener-field-frozen",
        "tinkerbell-os-family-frozen",
        "kops-etcd-volume-frozen",
    ]

    manifest = project.outputs()["kopsClusters"]["harbor.k8s.example.org"]["manifest"]
    assert manifest.count("kind: InstanceGroup") == 2
    assert "no findings" in project.clusterguard("check", write(project.folder / "kops.yaml", manifest))

    project.destroy(fails=True)
    removals = {
        APPROVALS: [approval(path, remove=True) for path in ("shoots.orders", "kopsClusters.harbor.k8s.example.org")]
    }
    assert project.up(removals, fails=True).count("[deletion-protected]") == 2
    lifted = (
        "clusterguard:shoots/orders/deletionProtection",
        "clusterguard:kopsClusters/harbor.k8s.example.org/deletionProtection",
    )
    project.up(edited(example("onprem"), dict.fromkeys(lifted, False)))
    project.up(removals)
    assert sorted(project.journal()) == [
        "delete ShootObject",
        "delete TinkerbellMachineConfigObject",
        "update ShootObject",
    ]
