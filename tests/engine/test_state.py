"""The guard reads the state of the very stack that the engine is running on, and knows the engine's command."""

import json
import os
import shutil

import pytest

from tests.engine.project import OUR_PROGRAM, assert_refused_cleanly, pools
from tests.support import BATCH, ROOT, WEB, write

UP = ("up", "--yes", "--skip-preview", "--stack", "test")
IMMUTABILITY = ("--policy-pack", ROOT / "policies" / "immutability")
PLAIN = """
import os
import pulumi_gcp as gcp

gcp.container.Cluster("web", name="web", project="p", location=os.environ["PLACE"], deletion_protection=False)
"""


@pytest.fixture
def bare(project):
    """A protected cluster that was deployed by Pulumi itself."""
    project.configure(pools())
    project.bare("stack", "init", "test")
    project.bare(*UP)
    project.journal()
    return project


def reconfigure(project, settings):
    salt = next(line for line in project.stack_file.read_text().splitlines() if line.startswith("encryptionsalt"))
    project.configure(f"{salt}\nconfig: {json.dumps(settings)}\n")


def script(path, text):
    write(path, f"#!/bin/sh\n{text}\n").chmod(0o755)
    return path


def test_neither_another_pulumi_on_the_path_nor_another_name_for_the_engine_disarms_the_guard(bare, tmp_path):
    real = shutil.which("pulumi")
    decoy = script(tmp_path / "decoy" / "pulumi", """echo '{"version": 3, "deployment": null}'""")
    reconfigure(bare, pools({BATCH: None}))
    path = os.pathsep.join([str(decoy.parent), str(bare.folder / ".sandbox" / "bin"), os.environ["PATH"]])
    assert_refused_cleanly(bare.bare(*UP, executable=real, PATH=path, fails=True), "[resource-removed]")

    renamed = shutil.copy(real, tmp_path / ".pulumi-wrapped")
    reconfigure(bare, pools({f"{WEB}/deletionProtection": False}))
    output = bare.bare("destroy", *UP[1:], "--run-program", executable=renamed, fails=True)
    assert_refused_cleanly(output, "[deletion-protected]")
    assert bare.journal() == []


def test_a_state_that_cannot_be_exported_or_that_lacks_what_the_engine_has_is_a_refusal(bare):
    reconfigure(bare, pools({f"{WEB}/resourceLabels": {"a": "b"}, BATCH: None}))
    empty = '{"version": 3, "deployment": None}'
    bare.program(f"from clusterguard.components import use_state\nuse_state({empty})\n{OUR_PROGRAM}")
    assert "which it lacks" in bare.bare(*UP, fails=True)

    checkpoint = bare.folder / ".sandbox" / "state" / ".pulumi" / "stacks" / "shop" / "test.json"
    bare.program(f"open({str(checkpoint)!r}, 'w').write('cut off')\n{OUR_PROGRAM}")
    output = bare.bare("preview", "--stack", "test", fails=True)
    assert_refused_cleanly(output, "[state-unreadable]")
    assert "`pulumi stack export` failed" in output
    assert bare.journal() == []


def test_a_pack_reads_its_own_stack_whatever_the_shell_names_and_from_a_relative_backend(project):
    project.program(PLAIN)
    relative = {"PULUMI_BACKEND_URL": "file://.sandbox/state"}
    for stack in ("other", "test"):
        project.bare("stack", "init", stack)
    project.bare(*UP, *IMMUTABILITY, PLACE="europe-west1", **relative)
    project.journal()
    output = project.bare(*UP, *IMMUTABILITY, PLACE="europe-west4", PULUMI_STACK="other", fails=True, **relative)
    assert "gke-field-replaces" in output
    assert project.journal() == []


def test_a_component_that_waits_for_another_resource_is_no_interrupted_update(project):
    project.program("""
import pulumi_gcp as gcp
from clusterguard.components import GkeCluster

network = gcp.compute.Network("main", name="main")
gcp.compute.Subnetwork("other", network=network.id, region="us-east1", ip_cidr_range="10.9.0.0/20")
GkeCluster("first", location="europe-west1")
network.id.apply(lambda _: GkeCluster("second", location="europe-west4"))
""")
    assert "update-" not in project.up({"gcp:project": "fjord"})
    assert project.journal().count("create Cluster") == 2
    project.up(None, "--expect-no-changes")
