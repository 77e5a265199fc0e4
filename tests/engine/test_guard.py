"""`guard()`, in a program that uses none of our components."""

import pytest

from tests.engine.project import POOL, assert_refused_cleanly, pasted
from tests.support import APPROVALS, WAIVERS

BASE = {"gcp:project": "fjord"}
CALL = 'guard(also=["gcp:storage:Bucket"])'
POOL_LINE = 'gcp.container.NodePool("general", name="general", cluster=web.id, node_config={"spot": False})'
BUCKET_LINE = 'gcp.storage.Bucket("backups", name="backups", location="EU")'
PROGRAM = f"""
import pulumi
import pulumi_gcp as gcp
from clusterguard import guard

{CALL}
web = gcp.container.Cluster(
    "web",
    name="web",
    location="europe-west1",
    network="shared",
    initial_node_count=1,
    remove_default_node_pool=True,
    master_authorized_networks_config={{}},
)
{POOL_LINE}
{BUCKET_LINE}
gcp.serviceaccount.Account("unrelated", account_id="unrelated")
"""
WITH_NETWORK = PROGRAM.replace('network="shared"', 'network=gcp.compute.Network("main", name="main").id')


def newly_guarded(deploy, program):
    """A stack that was deployed without the line, and a program that now has it."""
    project = deploy(BASE, program.replace(CALL, ""))
    project.program(program)
    return project


@pytest.fixture
def plain(deploy):
    return newly_guarded(deploy, PROGRAM)


@pytest.mark.long
def test_adding_the_line_changes_nothing_then_stops_a_destroy_and_can_be_undone(deploy):
    plain = newly_guarded(deploy, WITH_NETWORK)
    output = plain.preview(None, "--expect-no-changes")
    assert output.partition("Diagnostics:")[2].count("clusterguard\n") == 1
    plain.up(None, "--expect-no-changes")
    plain.destroy(fails=True)
    plain.destroy("--target", plain.resource(POOL, "general")["urn"], fails=True)
    output = plain.destroy("--run-program", "--continue-on-error", fails=True)
    assert_refused_cleanly(output, "Bucket/backups [resource-removed]")
    assert "[deletion-protected]" in output
    plain.edit(CALL, "")
    plain.up(None, "--expect-no-changes")
    assert [each["urn"] for each in plain.resources() if each.get("resourceHooks")] == []
    assert plain.journal() == []


def test_removals_are_refused_in_the_run_that_adds_the_line_and_go_once_approved(plain):
    plain.edit(POOL_LINE, "")
    plain.edit(BUCKET_LINE, "")
    plain.edit("gcp.serviceaccount.Account(", "# gcp.serviceaccount.Account(")
    targeted = ("--refresh", "--target", plain.resource(POOL, "general")["urn"])
    for flags in (targeted, ("--refresh",), ()):
        output = plain.up(None, *flags, fails=True)
        assert_refused_cleanly(output, "which deletes the pool")
    assert plain.journal() == []
    plain.up(BASE | {APPROVALS: pasted(output)})
    assert sorted(plain.journal()) == ["delete Account", "delete Bucket", "delete NodePool"]


def test_a_replace_approval_is_not_good_for_a_resource_that_was_made_after_it(plain):
    pool = plain.resource(POOL, "general")
    plain.configure(BASE | {APPROVALS: [{"resource": "NodePool/general", "replace": pool["id"], "reason": "Agreed."}]})
    plain.faults(fail=["create NodePool"])
    plain.up(None, "--replace", pool["urn"], fails=True)
    plain.faults()
    plain.up()
    assert plain.journal() == ["delete NodePool", "create NodePool"]
    assert "[provider-replaces]" in plain.up(None, "--replace", pool["urn"], fails=True)
    assert plain.journal() == []


@pytest.mark.long
def test_replacing_is_refused_whatever_causes_it_and_the_printed_approval_lifts_that(plain):
    assert "[provider-replaces]" in plain.up(None, "--replace", plain.resource(POOL, "general")["urn"], fails=True)
    plain.edit('"spot": False})', '"spot": True}, opts=pulumi.ResourceOptions(delete_before_replace=True))')
    output = plain.up(fails=True)
    assert_refused_cleanly(output, "nodeConfig.spot [gke-field-replaces]")
    assert plain.journal() == []
    plain.up(BASE | {APPROVALS: pasted(output)})
    assert plain.journal() == ["delete NodePool", "create NodePool"]

    plain.edit('location="EU"', 'location="US"')
    plain.faults(replace=["location"])
    output = plain.up(BASE, fails=True)
    assert_refused_cleanly(output, "These inputs have changed: location.")
    assert plain.journal() == []
    plain.up(BASE | {APPROVALS: pasted(output)})
    assert plain.journal() == ["delete Bucket", "create Bucket"]


def test_the_rules_apply_to_an_update_and_a_creation_and_take_waivers(plain):
    plain.edit('    name="web",', '    name="web", enable_legacy_abac=True,')
    plain.edit(POOL_LINE, f'{POOL_LINE}\ngcp.container.NodePool("new", name="Not_A_Name", cluster=web.id)')
    assert_refused_cleanly(plain.up(fails=True), "[gke-legacy-abac]")
    assert plain.journal() == []
    waiver = {"rule": "gke-legacy-abac", "resource": "Cluster/web", "reason": "Old.", "until": "2999-01-01"}
    assert "NodePool/new name [" in plain.up(BASE | {WAIVERS: [waiver]}, fails=True)
    assert plain.journal() == ["update Cluster"]


def test_a_late_call_and_a_slip_in_also_are_reported(plain):
    plain.program(PROGRAM.replace(CALL, "").replace("europe-west1", "europe-west4") + "guard()\n")
    assert_refused_cleanly(plain.up(fails=True), "guard() was called after")
    assert plain.journal() == []
    plain.program(PROGRAM.replace("storage:Bucket", "storage/bucket:Buckets"))
    assert "Did you mean gcp:storage/bucket:Bucket?" in plain.preview()


def test_it_works_beside_our_components(project):
    project.program(f"""
from clusterguard import guard
guard()
import pulumi_gcp as gcp
from clusterguard.components import GkeCluster

web = GkeCluster("web", location="europe-west1", network="shared", subnetwork="shared")
{POOL_LINE}
""")
    assert "NodePool/general" in project.up(BASE)
    project.journal()
    project.destroy("--target", project.resource(POOL, "general")["urn"], fails=True)
    project.edit(POOL_LINE, "")
    assert_refused_cleanly(project.up(fails=True), "NodePool/general [resource-removed]")
    assert project.journal() == []
