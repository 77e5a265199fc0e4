"""Rules that only another program's resources can break, and plans that cannot be judged."""

import json

import pytest

from clusterguard.platforms.gke.kinds import ACCOUNT, CLUSTER, GRANT, POOL, SUBNET

EMAIL = "Nodes@p.iam.gserviceaccount.com"
PROGRAM = [
    (
        SUBNET,
        {
            "name": "nodes",
            "ipCidrRange": "10.0.0.0/24",
            "secondaryIpRanges": [{"rangeName": "pods", "ipCidrRange": "10.4.0.0/22"}],
        },
    ),
    (ACCOUNT, {"accountId": "Nodes"}),
    (ACCOUNT, {"accountId": "Unrelated"}),
    (GRANT, {"member": f"serviceAccount:{EMAIL}", "role": "roles/editor"}),
    (
        CLUSTER,
        {
            "name": "web",
            "location": "europe-west1",
            "subnetwork": "nodes",
            "ipAllocationPolicy": {"clusterSecondaryRangeName": "pods"},
            "privateClusterConfig": {"enablePrivateEndpoint": True},
            "removeDefaultNodePool": True,
        },
    ),
    (
        POOL,
        {
            "cluster": "web",
            "name": "default-pool",
            "nodeCount": 2,
            "nodeConfig": {"serviceAccount": EMAIL, "metadata": {"a": "b"}},
        },
    ),
]


def test_a_plain_programs_resources_are_judged_together(check):
    states = [
        {"urn": f"urn:pulumi:s::p::{kind.type}::r{n}", "type": kind.type, "inputs": inputs}
        for n, (kind, inputs) in enumerate(PROGRAM)
    ]
    result = check(
        json.dumps(
            {"steps": [{"op": "create", "urn": each["urn"], "newState": each} for each in states], "changeSummary": {}}
        )
    )
    assert sorted(rule for rule, _ in result.errors) == [
        "gke-account-id-invalid",
        "gke-metadata-invalid",
        "gke-private-endpoint-unlisted",
        "gke-range-too-small",
    ]
    assert {"gke-default-pool-name", "gke-node-account-basic-role", "gke-no-private-google-access"} <= set(
        dict(result.warnings)
    )


@pytest.mark.parametrize(
    "plan",
    [
        {"steps": []},
        {"changeSummary": {}, "diagnostics": [{"severity": "error"}]},
        {"changeSummary": {}, "steps": [{"op": 1}]},
    ],
)
def test_a_failed_or_broken_preview_is_never_an_empty_change(check, plan):
    assert check(json.dumps(plan)).status == 2
