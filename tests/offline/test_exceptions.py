"""Approvals, waivers and deletion protection."""

import json

import pytest
import yaml

from tests.support import APPROVALS, BATCH, GENERAL, OTHER_KEY, WAIVERS, WEB, approval, config, documents, stack

SPOT, POOL = "gkeClusters.web.nodePools.batch.nodeConfig.spot", "gkeClusters.web.nodePools.batch"
UNPROTECTED, MOVED = {f"{WEB}/deletionProtection": False}, {f"{WEB}/location": "europe-west4"}
MEMBERS = "Cluster/spec/etcdClusters/0/etcdMembers"


def pasted(result):
    """The approvals as the text report prints them, each with a reason."""
    printed = [yaml.safe_load(line)[0] for line in result.out.splitlines() if line.strip().startswith("- {")]
    return [each | {"reason": "Tested."} for each in printed]


@pytest.mark.parametrize(
    "edits",
    [
        MOVED,
        {"gcp:project": "other"},
        {WEB: None},
        {BATCH: None},
        {f"{BATCH}/nodeConfig/spot": None},
        {f"{WEB}/nodeCidr": "10.11.0.0/22"},
        {f"{WEB}/description": 'yes, "quoted": {1.30}\n'},
        {f"{GENERAL}/nodeConfig/oauthScopes": ["storage-ro"], f"{GENERAL}/placementPolicy": {"policyName": "near"}},
        {f"{WEB}/nodeServiceAccount": "a@p.iam.gserviceaccount.com"},
        {"clusterguard:keypairs/ops/publicKey": OTHER_KEY},
    ],
)
def test_the_printed_approval_lifts_the_finding_and_is_then_spent(check, edits):
    approvals = pasted(check(stack(UNPROTECTED, edits), stack(UNPROTECTED), "--format", "text"))
    new = stack(UNPROTECTED, edits, {APPROVALS: approvals})
    approved = check(new, stack(UNPROTECTED))
    assert approved.errors == []
    assert len(json.loads(approved.out)["lifted"]) == len(approvals) > 0
    assert check(new, new).warnings == [("approval-spent", f"approvals[{n}]") for n in range(len(approvals))]


@pytest.mark.parametrize(
    "wrong",
    [
        approval(SPOT, from_=False, to=False),
        approval(SPOT, from_=True, to=True),
        approval(POOL, from_=True, to=False),
        approval(POOL, remove=True),
        approval(POOL, replace="some-id"),
    ],
)
def test_an_approval_of_another_change_lifts_nothing(check, wrong):
    assert ("gke-field-replaces", SPOT) in check(
        stack({f"{BATCH}/nodeConfig/spot": False, APPROVALS: [wrong]}), stack()
    ).errors


@pytest.mark.parametrize(
    "terms",
    [
        approval(SPOT, from_=True, to=False),
        approval(POOL, remove=True),
        approval("gkeClusters.web.nodeCidr", from_="a", to="b"),
    ],
)
def test_an_approval_that_could_match_again_is_an_error(check, terms):
    assert check(stack({APPROVALS: [terms]}), stack()).errors == [("approval-could-match-again", "approvals[0]")]


@pytest.mark.parametrize(
    "terms",
    [
        {"path": POOL, "remove": True},
        approval(POOL),
        approval(POOL, remove=True, to=1),
        approval(POOL, remove=True, reason=" "),
        "yes",
    ],
)
def test_a_malformed_approval_is_a_schema_error(check, terms):
    assert {rule for rule, _ in check(stack({APPROVALS: [terms]})).errors} == {"schema"}


