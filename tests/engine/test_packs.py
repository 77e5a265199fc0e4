"""The packs and plans, on a plain program that uses none of our components."""

import json
import re
import subprocess

import pytest

from clusterguard.sandbox.workspace import environment
from tests.engine.project import Project
from tests.support import APPROVALS, ROOT, approval, documents, write

PACKS = ROOT / "policies"
IMMUTABILITY = ("--policy-pack", PACKS / "immutability")

PLAIN = """
import pulumi
import pulumi_gcp as gcp

get = pulumi.Config().get
provider = gcp.Provider("explicit", project=get("project") or "fjord")
options = pulumi.ResourceOptions(provider=provider)
gcp.serviceaccount.Account("unrelated", options, account_id=get("account") or "unrelated")
subnetwork = "projects/fjord/regions/europe-west1/subnetworks/nodes"
if get("range"):
    settings = {"network": "a", "region": "europe-west1", "ip_cidr_range": get("range")}
    subnetwork = gcp.compute.Subnetwork("nodes", options, **settings).id
cluster = gcp.container.Cluster(
    get("key") or "web",
    pulumi.ResourceOptions(provider=provider, aliases=[pulumi.Alias(name="web")], ignore_changes=["enableTpu"]),
    name="web",
    subnetwork=subnetwork,
    location=get("location") or "europe-west1",
    description=pulumi.Output.secret(get("description") or "MARKED-old"),
    enable_tpu=bool(get("tpu")),
    enable_legacy_abac=bool(get("abac")),
    master_authorized_networks_config={},
    deletion_protection=False,
    node_pools=[{"name": "inline", "node_config": {"spot": bool(get("inline_spot"))}}],
)
if not get("shrunk"):
    gcp.container.NodePool("extra", options, cluster=cluster.id, node_count=1)
"""


def refusals(output):
    return re.findall(r"\[mandatory\] +(?:\[\S+ \S+\] +)?(\S+)", output)


@pytest.fixture(scope="module")
def _plain(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("plain"))
    project.program(PLAIN)
    output = project.up({}, "--policy-pack", PACKS)
    assert "gke-public-nodes" in output
    assert "gke-inline-pools" in output
    return project


@pytest.fixture
def plain(_plain, tmp_path):
    return _plain.copy(tmp_path / "project")


def test_the_immutability_pack_alone_refuses_a_location_edit_also_under_an_alias(plain):
    output = plain.up({"location": "europe-west4", "key": "renamed"}, *IMMUTABILITY, fails=True)
    assert refusals(output) == ["gke-field-replaces"]
    assert plain.journal() == []


def test_one_approval_lets_a_cluster_be_replaced_with_its_pool(plain):
    terms = {
        "resource": "Cluster/web",
        "path": "location",
        "from": "europe-west1",
        "to": "us-east1",
        "reason": "Meant.",
    }
    config = write(plain.folder / "config.json", json.dumps({"exceptions": {"approvals": [terms]}}))
    plain.configure({"location": "us-east1"})
    plain.pulumi("up", "--yes", *IMMUTABILITY, "--policy-pack-config", config)
    assert plain.journal() == ["delete NodePool", "delete Cluster", "create Cluster", "create NodePool"]


def test_another_project_on_an_explicit_provider_is_refused(plain):
    assert "splits over two projects" in plain.preview({"project": "other"}, *IMMUTABILITY, fails=True)


def test_a_subnets_replacement_counts_the_cluster_and_pools_that_go_with_it(deploy):
    plain = deploy({"range": "10.0.0.0/20"}, PLAIN)
    output = plain.up({"range": "10.1.0.0/20"}, *IMMUTABILITY, fails=True)
    assert "replaces the subnet, the cluster and its 1 pool" in output
    assert plain.journal() == []


def test_inline_pools_and_secrets_are_frozen_and_ignored_changes_and_unrelated_resources_are_not(plain):
    output = plain.preview({"inline_spot": "1", "description": "MARKED-new"}, *IMMUTABILITY, fails=True)
    assert "nodePools[0].nodeConfig.spot" in output
    assert 'from "[secret]" to "[secret]"' in output
    assert "MARKED" not in output
    plain.preview({"tpu": "1", "account": "another", "key": "renamed"}, *IMMUTABILITY)


def test_a_removal_is_refused_in_a_preview_until_the_packs_config_approves_it(plain):
    assert refusals(plain.preview({"shrunk": "1"}, *IMMUTABILITY, "--refresh", fails=True)) == ["resource-removed"]
    output = plain.preview(None, *IMMUTABILITY, fails=True)
    terms = json.loads(re.search(r"approvals: (\{.*\})", output)[1]) | {"reason": "Meant."}
    config = write(plain.folder / "config.json", json.dumps({"exceptions": {"approvals": [terms]}}))
    plain.preview(None, *IMMUTABILITY, "--policy-pack-config", config)


def test_one_approval_lifts_one_finding(project):
    project.program("""
import pulumi_gcp as gcp
for name in "abc":
    gcp.container.NodePool(name, cluster="projects/p/locations/europe-west1/clusters/x", node_config={"spot": False})
""")
    project.up({"gcp:project": "p"})
    project.edit("False", "True")
    approvals = [approval("nodeConfig.spot", from_=False, to=True)]
    output = project.preview({"gcp:project": "p", APPROVALS: approvals}, *IMMUTABILITY, fails=True)
    assert refusals(output) == ["gke-field-replaces"] * 2


