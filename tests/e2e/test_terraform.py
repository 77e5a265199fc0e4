"""Real OpenTofu and the real Google provider, against the fake of Google's APIs."""

import copy
import json
import subprocess
import sys

import pytest
import yaml

from clusterguard.platforms.foreign import FOREIGN_TYPES
from clusterguard.readers.translation import block_of
from tests.offline.plans import CLUSTER, EXAMPLE, POOL
from tests.support import write
from tools.e2e.tofu import Tofu

SOURCE = (EXAMPLE / "main.tf").read_text()
UNPROTECTED = ("deletion_protection      = true", "deletion_protection = false")
BATCH = """
variable "token" {
  default   = "MARKED-one"
  sensitive = true
}
resource "google_container_node_pool" "batch" {
  name       = "batch"
  cluster    = google_container_cluster.web.name
  location   = google_container_cluster.web.location
  node_count = 2
  node_config {
    service_account = "nodes@fjord-retail.iam.gserviceaccount.com"
    metadata        = { disable-legacy-endpoints = "true", token = var.token }
    dynamic "taint" {
      for_each = ["batch"]
      content {
        key    = "work"
        value  = taint.value
        effect = "NO_SCHEDULE"
      }
    }
  }
}
"""
AUTOPILOT = """
resource "google_container_cluster" "auto" {
  name             = "auto"
  location         = "europe-west1"
  enable_autopilot = true
  network          = "other"
  subnetwork       = "nodes"
  resource_labels  = { team = "shop" }
  master_authorized_networks_config {}
}
"""
RELEASE_BATCH = """
removed {
  from = google_container_node_pool.batch
  lifecycle { destroy = false }
}
"""
# What each effect sends for its resource: whether it is deleted, made, or changed in place.
SENDS = {
    "create": {"made"},
    "delete": {"deleted"},
    "replace": {"deleted", "made"},
    "update": {"changed"},
    "recreate-nodes": {"changed"},
    "lose-capacity": {"changed"},
    "release": set(),
}


@pytest.fixture
def tofu(google, tmp_path):
    return Tofu(tmp_path / "terraform", google)


def clusterguard(*arguments):
    return subprocess.run([sys.executable, "-m", "clusterguard", *arguments], capture_output=True, text=True)


def report(plan, *flags):
    result = clusterguard("check", plan, "--format", "json", *flags)
    assert result.returncode in (0, 1) and "MARKED" not in result.stdout, result.stderr
    return json.loads(result.stdout)


def sent(google):
    """What the logged requests did, as (name of the cluster or pool, deed). A new cluster's first pool is GKE's."""
    deeds = set()
    for request in google.requests:
        if request.writes and "default-pool" not in request.path:
            path = request.path.partition(":")[0].removesuffix("/setSize").removesuffix("/setManagement")
            if path.endswith(("/clusters", "/nodePools")):
                deeds.add(((request.body.get("cluster") or request.body["nodePool"])["name"], "made"))
            else:
                name = request.body.get("update", {}).get("desiredNodePoolId") or path.rpartition("/")[2]
                deeds.add((name, "deleted" if request.method == "DELETE" else "changed"))
    return deeds


def test_the_summary_agrees_with_what_each_apply_sends(tofu, google, tmp_path):
    labelled = ("  release_channel", '  resource_labels = { team = "shop" }\n  release_channel')
    # Each step has its edits of the source, its flags, its effects, and the rule that refuses it until it is approved.
    steps = [
        ([], [], {"create"}, None),
        ([("e2-standard-4", "e2-standard-8"), labelled], [], {"recreate-nodes", "update"}, None),
        (
            [("max_node_count = 4", "max_node_count = 2"), ("node_count = 2\n  node_c", "node_count = 1\n  node_c")],
            [],
            {"lose-capacity"},
            None,
        ),
        ([("MARKED-one", "MARKED-two")], [], {"replace"}, "gke-field-replaces"),
        ([], [f"-replace={POOL}"], {"replace"}, "provider-replaces"),
        ([("europe-west4", "europe-west4-a")], [], {"replace"}, "gke-field-replaces"),
    ]
    source = SOURCE.replace(*UNPROTECTED) + BATCH

    def apply(flags, effects, rule):
        plan = tofu.plan(*flags)
        verdict = report(plan)
        refusals = [each for each in verdict["findings"] if each["severity"] == "error"]
        assert [each["rule"] for each in refusals] == ([rule] if rule else [])
        if refusals:
            approvals = [each["approval"] | {"reason": "Tested."} for each in refusals]
            assert report(plan, "--exceptions", write(tmp_path / "yes.yaml", [{"approvals": approvals}]))["allowed"]
        assert {each["effect"] for each in verdict["changes"]} == effects
        google.requests.clear()
        tofu.apply()
        names = [(each["resource"].rpartition(".")[2], each["effect"]) for each in verdict["changes"]]
        assert sent(google) == {(name, deed) for name, effect in names for deed in SENDS[effect]}

    for edits, flags, effects, rule in steps:
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        tofu.write(source)
        apply(flags, effects, rule)
    kept = source.partition('variable "token"')[0]
    tofu.write(kept + RELEASE_BATCH)
    apply([], {"release"}, None)
    apply([], set(), None)
    apply(["-destroy"], {"delete"}, "resource-removed")


