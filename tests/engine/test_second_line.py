"""Hooks stop what admission cannot foresee, and deletion protection holds against `destroy`."""

import json

import pytest

from tests.engine.project import CLUSTER, NAMED, POOL, assert_refused_cleanly, gke, pasted, pools
from tests.support import APPROVALS, GENERAL, WEB, approval, write

SUBNET = "gcp:compute/subnetwork:Subnetwork"


@pytest.mark.long
def test_replace_is_stopped_on_a_pool_and_a_subnet_until_it_is_approved(deployed):
    pool = deployed.resource(POOL, "web-general")
    for urn in (pool["urn"], deployed.resource(SUBNET, "web")["urn"]):
        output = deployed.up(None, "--replace", urn, fails=True)
        assert_refused_cleanly(output, "[provider-replaces]")
    assert "the subnet, the cluster and its 2 pools" in output
    assert deployed.journal() == []
    deployed.up(None, "--replace", deployed.resource("gcp:projects/iAMMember:IAMMember", "web/node")["urn"])
    assert deployed.journal() == ["delete IAMMember", "create IAMMember"]
    assert "[approval-standing]" in deployed.up(
        gke({APPROVALS: [approval("gkeClusters.web.nodePools.general", replace=pool["id"])]}), "--replace", pool["urn"]
    )
    assert deployed.journal() == ["create NodePool", "delete NodePool"]


def test_a_replacement_that_only_the_provider_knows_of_is_stopped_even_for_a_named_pool(deploy):
    named = NAMED | {f"{WEB}/deletionProtection": False}
    project = deploy(pools(named))
    project.faults(replace=["nodeConfig.labels"])
    assert "[provider-replaces]" in project.preview(
        pools(named, {f"{GENERAL}/nodeConfig/labels": {"a": "b"}}), fails=True
    )
    assert "[provider-replaces]" in project.up(fails=True)
    assert project.journal() == []


def test_drift_that_would_replace_a_pool_is_stopped_and_the_printed_approval_outlasts_the_refresh(two_pools):
    pool = two_pools.cloud.get(POOL, two_pools.resource(POOL, "web-batch")["id"])
    two_pools.cloud.put(POOL, pool["id"], pool | {"nodeConfig": pool["nodeConfig"] | {"spot": False}})
    output = two_pools.up(None, "--refresh", fails=True)
    assert "[provider-replaces]" in output
    assert two_pools.journal() == []
    two_pools.up(pools({APPROVALS: pasted(output)}))
    assert two_pools.journal() == ["create NodePool", "delete NodePool"]


def test_a_replace_approval_of_a_named_pool_is_good_once_and_never_for_a_destroy(named_pool):
    pool = named_pool.resource(POOL, "web-general")
    named_pool.configure(pools(NAMED, {APPROVALS: [approval("gkeClusters.web.nodePools.general", replace=pool["id"])]}))
    named_pool.destroy("--run-program", fails=True)
    assert named_pool.journal() == []
    named_pool.up(None, "--replace", pool["urn"])
    assert named_pool.journal() == ["delete NodePool", "create NodePool"]
    assert "[provider-replaces]" in named_pool.up(None, "--replace", pool["urn"], fails=True)
    assert named_pool.journal() == []


def test_a_replace_approval_is_spent_when_its_replacement_takes_two_updates(named_pool):
    pool = named_pool.resource(POOL, "web-general")
    named_pool.configure(pools(NAMED, {APPROVALS: [approval("gkeClusters.web.nodePools.general", replace=pool["id"])]}))
    named_pool.faults(fail=["create NodePool"])
    named_pool.up(None, "--replace", pool["urn"], fails=True)
    named_pool.faults()
    named_pool.up()
    assert named_pool.journal() == ["delete NodePool", "create NodePool"]
    assert "[provider-replaces]" in named_pool.up(None, "--replace", pool["urn"], fails=True)
    assert named_pool.journal() == []


def test_destroy_deletes_no_part_of_a_protected_cluster_and_all_of_it_once_lifted(deployed):
    for flags in ((), ("--run-program", "--continue-on-error")):
        deployed.destroy(*flags, fails=True)
    deployed.configure(gke({f"{WEB}/deletionProtection": False}))
    deployed.destroy("--run-program", fails=True)
    assert deployed.journal() == []
    deployed.up()
    deployed.destroy()
    assert list(deployed.cloud.folder.glob("*.json")) == []


def test_protection_holds_after_a_first_up_that_failed(project):
    project.faults(fail=["create Cluster"])
    project.up(gke(), fails=True)
    assert "create Network" in project.journal()
    project.destroy(fails=True)
    assert project.journal() == []
    assert project.cloud.all(CLUSTER) == []


def test_an_interrupted_create_is_refused_with_the_way_to_recover(deployed):
    state = json.loads(deployed.export().read_text())
    pool = deployed.resource(POOL, "web-batch")
    state["deployment"]["resources"] = [each for each in state["deployment"]["resources"] if each["urn"] != pool["urn"]]
    state["deployment"]["pending_operations"] = [{"type": "creating", "resource": pool | {"id": ""}}]
    report = deployed.clusterguard(
        "check", deployed.stack_file, "--old", write(deployed.folder / "state.json", json.dumps(state)), fails=True
    )
    assert "[update-interrupted]" in report
    assert "--clear-pending-creates" in report
    assert "--import-pending-creates" not in report