@pytest.mark.long
def test_each_pack_keeps_to_its_rules_and_respects_waivers_and_enforcement_levels(plain):
    hardening = ("--policy-pack", PACKS / "hardening")
    assert refusals(
        plain.preview({"abac": "1", "location": "europe"}, "--policy-pack", PACKS / "validation", fails=True)
    ) == ["gke-location-invalid"]
    assert refusals(plain.preview(None, *hardening, fails=True)) == ["gke-legacy-abac"]
    waiver = {"rule": "gke-legacy-abac", "resource": "Cluster/web", "reason": "Old.", "until": "2999-01-01"}
    for config, is_shown in (({"all": "advisory"}, True), ({"exceptions": {"waivers": [waiver]}}, False)):
        file = write(plain.folder / "config.json", json.dumps(config))
        assert ("gke-legacy-abac" in plain.preview(None, *hardening, "--policy-pack-config", file)) == is_shown
    file = write(plain.folder / "config.json", json.dumps({"exceptions": {"waivers": [{"rlue": "x"}]}}))
    assert "rlue" in plain.preview(None, *hardening, "--policy-pack-config", file, fails=True)


def test_a_pack_elsewhere_reads_the_backend_that_the_project_names(plain, tmp_path):
    variables = environment(plain.folder / ".sandbox")
    backend = variables.pop("PULUMI_BACKEND_URL")
    write(plain.folder / "Pulumi.yaml", f"name: shop\nruntime: python\nbackend: {{url: '{backend}'}}\n")
    salted = (plain.folder / ".sandbox" / "project" / "Pulumi.test.yaml").read_text()
    plain.configure(re.search("encryptionsalt.*\n", salted)[0] + "config: {location: europe-west4}")
    command = ["pulumi", "--cwd", plain.folder, "preview", "--stack", "test", *IMMUTABILITY]
    result = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert refusals(result.stdout) == ["gke-field-replaces"], result.stdout + result.stderr


def test_a_plan_shows_deletes_and_the_replacements_that_the_provider_announces(plain):
    def judged(config, *flags, exceptions=()):
        plan = write(plain.folder / "plan.json", plain.preview(config, "--json", *flags))
        report = plain.clusterguard("check", plan, "--format=json", fails=True)
        errors = [each for each in json.loads(report)["findings"] if each["severity"] == "error"]
        approvals = [each["approval"] | {"reason": "Meant."} for each in errors]
        plain.clusterguard(
            "check", plan, "--exceptions", write(plain.folder / "exceptions.yaml", [{"approvals": approvals}])
        )
        return [(each["rule"], each["resource"]) for each in errors]

    assert judged({"shrunk": "1", "account": "another"}) == [("resource-removed", "NodePool/extra")]
    assert judged({"location": "europe-west4"}) == [("gke-field-replaces", "Cluster/web")]
    pool = plain.resource("gcp:container/nodePool:NodePool", "extra")["urn"]
    assert judged({}, "--replace", pool) == [("provider-replaces", "NodePool/extra")]


def test_a_plain_programs_cluster_is_adopted_with_nothing_replaced_or_updated(plain):
    config = plain.clusterguard("adopt", plain.export())
    assert "MARKED" not in config
    plain.pulumi("stack", "rm", "--yes", "--force")
    plain.program((ROOT / "__main__.py").read_text())
    assert "gkeClusters.web.description [gke-field-replaces]" in plain.up(config, fails=True)
    assert "[gke-adoption-changes]" in plain.preview(
        config.replace("'[secret]'", "MARKED-old").replace("nodeCount: 1", "nodeCount: 2")
    )
    assert "[gke-adoption]" in plain.up(config.replace("europe-west1", "us-east1"), fails=True)
    assert "3 imported" in plain.up(config.replace("'[secret]'", "MARKED-old"))
    assert plain.journal() == []


def test_a_saved_state_is_analysed_as_a_creation(plain):
    output = plain.clusterguard("sandbox", "--", "policy", "analyze", "--file", plain.export(), "--policy-pack", PACKS)
    assert "gke-public-nodes" in output


OBJECTS = """
import json
from pulumi_kubernetes.apiextensions import CustomResource

for each in json.load(open("objects.json")):
    CustomResource(each["metadata"]["name"], each["apiVersion"], each["kind"], each["spec"], each["metadata"])
"""


def test_the_packs_freeze_kubernetes_objects_too(project):
    def objects(*edits):
        suites = (
            documents("gardener", edits[0])[:1],
            documents("tinkerbell", edits[1])[:1],
            documents("kops", edits[2]),
        )
        write(project.folder / "objects.json", json.dumps([each for suite in suites for each in suite]))

    project.program(OBJECTS)
    objects({}, {}, {})
    project.up({}, "--policy-pack", PACKS)
    objects(
        {"Shoot/spec/region": "south-1"},
        {"TinkerbellMachineConfig/spec/hardwareSelector": {"type": "other"}},
        {"Cluster/spec/etcdClusters/0/etcdMembers/0/volumeSize": 99},
    )
    found = refusals(project.preview(None, *IMMUTABILITY, fails=True))
    assert sorted(found) == ["gardener-field-frozen", "kops-etcd-volume-frozen", "tinkerbell-selector-frozen"]
