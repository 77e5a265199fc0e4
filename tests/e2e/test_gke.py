"""Our GKE clusters on the real Google provider, against the fake of Google's APIs."""

import base64
import json
import subprocess

import pytest
import yaml

from tests.e2e.test_rig import PROGRAMS, PROJECT
from tests.support import APPROVALS, BATCH, GENERAL, WEB, approval, config, doc_program, write

ACCOUNT = {f"{WEB}/nodeServiceAccount": "nodes@fjord-retail.iam.gserviceaccount.com"}


def gke(*edits):
    """With an existing account, since the provider sleeps for 10 s after it makes one."""
    return config({"clusterguard:keypairs": None}, ACCOUNT, *edits)


def test_a_cluster_on_a_shared_vpc_settles_and_nothing_is_made_in_the_host_project(guarded, google):
    google.add_network("host", "shared", "europe-west1", "nodes", "10.0.0.0/22", pods="10.4.0.0/14")
    shared = {
        f"{WEB}/network": "projects/host/global/networks/shared",
        f"{WEB}/subnetwork": "projects/host/regions/europe-west1/subnetworks/nodes",
        f"{WEB}/ipAllocationPolicy": {"clusterSecondaryRangeName": "pods"},
        f"{WEB}/nodeCidr": None,
    }
    stack = guarded(gke(shared), google)
    stack.up()
    stack.assert_settled()
    assert [line for line in google.writes() if "projects/host" in line] == []


def test_what_gke_does_by_itself_is_no_change_and_drift_that_would_replace_is_stopped(guarded, google):
    stack = guarded(gke(), google)
    stack.up()
    google.auto_upgrade("1.35")
    batch, general = sorted(google.all("nodePools"), key=lambda pool: pool["name"])
    google.autoscale(general, 4)
    general["initialNodeCount"] = 4
    for pool in (batch, general):
        pool["config"]["resourceLabels"] = {"goog-gke-node-pool-provisioning-model": "on-demand"}
    stack.assert_settled()
    assert "warning" not in stack.run("preview")

    stack.replace_config(gke({f"{WEB}/minMasterVersion": "1.37"}))
    assert "above the running 1.35" in stack.up(fails=True)
    stack.replace_config(gke())
    batch["config"]["spot"] = False
    writes = google.writes()
    assert "[provider-replaces]" in stack.up("--refresh", fails=True)
    assert google.writes() == writes


def test_an_approved_move_rebuilds_everything_and_destroy_waits_for_protection_to_be_lifted(guarded, google):
    stack = guarded(gke(), google)
    stack.up()
    writes = google.writes()
    stack.destroy(fails=True)
    assert google.writes() == writes
    lifted = {f"{WEB}/deletionProtection": False}
    stack.replace_config(gke(lifted))
    stack.up()
    moved = {
        f"{WEB}/location": "us-east1",
        APPROVALS: [approval("gkeClusters.web.location", from_="europe-west1", to="us-east1")],
    }
    stack.replace_config(gke(lifted, moved))
    stack.run("up", "--yes")
    assert [pool["locations"][0][:8] for pool in google.all("nodePools")] == ["us-east1"] * 2
    stack.assert_settled()
    stack.destroy()
    assert list(google.objects) == []


@pytest.mark.parametrize("autopilot", [False, True], ids=["standard", "autopilot"])
def test_a_plain_programs_cluster_is_adopted_then_renamed_with_nothing_replaced_or_updated(
    guarded, new_stack, google, autopilot
):
    plain = new_stack(PROGRAMS / "gke", google, name="plain", config=PROJECT | {"autopilot": autopilot})
    plain.up()
    plain.refresh()
    state = write(plain.folder / "state.json", plain.run("stack", "export"))
    adopting = yaml.safe_load(subprocess.run(["clusterguard", "adopt", state], capture_output=True, check=True).stdout)[
        "config"
    ]
    ((key, entry),) = adopting["clusterguard:gkeClusters"].items()
    writes = google.writes()

    stack = guarded(adopting | {"clusterguard:gkeClusters": {key: entry | {"description": "New."}}}, google)
    assert "description [gke-field-replaces]" in stack.up(fails=True)
    stack.replace_config(
        adopting | {"clusterguard:gkeClusters": {"missing": entry | {"name": "missing", "nodePools": {}}}}
    )
    assert "[gke-adoption]" in stack.up(fails=True)
    stack.replace_config(adopting)
    stack.run("up", "--yes")
    stack.assert_settled()

    pools = {f"new-{name}"[:20]: pool | {"renamedFrom": name} for name, pool in entry.get("nodePools", {}).items()}
    assert len(pools) == (not autopilot)
    stack.replace_config(
        adopting | {"clusterguard:gkeClusters": {"shop": entry | {"renamedFrom": key, "nodePools": pools}}}
    )
    stack.up()
    stack.assert_settled()
    assert google.writes() == writes


AUTH_PLUGIN = """#!/bin/sh
echo '{{"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential", "status": {{"token": "{}"}}}}'
"""


def test_kubectl_and_another_stack_reach_a_real_api_server_with_the_exported_kubeconfig(
    guarded, new_stack, google, kube_api, tmp_path
):
    by_ip = {
        f"{WEB}/controlPlaneEndpointsConfig/dnsEndpointConfig/allowExternalTraffic": False,
        GENERAL: None,
        BATCH: None,
    }
    stack = guarded(gke(by_ip), google, name="prod")
    stack.up()
    (cluster,) = google.all("clusters")
    cluster["endpoint"] = kube_api.url.removeprefix("https://")
    cluster["masterAuth"]["clusterCaCertificate"] = base64.b64encode(kube_api.certificate.read_bytes()).decode()
    stack.up("--refresh")

    write(tmp_path / "bin" / "gke-gcloud-auth-plugin", AUTH_PLUGIN.format(kube_api.token)).chmod(0o755)
    path = f"{tmp_path / 'bin'}:{stack.environment['PATH']}"
    kubeconfig = write(tmp_path / "kubeconfig", stack.outputs()["gkeClusters"]["web"]["kubeconfig"])
    kubectl = ["kubectl", "--kubeconfig", kubeconfig, "get", "namespace", "default"]
    assert b"Active" in subprocess.run(kubectl, env=stack.environment | {"PATH": path}, capture_output=True).stdout

    write(tmp_path / "apps" / "Pulumi.yaml", "name: apps\nruntime: python\n")
    write(tmp_path / "apps" / "__main__.py", doc_program("cluster_identifier"))
    apps = new_stack(tmp_path / "apps", name="prod")
    apps.environment["PATH"] = path
    apps.up()
    assert "shop" in kube_api.kubectl("get", "namespaces")
    assert cluster["masterAuth"]["clusterCaCertificate"][:60] not in json.dumps(apps.resources())


def test_a_secure_value_reaches_the_cloud_and_no_output_or_unencrypted_state(guarded, google):
    stack = guarded(gke(), google)
    paths = ("description", "nodePools.general.nodeConfig.metadata.token")
    for path in paths:
        stack.run("config", "set", "--secret", "--path", f"clusterguard:gkeClusters.web.{path}", "MARKED-one")
    seen = stack.run("up", "--yes", "--diff") + stack.refresh() + stack.run("preview", "--json", "--expect-no-changes")
    assert google.all("clusters")[0]["description"] == "MARKED-one"
    for path in paths:
        stack.run("config", "set", "--secret", "--path", f"clusterguard:gkeClusters.web.{path}", "MARKED-two")
    refusal = stack.up(fails=True)
    assert refusal.count("[gke-field-replaces]") == 2
    assert "MARKED" not in seen + refusal + json.dumps(stack.resources())
