import json
import re

import pytest

from tests.engine.project import CLUSTER, POOL
from tests.support import WAIVERS, WEB, config, documents

KEYPAIR = "openstack:compute/keypair:Keypair"
PROGRAM = """\
import pulumi
from clusterguard.program import run

run()
pulumi.StackReference("organization/shop/other")
"""


@pytest.mark.long
def test_drift_is_rehearsed_in_the_sandbox_and_writes_nothing(project):
    def drift(*flags, fails=False):
        def files():
            skipped = {"logs", "Pulumi.test.yaml"}  # The sandbox keeps its copy of that file up to date.
            found = (path for path in project.folder.rglob("*") if path.is_file() and not skipped & set(path.parts))
            return {path: path.read_bytes() for path in found}

        before = files()
        report = project.pulumi("drift", *flags, fails=fails)
        assert files() == before
        return report

    waiver = {"rule": "gke-legacy-abac", "path": "gkeClusters.web", "reason": "Known.", "until": "2999-01-01"}
    cluster, *groups = documents("kops")
    kops = {"spec": cluster["spec"], "instanceGroups": {each["metadata"]["name"]: each["spec"] for each in groups}}
    project.program(PROGRAM)
    deployed = config({"clusterguard:kopsClusters": {cluster["metadata"]["name"]: kops}})
    project.configure(deployed)
    project.clusterguard("sandbox", "--", "stack", "init", "other")
    project.up()
    report = drift()
    assert re.search(r"^No drift in \d+ resources", report, re.MULTILINE)
    assert "no provider deploys this" in report

    (live,) = project.cloud.all(CLUSTER)
    opened = {"masterAuthorizedNetworksConfig": {"cidrBlocks": [{"cidrBlock": "0.0.0.0/0"}]}, "enableLegacyAbac": True}
    project.cloud.put(CLUSTER, live["id"], live | opened)
    project.cloud.delete(POOL, project.resource(POOL, "web-batch")["id"])
    project.cloud.delete(KEYPAIR, project.cloud.all(KEYPAIR)[0]["id"])
    project.configure(config({WAIVERS: [waiver], f"{WEB}/description": "An edit that is not deployed is no drift."}))
    report = json.loads(drift("--format", "json", fails=True))
    assert [(each["effect"], each["resource"].split(".")[-1]) for each in report["changes"]] == [
        ("delete", "batch"),
        ("delete", "ops"),
        ("update", "web"),
        ("update", "web"),
    ]
    (open_,) = [each for each in report["findings"] if each["rule"] == "gke-control-plane-open"]
    assert (open_["file"], open_["stack"]) == ("Pulumi.test.yaml", "test")
    assert [each["rule"] for each in report["lifted"]] == ["gke-legacy-abac"]

    # The remedy, followed literally.
    project.cloud.put(CLUSTER, live["id"], live)
    project.pulumi("refresh", "--yes", "--skip-preview")
    project.journal()
    project.up(deployed)
    assert sorted(project.journal()) == ["create Keypair", "create NodePool"]
    drift()

    next(project.cloud.folder.glob("Cluster-*.json")).write_text("The provider cannot read this.")
    assert drift(fails=True).startswith("clusterguard: The cloud could not be read")
