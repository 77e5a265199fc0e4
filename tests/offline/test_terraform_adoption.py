"""`adopt` on a Terraform state or plan. tests/e2e/test_terraform.py deploys what it writes."""

import json

import pytest
import yaml

from tests.offline.plans import EXAMPLE, POOL, change, plan, settled
from tests.support import write

STATE = (EXAMPLE / "deployed.tfstate").read_text()


@pytest.fixture
def adopt(cli, tmp_path):
    return lambda document: cli("adopt", write(tmp_path / "input", json.dumps(document)))


def web(result):
    return yaml.safe_load(result.out)["config"]["clusterguard:gkeClusters"]["web"]


def test_a_state_gives_what_matters_and_nothing_that_the_provider_would_refuse(adopt, check):
    result = adopt(json.loads(STATE))
    cluster = web(result)
    pool = cluster["nodePools"]["general"]
    assert (cluster["location"], pool["nodeConfig"]["machineType"]) == ("europe-west1", "e2-standard-4")
    assert not cluster.keys() & {"nodeConfig", "nodeVersion", "clusterIpv4Cidr", "loggingService", "enableTpu"}
    assert not pool.keys() & {"version", "nodeCount"} and "spot" not in pool["nodeConfig"]
    assert f"removed {{\n  from = {POOL}\n" in result.err
    assert check(result.out).status == 0


def test_a_shown_state_gives_the_same_config(adopt):
    assert adopt(json.loads((EXAMPLE / "plan.json").read_text())["prior_state"]).out == adopt(json.loads(STATE)).out


def test_a_plan_gives_what_is_deployed_and_was_written(adopt):
    result = adopt(plan("replace-protected"))
    assert (web(result)["location"], "nodeLocations" in web(result)) == ("europe-west1", False)
    assert "This plan changes 2 resources" in result.err
    assert "from = module.shop.module.pool.google_container_node_pool.this" in adopt(plan("nested-open")).err
    assert adopt(plan("nested-create")).status == 2


def test_a_live_pool_that_the_state_does_not_declare_is_named(adopt):
    document = settled()
    document["resource_changes"].pop()
    document["prior_state"]["values"]["root_module"]["resources"].pop()
    assert "has a pool general that is no resource of this state" in adopt(document).err


def test_taints_are_written_and_not_sent_again(adopt):
    document, taints = settled(), [{"key": "team", "value": "a", "effect": "NO_SCHEDULE"}]
    assert "taints" not in adopt(document).err
    change(document, POOL)["before"]["node_config"][0]["taint"] = taints
    del document["configuration"]["root_module"]["resources"]
    result = adopt(document)
    pool = web(result)["nodePools"]["general"]
    assert (pool["nodeConfig"]["taints"], pool["options"]) == (taints, {"ignoreChanges": ["nodeConfig.taints"]})
    assert "Take `nodeConfig.taints` out of that list" in result.err


def test_no_sensitive_value_is_written(adopt):
    document = settled()
    pool = change(document, POOL)
    pool["before"]["name"] = "MARKED-name"
    pool["before"]["node_config"][0] |= {"labels": {"MARKED": "MARKED"}, "machine_type": "MARKED", "tags": ["a-MARKED"]}
    pool["before"]["autoscaling"][0]["max_node_count"] = 7654321
    pool["before_sensitive"] = {"name": True, "node_config": [True], "autoscaling": [{"max_node_count": True}]}
    state = json.loads(STATE)
    (instance,) = state["resources"][1]["instances"]
    instance["attributes"]["node_config"][0]["metadata"]["token"] = "MARKED"
    steps = ["node_config", {"value": 0, "type": "number"}, "metadata", {"value": "token", "type": "string"}]
    instance["sensitive_attributes"] = [[{"value": step} for step in steps]]
    for result in (adopt(document), adopt(state)):
        assert result.status == 0 and "pulumi config set --secret" in result.err
        assert not [word for word in ("MARKED", "7654321") if word in result.out + result.err]