def test_protection_does_not_save_the_pools_and_broken_plans_cannot_be_checked(tofu, google):
    tofu.write(SOURCE.replace("europe-west4", "europe-west1"))
    tofu.plan()
    tofu.apply()
    tofu.write(SOURCE.replace("  release_channel", "  lifecycle { prevent_destroy = true }\n  release_channel"))
    for file, words in ((tofu.plan(fails=True), "this plan failed"), (tofu.folder / "tfplan", "binary form")):
        result = clusterguard("check", file)
        assert (result.returncode, words in result.stderr) == (2, True), result.stderr

    tofu.write(SOURCE)
    (finding,) = [each for each in report(tofu.plan())["findings"] if each["severity"] == "error"]
    assert (finding["resource"], finding["line"], finding["destroys"]) == (CLUSTER, 3, "the cluster and its 1 pool")
    google.requests.clear()
    assert "deletion_protection" in tofu.apply(fails=True)
    assert sent(google) == {("general", "deleted")}


@pytest.mark.parametrize("source", ["state", "plan"])
def test_what_terraform_made_is_adopted_and_let_go_with_no_write(tofu, guarded, google, source):
    google.add_network("fjord-retail", "other", "europe-west1", "nodes", "10.0.0.0/22")
    tofu.write(SOURCE + BATCH + AUTOPILOT)
    tofu.plan()
    tofu.apply()
    result = clusterguard("adopt", tofu.plan() if source == "plan" else tofu.folder / "terraform.tfstate")
    assert result.returncode == 0 and "MARKED" not in result.stdout + result.stderr, result.stderr
    google.requests.clear()
    as_terraform_left_it = copy.deepcopy(dict(google.objects))

    stack = guarded(yaml.safe_load(result.stdout)["config"], google)
    secret = "clusterguard:gkeClusters.web.nodePools.batch.nodeConfig.metadata.token"
    assert f"--path '{secret}'" in result.stderr
    stack.run("config", "set", "--secret", "--path", secret, "MARKED-one")
    stack.run("up", "--yes")
    stack.up()  # An import that holds secrets takes a second update, which changes only the state.
    stack.assert_settled()
    assert len([each for each in stack.resources() if each["type"].startswith("gcp:container/")]) == 4

    tofu.write(result.stderr[result.stderr.index("removed {") :])
    assert {each["effect"] for each in report(tofu.plan())["changes"]} == {"release"}
    tofu.apply()
    assert not [each for each in google.requests if each.writes]
    assert dict(google.objects) == as_terraform_left_it

    # The state lacks the taints, so a new pool would too.
    batch = "clusterguard:gkeClusters.web.nodePools.batch"
    stack.run("config", "set", "--path", f"{batch}.maxPodsPerNode", "16")
    assert "gke-live-taints-lost" in stack.run("preview", fails=True)
    stack.run("config", "rm", "--path", f"{batch}.maxPodsPerNode")
    stack.run("config", "rm", "--path", f"{batch}.options")
    stack.up()
    (request,) = [each for each in google.requests if each.writes]
    assert request.path.endswith("/batch") and set(request.body) == {"name", "taints"}
    assert dict(google.objects) == as_terraform_left_it


def test_we_read_every_input_of_a_cluster_and_a_pool_under_the_providers_own_name(tofu):
    def unread(schema, block, path):
        for name, attribute in schema.get("attributes", {}).items():
            if (attribute.get("optional") or attribute.get("required")) and not block.name_of(name):
                yield f"{path}{name}"
        for name, inner in schema.get("block_types", {}).items():
            if within := block.inner(block.name_of(name)):
                assert block.is_single(block.name_of(name)) == (inner.get("max_items") == 1), f"{path}{name}"
                yield from unread(inner["block"], within, f"{path}{name}.")
            else:
                yield f"{path}{name}"

    schemas = tofu.schemas()
    for each in FOREIGN_TYPES:
        if not each.kind.is_part:
            assert list(unread(schemas[each.terraform]["block"], block_of(each), "")) == ["id", "timeouts"]
