"""Moving or adopting a resource changes nothing in the cloud, and taking one out is judged before any delete."""

import json

import pytest

from tests.engine.project import OUR_PROGRAM, POOL, assert_refused_cleanly, pasted
from tests.support import APPROVALS, write

BASE = {"gcp:project": "fjord"}
COMPONENTS = """
import pulumi
import pulumi_gcp as gcp
from clusterguard.components import GkeCluster, NodePool

env = pulumi.ComponentResource("my:index:Env", "env")
options = pulumi.ResourceOptions(parent=None, depends_on=[gcp.serviceaccount.Account("first", account_id="first-id")])
web = GkeCluster("web", options, location="europe-west1", deletion_protection=False, node_pools={"a": {}})
NodePool("b", pulumi.ResourceOptions(depends_on=[web]), cluster="projects/fjord/locations/europe-west1/clusters/web")
"""
PLAIN = """
import pulumi
import pulumi_gcp as gcp

web = gcp.container.Cluster("web", name="web", location="us-east1", initial_node_count=1, remove_default_node_pool=True)
metadata = {"disable-legacy-endpoints": "true", "token": pulumi.Output.secret("MARKED")}
gcp.container.NodePool("a", name="a", cluster=web.id, node_count=3, node_config={"metadata": metadata})
"""
TOKEN = "clusterguard:gkeClusters.web.nodePools.a.nodeConfig.metadata.token"


@pytest.fixture
def components(deploy):
    return deploy(BASE, COMPONENTS)


@pytest.mark.long
def test_a_component_moves_to_another_parent_and_back_even_past_a_failure(components):
    components.edit("parent=None", "parent=env")
    components.edit('"first", account_id="first-id"', '"second", account_id="second-id"')
    components.faults(fail=["create Account"])
    components.up(None, "--continue-on-error", fails=True)
    assert components.journal() == []
    components.faults()
    components.up(None, "--continue-on-error")
    assert components.journal() == ["create Account", "delete Account"]
    components.edit("parent=env", "parent=None")
    components.up()
    assert components.journal() == []


def test_taking_out_a_pool_that_names_its_cluster_as_text_or_the_last_component_needs_an_approval(components):
    components.edit("\nNodePool(", "\n# NodePool(")
    assert_refused_cleanly(components.up(fails=True), "nodePools.b [resource-removed]")
    components.program("import clusterguard.components\n")
    output = components.up(None, "--continue-on-error", fails=True)
    assert_refused_cleanly(output, "deletes the cluster and its 2 pools")
    assert components.journal() == []
    components.up(BASE | {APPROVALS: pasted(output)})
    assert components.cloud.all(POOL) == []


@pytest.mark.parametrize("stack", ["plain", "adopting"])
def test_adopting_in_any_stack_writes_nothing_and_shows_and_stores_no_secret(project, stack):
    project.program(PLAIN)
    project.bare("stack", "init", "plain")
    project.bare("config", "set", "gcp:project", "fjord")
    project.bare("up", "--yes", "--skip-preview")
    config = project.clusterguard("adopt", write(project.folder / "plain.json", project.bare("stack", "export")))
    project.journal()

    project.program(OUR_PROGRAM)
    if stack != "plain":
        project.bare("stack", "init", stack)
    stack_file = project.folder / f"Pulumi.{stack}.yaml"
    write(stack_file, stack_file.read_text().partition("config:")[0] + config)
    shown = project.bare("preview", fails=True)
    assert "[gke-field-replaces]" in shown
    project.bare("config", "set", "--secret", "--path", TOKEN, "MARKED")
    shown += project.bare("up", "--yes", "--skip-preview", "--diff")
    state = project.bare("stack", "export")
    assert "MARKED" not in config + shown + state
    assert project.journal() == []
    pools = [each["urn"] for each in json.loads(state)["deployment"]["resources"] if each["type"] == POOL]
    assert ["clusterguard:index:NodePool" in urn for urn in pools] == [True]


def test_a_plain_cluster_that_is_declared_above_our_import_is_no_removal(project):
    project.program(f"{PLAIN}\nimport clusterguard.components\npulumi.ComponentResource('my:index:Env', 'env')")
    project.up(BASE)
    project.up(None, "--expect-no-changes")
    project.up(None, "--expect-no-changes", "--refresh")
