"""The rig itself, on plain Pulumi programs: a failure here is not the product's."""

import json
import re
from pathlib import Path

from tools.e2e.fake_google import FAILURE

PROGRAMS = Path(__file__).parent / "programs"
PROJECT = {"gcp:project": "fjord-retail"}
PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGvi+4LuTlTyL9qxJje8PcV/Rb73tjf9P7C7qiZ2pOSO"
FINGERPRINT = "e3:2b:be:f4:4e:fc:76:7e:fa:31:4b:df:02:fa:65:89"


def pool_writes(google):
    return [request.method for request in google.requests if request.writes and "/nodePools" in request.path]


def test_a_standard_cluster_is_deployed_updated_and_destroyed(new_stack, google):
    stack = new_stack(PROGRAMS / "gke", google, config=PROJECT)
    stack.up()
    [pool] = google.all("nodePools")
    assert re.fullmatch(r"pool-[0-9a-f]{7}", pool["name"])
    assert stack.outputs()["endpoint"].endswith(".gke.goog")
    stack.assert_settled()

    stack.configure(
        {
            "cluster": {"resource_labels": {"team": "web"}, "release_channel": {"channel": "STABLE"}},
            "pool": {"autoscaling": {"min_node_count": 1, "max_node_count": 9}},
            "nodeConfig": {"machine_type": "e2-standard-8", "disk_size_gb": 50, "labels": {"tier": "web"}},
        }
    )
    stack.up()
    assert google.all("nodePools") == [pool]
    assert (pool["config"]["machineType"], pool["autoscaling"]["maxNodeCount"]) == ("e2-standard-8", 9)
    google.auto_upgrade("1.35")
    google.autoscale(pool, 3)
    stack.assert_settled()

    stack.destroy()
    assert list(google.objects) == ["projects/fjord-retail/iamPolicy"]
    assert google.objects["projects/fjord-retail/iamPolicy"]["bindings"] == []


def test_an_autopilot_cluster_is_deployed_and_destroyed(new_stack, google):
    stack = new_stack(PROGRAMS / "gke", google, config=PROJECT | {"autopilot": True})
    stack.up()
    assert google.all("clusters")[0]["networkConfig"]["datapathProvider"] == "ADVANCED_DATAPATH"
    stack.assert_settled()
    stack.destroy()
    assert google.objects == {}


def test_a_subnet_in_use_is_not_deleted(new_stack, google):
    stack = new_stack(PROGRAMS / "gke", google, config=PROJECT | {"autopilot": True})
    stack.up()
    [cluster] = [resource["urn"] for resource in stack.resources() if resource["urn"].endswith("::cluster")]
    stack.run("state", "delete", "--yes", cluster)
    assert "is already being used" in stack.destroy(fails=True)


def test_a_create_an_update_and_a_delete_each_fail_once(new_stack, google):
    stack = new_stack(PROGRAMS / "gke_pool", google, config=PROJECT)
    google.fail_once("POST", "/nodePools$")
    assert FAILURE in stack.up(fails=True)
    stack.up()
    stack.configure({"pool": {"node_config": {"machine_type": "e2-standard-8"}}})
    google.fail_once("PUT", "/nodePools/pool-")
    assert FAILURE in stack.up(fails=True)
    stack.up()
    assert [pool["config"]["machineType"] for pool in google.all("nodePools")] == ["e2-medium", "e2-standard-8"]
    google.fail_once("DELETE", "/clusters/web$")
    assert FAILURE in stack.destroy(fails=True)
    stack.destroy()
    assert google.all("clusters") == []


def test_a_pool_is_deleted_first_only_if_its_name_is_explicit(new_stack, google):
    stack = new_stack(PROGRAMS / "gke_pool", google, config=PROJECT)
    stack.up()
    stack.refresh()
    for pool, order in [
        ({"node_config": {"spot": True}}, ["POST", "DELETE"]),
        ({"name": "fixed"}, ["DELETE", "POST"]),
    ]:
        google.requests.clear()
        stack.configure({"pool": pool})
        stack.up()
        assert pool_writes(google) == order


def test_a_cluster_is_imported_read_and_renamed_with_no_write(new_stack, google):
    settings = PROJECT | {"pool": {"name": "general"}}
    maker = new_stack(PROGRAMS / "gke_pool", google, name="maker", config=settings)
    maker.up()
    google.requests.clear()
    stack = new_stack(PROGRAMS / "gke_pool", google, config=settings | {"import": maker.outputs()["ids"]})
    stack.up()
    assert stack.outputs()["version"] == google.all("clusters")[0]["currentMasterVersion"]
    stack.configure({"poolName": "renamed"})
    assert stack.changes() == []
    assert google.writes() == []


def test_a_killed_run_leaves_a_pending_create(new_stack, google):
    stack = new_stack(PROGRAMS / "gke_pool", google, config=PROJECT)
    process = stack.start("up", "--yes", "--skip-preview")
    google.on_request = lambda request: request.writes and request.path.endswith("/nodePools") and process.kill()
    process.communicate()
    [pending] = json.loads(stack.run("stack", "export"))["deployment"]["pending_operations"]
    assert pending["type"] == "creating"
    assert pending["resource"]["inputs"]["name"] in [pool["name"] for pool in google.all("nodePools")]


def test_an_input_that_the_provider_lacks_is_said_to_be_unverified(new_stack, google):
    stack = new_stack(PROGRAMS / "gke_pool", google, config=PROJECT | {"pool": {"ignore_node_count_changes": True}})
    assert "lacks ignoreNodeCountChanges" in stack.run("preview")


def test_a_keypair_is_created_imported_and_destroyed(new_stack, openstack):
    stack = new_stack(PROGRAMS / "keypair", openstack, config={"publicKey": PUBLIC_KEY})
    stack.up()
    assert stack.outputs()["fingerprint"] == openstack.keypairs()["ops"]["fingerprint"] == FINGERPRINT
    assert PUBLIC_KEY not in json.dumps(stack.resources())
    stack.assert_settled()
    stack.destroy()
    assert openstack.keypairs() == {}

    openstack.add_keypair("ops", PUBLIC_KEY)
    assert "1 imported" in stack.up()
    with openstack.cloud.nova_stopped():
        assert "connection refused" in stack.up(fails=True)
    openstack.delete_keypair("ops")
    assert openstack.keypairs() == {}


def test_a_custom_resource_is_applied_updated_and_destroyed(new_stack, kube_api):
    stack = new_stack(PROGRAMS / "custom_resource", kube_api)
    for purpose in ("evaluation", "production"):
        stack.configure({"purpose": purpose})
        stack.up()
        assert [shoot["spec"] for shoot in kube_api.all("shoots")] == [{"purpose": purpose}]
    stack.assert_settled()
    stack.destroy()
    assert kube_api.all("shoots") == []