@pytest.mark.parametrize(
    ("edits", "terms"),
    [
        ({WEB: None}, approval("gkeClusters.web", remove=True)),
        (MOVED | UNPROTECTED, approval("gkeClusters.web.location", from_="europe-west1", to="europe-west4")),
        (
            {f"{WEB}/nodeCidr": "10.11.0.0/22"},
            approval("gkeClusters.web.nodeCidr", from_="10.10.0.0/22", to="10.11.0.0/22"),
        ),
    ],
)
def test_protection_must_be_lifted_by_an_earlier_update(check, edits, terms):
    new = stack(edits, {APPROVALS: [terms]})
    assert check(new, stack()).errors == [("deletion-protected", terms["path"])]
    assert check(new, stack(UNPROTECTED)).errors == []
    for prevented in (WEB, BATCH):
        old = stack(UNPROTECTED, {f"{prevented}/deletionPolicy": "PREVENT"})
        result = check(new, old)
        assert result.errors == [("deletion-protected", terms["path"])]
        assert "`deletionPolicy: DELETE`" in result.out
    assert "deletionPolicy" not in check(new, stack()).out


def test_a_removal_with_an_addition_suggests_renaming_first(check):
    web = config()["clusterguard:gkeClusters"]["web"]
    (finding,) = check(stack({WEB: None, "clusterguard:gkeClusters/shop": web}), stack()).findings
    assert finding["message"].index("renamedFrom: web") < finding["message"].index("approve")
    renamed = stack({WEB: None, "clusterguard:gkeClusters/shop": web | {"renamedFrom": "web"}})
    assert check(renamed, stack()).findings == check(renamed, renamed).findings == []
    again = stack({WEB: None, "clusterguard:gkeClusters/store": web | {"renamedFrom": "shop"}})
    assert [each["severity"] for each in check(again, renamed).findings if "name: web" in each["message"]] == [
        "warning"
    ]
    assert check(again, renamed).errors == []


def test_approvals_name_list_items_by_name(check):
    old = documents("kops")
    members = old[0]["spec"]["etcdClusters"][0]["etcdMembers"]
    new = documents("kops", {MEMBERS: [members[2] | {"volumeSize": 99}, members[1] | {"name": "z"}, members[0]]})
    approvals = pasted(check(new, old, "--format", "text"))
    base = "spec.etcdClusters[name=main].etcdMembers"
    assert {each["path"] for each in approvals} == {
        f"{base}[name={members[2]['name']}].volumeSize",
        f"{base}[name=z]",
        f"{base}[name={members[1]['name']}]",
    }
    assert check(new, old, exceptions={"approvals": approvals}).errors == []
    assert check(new, new, exceptions={"approvals": approvals}).errors == []
    assert len(check(old, old, exceptions={"approvals": approvals}).errors) == 3


def test_no_approval_is_offered_where_the_server_refuses_too(check):
    (finding,) = check(
        documents("gardener", {"Shoot/spec/networking/pods": "100.128.0.0/11"}), documents("gardener")
    ).findings
    assert "approval" not in finding
    assert "Gardener refuses this too" in finding["message"]
    assert "new Shoot" in finding["message"]


def waiver(**terms):
    return {
        WAIVERS: [
            {"rule": "gke-legacy-abac", "path": "gkeClusters.web", "reason": "Old.", "until": "2999-01-01"} | terms
        ]
    }


ABAC = {f"{WEB}/enableLegacyAbac": True}


def test_a_waiver_lifts_its_rule_under_its_path_until_its_date(check):
    refusal = [("gke-legacy-abac", "gkeClusters.web.enableLegacyAbac")]
    assert check(stack(ABAC, waiver())).findings == []
    for terms, warning in (({"until": "2020-01-01"}, "waiver-expired"), ({"path": "gkeClusters.we"}, "waiver-unused")):
        result = check(stack(ABAC, waiver(**terms)))
        assert (result.errors, result.warnings) == (refusal, [(warning, "waivers[0]")])


@pytest.mark.parametrize(
    "terms", [{"rule": "schema"}, {"rule": "gke-field-replaces"}, {"rule": "gke-abac"}, {"until": "soon"}]
)
def test_what_cannot_be_waived(check, terms):
    assert check(stack(waiver(**terms))).errors == [("schema", f"waivers[0].{next(iter(terms))}")]
