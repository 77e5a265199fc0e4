"""`guard()`, around a component that makes its cluster in a process of its own."""

import os
import sys

import pytest

from tests.engine.project import POOL, assert_refused_cleanly, pasted
from tests.support import APPROVALS, write

BASE = {"gcp:project": "fjord"}
PLUGIN = f"""#!{sys.executable}
import sys

import pulumi
import pulumi.provider
import pulumi_gcp as gcp


class Platform(pulumi.provider.Provider):
    def construct(self, name, resource_type, inputs, options=None):
        component = pulumi.ComponentResource(resource_type, name, None, options)
        inside = pulumi.ResourceOptions(parent=component)
        cluster = gcp.container.Cluster(
            name,
            inside,
            name="web",
            location="europe-west1",
            enable_legacy_abac=inputs.get("abac"),
            deletion_protection=not inputs["open"],
            master_authorized_networks_config={{}},
        )
        nodes = {{"spot": inputs["spot"], "labels": {{"token": pulumi.Output.secret("MARKED")}}}}
        if not inputs.get("shrunk"):
            gcp.container.NodePool(f"{{name}}-pool", inside, name="pool", cluster=cluster.id, node_config=nodes)
        return pulumi.provider.ConstructResult(component.urn, {{}})


pulumi.provider.main(Platform("1.0.0"), sys.argv[1:])
"""
OWN_CLUSTER = """
import pulumi_gcp as gcp

gcp.container.Cluster("own", location="us-east1", master_authorized_networks_config={}, deletion_protection=False)
"""
CALL = "guard()"
PROGRAM = f"""
import pulumi
from clusterguard import guard

{CALL}

inputs = {{key: bool(pulumi.Config().get_bool(key)) for key in ("spot", "abac", "shrunk", "open")}}
pulumi.ComponentResource("platform:index:Cluster", "web", inputs, remote=True)
"""


@pytest.fixture
def remote(deploy, tmp_path, monkeypatch):
    """A stack that was deployed without the line, and a program that now has it."""
    write(tmp_path / "plugins" / "pulumi-resource-platform", PLUGIN).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "plugins"), prepend=os.pathsep)
    project = deploy(BASE, PROGRAM.replace(CALL, ""))
    project.program(PROGRAM)
    return project


def test_an_edit_that_replaces_a_child_is_refused_in_the_run_that_adds_the_line_until_it_is_approved(remote):
    output = remote.up(BASE | {"spot": True}, "--continue-on-error", fails=True)
    assert_refused_cleanly(output, "nodeConfig.spot [gke-field-replaces]")
    assert "MARKED" not in output
    assert remote.journal() == []
    remote.up(BASE | {"spot": True, APPROVALS: pasted(output)})
    assert remote.journal() == ["delete NodePool", "create NodePool"]


@pytest.mark.long
def test_the_children_get_the_rules_and_the_hooks(remote):
    remote.up(None, "--refresh", "--expect-no-changes")
    assert_refused_cleanly(remote.up(BASE | {"abac": True}, fails=True), "[gke-legacy-abac]")
    assert_refused_cleanly(remote.up(BASE | {"shrunk": True}, fails=True), "NodePool/web-pool [resource-removed]")
    pool = remote.cloud.get(POOL, remote.resource(POOL, "web-pool")["id"])
    remote.cloud.put(POOL, pool["id"], pool | {"nodeConfig": pool["nodeConfig"] | {"spot": True}})
    assert "clusterguard stopped" in remote.up(BASE, "--refresh", fails=True)
    assert "[deletion-protected]" in remote.destroy("--run-program", fails=True)
    assert remote.journal() == []


def test_it_works_beside_a_resource_of_the_program_itself_and_can_be_destroyed(remote):
    remote.edit("\ninputs =", f"\n{OWN_CLUSTER}\ninputs =")
    remote.up(BASE | {"open": True})
    assert sorted(remote.journal()) == ["create Cluster", "update Cluster"]
    remote.destroy("--run-program")
    assert remote.cloud.all(POOL) == []
