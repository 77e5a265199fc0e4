"""Emptying the last pool is refused before anything is touched, even where pools are judged one at a time."""

import pytest

from tests.engine.project import assert_refused_cleanly, pasted, pools
from tests.support import APPROVALS, BATCH, GENERAL, ROOT

BASE = {"gcp:project": "fjord"}
PARKED = {f"{GENERAL}/autoscaling": {"minNodeCount": 0, "maxNodeCount": 0}, f"{BATCH}/nodeCount": 0}
COMPONENTS = """
import pulumi
from clusterguard.components import GkeCluster, NodePool

web = GkeCluster("web", location="europe-west1", network="shared", subnetwork="shared")
for name, size in pulumi.Config().require_object("sizes").items():
    pool = NodePool(name, cluster=web, node_count=size)
if pulumi.Config().get_bool("waits"):
    NodePool("late", cluster=web, node_count=pool.resource.node_count)
"""
PLAIN = """
import pulumi
import pulumi_gcp as gcp
from clusterguard import guard

guard()
web = gcp.container.Cluster(
    "web", location="europe-west1", remove_default_node_pool=True, master_authorized_networks_config={}
)
for name, size in pulumi.Config().require_object("sizes").items():
    gcp.container.NodePool(name, cluster=web.id, node_count=size)
"""


def sizes(**by_pool):
    return BASE | {"shop:sizes": by_pool}


def test_the_config_is_refused_until_the_printed_approvals_are_pasted(two_pools):
    output = two_pools.up(pools(PARKED), fails=True)
    assert_refused_cleanly(output, "batch.nodeCount [gke-no-pool-left]")
    assert two_pools.journal() == []
    assert "approval-spent" not in two_pools.up(pools(PARKED, {APPROVALS: pasted(output)}))
    assert two_pools.journal() == ["update NodePool"] * 2


@pytest.mark.parametrize("program", [COMPONENTS, PLAIN], ids=["components", "plain"])
@pytest.mark.long
def test_a_pool_that_is_declared_later_takes_over(deploy, program):
    project = deploy(sizes(a=1), program)
    project.up(sizes(a=0, b=1))
    project.up(sizes(a=1, b=0))
    project.journal()
    output = project.up(sizes(a=0, b=0), fails=True)
    assert_refused_cleanly(output, "[gke-no-pool-left]")
    assert project.journal() == []
    assert "approval-spent" not in project.up(sizes(a=0, b=0) | {APPROVALS: pasted(output)})


def test_a_pool_is_stopped_if_the_program_waits_for_it_before_declaring_another(deploy):
    project = deploy(sizes(a=1), COMPONENTS)
    assert "[gke-no-pool-left]" in project.up(sizes(a=0) | {"shop:waits": True}, fails=True)
    assert project.journal() == []


def test_a_pack_judges_the_pools_together(project):
    pack = ("--policy-pack", ROOT / "policies" / "immutability")
    project.program(PLAIN.replace("guard()", "").replace("from clusterguard import guard", ""))
    project.up(sizes(a=1))
    assert "gke-no-pool-left" in project.preview(sizes(a=0), *pack, fails=True)
    assert "gke-no-pool-left" not in project.preview(sizes(a=0, b=1), *pack)
