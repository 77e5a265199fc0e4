"""The components in someone else's program."""

import json
import subprocess
import sys

import pytest

from clusterguard.sandbox.workspace import environment
from tests.engine.project import CLUSTER, POOL
from tests.support import APPROVALS, KEY, approval, write

PROGRAM = f"""
import pulumi
import pulumi_gcp as gcp
from clusterguard.components import GkeCluster, Keypair, NodePool

config = pulumi.Config()
seed = gcp.serviceaccount.Account(config.get("seed") or "a", account_id=config.get("account") or "first-id")
web = GkeCluster(
    "web",
    pulumi.ResourceOptions(providers=[gcp.Provider("explicit", project="elsewhere")]),
    location="europe-west1",
    network="shared",
    subnetwork="shared",
    description=seed.email.apply(lambda email: "new" if email.startswith("other") else "old"),
    resource_labels={{"snake_key": "kept"}},
    release_channel=gcp.container.ClusterReleaseChannelArgs(channel=config.get("channel") or "STABLE"),
    node_pools={{"general": {{"node_count": 1, "node_config": {{"machine_type": "e2-small"}}}}}},
)
if not config.get_bool("shrunk"):
    NodePool("extra", cluster=web.id, node_count=1)
Keypair("ops", public_key=pulumi.Output.secret("{KEY}"))
pulumi.export("kubeconfig", web.kubeconfig)
"""
BASE = {"gcp:project": "fjord"}


@pytest.mark.long
def test_typed_arguments_get_the_same_defaults_and_rules_and_unknown_values_are_judged_once_known(project):
    project.program(PROGRAM)
    project.up(BASE)
    cluster = project.resource(CLUSTER, "web")["inputs"]
    assert (cluster["datapathProvider"], cluster["resourceLabels"]) == ("ADVANCED_DATAPATH", {"snake_key": "kept"})
    assert project.resource(POOL, "extra")["inputs"]["nodeConfig"]["serviceAccount"].startswith("web-nodes@")
    assert cluster["project"] == "elsewhere"
    assert KEY not in json.dumps(project.resources())
    assert "gke-channel-invalid" in project.preview(BASE | {"channel": "stable"}, fails=True)

    assert "gkeClusters.web.description [not-checked]" in project.preview(BASE | {"seed": "b", "account": "other-id"})
    project.journal()
    assert "gkeClusters.web.description [gke-field-replaces]" in project.up(fails=True)
    project.up(BASE | {"seed": "c", "account": "third-id"})
    assert {line.split()[1] for line in project.journal()} == {"Account"}

    shrunk = BASE | {"seed": "c", "account": "third-id", "shrunk": True}
    assert "nodePools.extra [resource-removed]" in project.up(shrunk, fails=True)
    project.up(shrunk | {APPROVALS: [approval("nodePools.extra", remove=True)]})
    assert project.journal() == ["delete NodePool"]


INLINE = """
import json, os
from pulumi import automation
from clusterguard.components import GkeCluster, use_state

def attempt(location, state):
    def program():
        if state:
            use_state(state)
        GkeCluster("web", project="fjord", location=location, network="shared", subnetwork="shared")
    try:
        stack.up(program=program)
        print("admitted")
    except automation.CommandError as error:
        print(next(rule for rule in ("state-unreadable", "gke-field-replaces") if rule in str(error)))

stack = automation.create_stack("test", "inline", lambda: None)
attempt("europe-west1", None)
attempt("europe-west1", stack.export_stack())
attempt("europe-west4", stack.export_stack())
"""


def test_an_inline_program_must_hand_the_state_in(tmp_path):
    variables = environment(tmp_path / "sandbox")
    result = subprocess.run(
        [sys.executable, write(tmp_path / "inline.py", INLINE)], env=variables, capture_output=True, text=True
    )
    assert result.stdout.split() == ["state-unreadable", "admitted", "gke-field-replaces"], result.stderr


def test_secure_values_stay_encrypted_and_frozen(project):
    """With real encryption, which `clusterguard sandbox` does without."""
    variables = environment(project.folder / ".sandbox") | {"PULUMI_CONFIG_PASSPHRASE": "right"}

    def pulumi(*arguments):
        result = subprocess.run(
            ["pulumi", *arguments], cwd=project.folder, env=variables, capture_output=True, text=True
        )
        assert "MARKED" not in result.stdout + result.stderr
        return result

    web = {"location": "europe-west1", "network": "shared", "subnetwork": "shared"}
    project.configure(BASE | {"clusterguard:gkeClusters": {"web": web}})
    pulumi("stack", "init", "test")
    secret = ("config", "set", "--secret", "--path", "clusterguard:gkeClusters.web.description")
    pulumi(*secret, 'MARKED "one"')
    assert pulumi("up", "--yes", "--skip-preview").returncode == 0
    assert "MARKED" not in json.dumps(project.resources())
    assert project.resource(CLUSTER, "web")["inputs"]["location"] == "europe-west1"
    assert pulumi("preview", "--expect-no-changes").returncode == 0
    pulumi(*secret, "MARKED two")
    assert 'This changes from "[secret]" to "[secret]"' in pulumi("preview").stdout
    terms = {"path": "gkeClusters.web.description", "reason": "Rotated.", "from": 'MARKED "one"', "to": "MARKED two"}
    pulumi(
        "config",
        "set-all",
        "--path",
        *(f"--secret=clusterguard:approvals[0].{key}={value}" for key, value in terms.items()),
    )
    assert "[deletion-protected]" in pulumi("preview").stdout
