"""What a preview says of a change, shared settings that inherit, and approvals that hold an auto-name."""

import json

from tests.engine.project import POOL, pasted, pools
from tests.support import APPROVALS, BATCH, GENERAL, ROOT, write

PROJECT = """name: shop
runtime: python
config:
  clusterguard:defaults:
    value:
      nodePool: {nodeConfig: {diskSizeGb: 50}}
"""
LABELS = {"nodePool": {"nodeConfig": {"labels": {"tier": "gold"}}}}

AUTO_NAMED = """
import pulumi
import pulumi_gcp as gcp

get = pulumi.Config().get
settings = {"project": "fjord", "location": "europe-west1", "deletion_protection": False}
web = gcp.container.Cluster("web", description=get("description"), **settings)
blue = gcp.container.Cluster("blue", **settings)
other = gcp.container.Cluster("green", **settings) if get("other") else blue
gcp.container.NodePool("moving", cluster=other.name, project="fjord", location=other.location, node_count=1)
gcp.container.NodePool("pool", cluster=web.id, node_count=1)
"""


def test_a_preview_shows_what_its_diff_cannot_and_a_stack_inherits_only_if_it_says_so(two_pools):
    write(two_pools.folder / "Pulumi.yaml", PROJECT)
    output = two_pools.up(pools({f"{GENERAL}/autoscaling/maxNodeCount": 1}))
    assert "1 pool loses capacity, 2 pools recreate their nodes" in output
    assert "4 -> 1  (at most 12 nodes -> 3)" in output
    assert output.count("lose-capacity") == 1

    refusal = two_pools.preview(pools({"clusterguard:defaults": LABELS}), fails=True)
    assert "[shared-settings-hidden]" in refusal

    edits = {"clusterguard:defaults": LABELS | {"inherit": True}, f"{BATCH}/nodeConfig/spot": False}
    approvals = pasted(two_pools.preview(pools(edits), fails=True))
    two_pools.up(pools(edits, {APPROVALS: approvals}))
    node_config = two_pools.resource(POOL, "web-batch")["inputs"]["nodeConfig"]
    assert (node_config["diskSizeGb"], node_config["labels"]["tier"], node_config["spot"]) == (50, "gold", False)


def test_the_approvals_printed_for_auto_named_clusters_match_in_the_next_run(project):
    project.program(AUTO_NAMED)
    project.up({})
    edits, pack = {"shop:description": "New.", "shop:other": "yes"}, ("--policy-pack", ROOT / "policies/immutability")
    refusal = project.preview(edits, *pack, fails=True)
    printed = {line[line.index('{"resource"') :] for line in refusal.splitlines() if '{"resource"' in line}
    approvals = [json.JSONDecoder().raw_decode(each)[0] | {"reason": "Tested."} for each in printed]
    assert "green-*" in [each.get("to") for each in approvals]
    project.journal()
    project.up(edits | {APPROVALS: approvals}, *pack)
    journal = project.journal()
    assert (journal.count("create Cluster"), journal.count("create NodePool")) == (2, 2)
