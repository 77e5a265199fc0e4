"""An adopted pool has settings in the cloud that its config and its state's inputs lack, such as all its taints."""

import copy
import json
from datetime import date

import pytest

from clusterguard.core.admit import Scope
from clusterguard.core.operations import Operation
from clusterguard.core.overrides import Overrides
from clusterguard.core.snapshot import Snapshot
from clusterguard.deploy.judge import Judge
from clusterguard.readers.config import ConfigReader
from tests.offline.test_look_ups import StandInCloud, adopting
from tests.support import APPROVALS, STORED_STACKS, approval, edited

STORED = json.loads((STORED_STACKS / "2" / "dev.json").read_text())
((CLUSTER, ENTRY),) = STORED["config"]["clusterguard:gkeClusters"].items()
POOL = next(iter(ENTRY["nodePools"]))
AT = f"clusterguard:gkeClusters/{CLUSTER}/nodePools/{POOL}"

RULE = "gke-live-taints-lost"
TEAM, OTHER = ({"key": key, "value": "a", "effect": "NO_SCHEDULE"} for key in ("team", "other"))
REPLACING = {f"{AT}/maxPodsPerNode": 16}


def deployed_pool(state):
    return next(each for each in state["deployment"]["resources"] if each["urn"].endswith(f"::{CLUSTER}-{POOL}"))


@pytest.fixture
def rules(check):
    def run(edits, live=(TEAM,)):
        state = copy.deepcopy(STORED["state"])
        deployed_pool(state)["outputs"]["nodeConfig"]["effectiveTaints"] = list(live)
        result = check([{"config": edited(STORED["config"], edits)}], json.dumps(state), stack="dev")
        return [rule for rule, _ in result.errors]

    return run


@pytest.mark.parametrize(
    "edits",
    [
        REPLACING,
        {f"{AT}/nodeConfig/taints": [OTHER]},
        REPLACING | {f"{AT}/nodeConfig/taints": [TEAM], f"{AT}/options": {"ignoreChanges": ["nodeConfig.taints"]}},
        {
            APPROVALS: [
                approval(f"gkeClusters.{CLUSTER}.nodePools.{POOL}", replace=deployed_pool(STORED["state"])["id"])
            ]
        },
    ],
)
def test_a_change_that_would_drop_one_is_refused(rules, edits):
    assert RULE in rules(edits)
    assert RULE not in rules(edits, live=[{"key": "nvidia.com/gpu", "value": "present", "effect": "NO_SCHEDULE"}])


def test_one_that_stays_or_is_written_is_no_fault(rules):
    assert rules({f"{AT}/nodeConfig/labels": {"a": "b"}}) == []
    assert RULE not in rules(REPLACING | {f"{AT}/nodeConfig/taints": [TEAM]})


def adopted(batch, effect="NO_EXECUTE", **general):
    pools = [
        {"name": "general", "nodeCount": 2},
        {"name": "batch", "nodeCount": 2, "nodeConfigs": [{"effectiveTaints": [TEAM | {"effect": effect}]}]},
    ]
    live = StandInCloud({"name": "web", "project": "p", "location": "us-east1", "nodePools": pools})
    config = adopting(nodePools={"general": {"adopt": True} | general, "batch": {"adopt": True} | batch})
    judge = Judge(Snapshot(), Overrides(), Operation.UPDATE, date(2027, 1, 1))
    judge.admit_entries(ConfigReader(config, str).whole(judge.deployed), [], live)
    return {finding.rule for finding in judge.review(Scope()).findings}


def test_an_adoption_sees_them():
    assert RULE in adopted({"nodeConfig": {"taints": [OTHER]}})
    assert not adopted({"nodeConfig": {"taints": [TEAM | {"effect": "NO_EXECUTE"}]}}) & {RULE, "gke-taint-evicts"}


def test_a_pool_that_has_one_takes_no_ordinary_pod():
    assert "gke-no-pool-left" in adopted({}, nodeCount=0)
    assert "gke-no-pool-left" not in adopted({}, effect="PREFER_NO_SCHEDULE", nodeCount=0)


@pytest.fixture
def short(check):
    """Checks an edit of a pool that was adopted with no `nodeConfig`, and whose live one is as given."""

    def run(live, **fields):
        state = copy.deepcopy(STORED["state"])
        pool = deployed_pool(state)
        del pool["inputs"]["nodeConfig"]
        pool["outputs"]["nodeConfig"] = live
        entry = ENTRY["nodePools"][POOL] | {"adopt": True, "name": pool["inputs"]["name"], "nodeConfig": None} | fields
        config = edited(STORED["config"], {AT: entry, "clusterguard:defaults/nodePool": {}})
        findings = check([{"config": config}], json.dumps(state), stack="dev").findings
        return [each["message"] for each in findings if each["rule"] == "gke-live-values-lost"]

    return run


def test_a_replacement_may_not_drop_the_live_values_that_the_config_leaves_out(short):
    live = {"machineType": "g2-standard-4", "diskSizeGb": 100, "serviceAccount": "default", "spot": False}
    assert short(live) == []
    (message,) = short(live, maxPodsPerNode=16)
    assert message.startswith("The new pool would not have the live one's nodeConfig.machineType. To keep them, ")
    assert message.endswith("{nodeConfig: {machineType: g2-standard-4}}")
    assert short(live, maxPodsPerNode=16, nodeConfig={"machineType": "e2-small"}) == []


def test_live_metadata_is_named_and_never_shown(short):
    (message,) = short({"metadata": {"token": "MARKED"}}, maxPodsPerNode=16)
    assert "nodeConfig.metadata" in message and "MARKED" not in message
