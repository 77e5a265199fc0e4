"""A user's own program, with types that the sandbox has no model of."""

import pytest

FIREWALL, BUCKET = "gcp:compute/firewall:Firewall", "gcp:storage/bucket:Bucket"
PROGRAM = """\
import pulumi, pulumi_gcp as gcp, pulumi_kubernetes as k8s, pulumi_openstack as openstack

config = pulumi.Config()
gcp.compute.Firewall("webhooks", network="default", priority=config.require_int("priority"))
gcp.storage.Bucket("logs", name="logs", location=config.require("location"))
for instance in ("first", "second"):
    gcp.sql.Database(instance, name="shop", instance=instance)
ring = gcp.kms.KeyRing("ring", name="ring", location="europe-west1")
pulumi.export("key", gcp.kms.CryptoKey("key", name="key", key_ring=ring.id).id)
openstack.networking.SecGroup("nodes")
k8s.helm.v3.Release("ingress", chart="ingress")
"""
MADE = ["Bucket", "CryptoKey", "Database", "Database", "Firewall", "KeyRing", "ReleaseObject", "SecGroup"]


@pytest.mark.long
def test_any_type_is_created_updated_replaced_read_and_deleted(project):
    project.program(PROGRAM)
    project.up({"gcp:project": "fjord", "priority": 1, "location": "EU"})
    assert sorted(project.journal()) == [f"create {noun}" for noun in MADE]
    assert project.outputs()["key"] == "projects/fjord/locations/europe-west1/keyRings/ring/cryptoKeys/key"

    project.up({"gcp:project": "fjord", "priority": 2, "location": "US"})
    assert sorted(project.journal()) == ["create Bucket", "delete Bucket", "update Firewall"]

    (firewall,) = project.cloud.all(FIREWALL)
    project.cloud.put(FIREWALL, firewall["id"], firewall | {"priority": 3})
    project.cloud.delete(BUCKET, project.resource(BUCKET, "logs")["id"])
    project.up(None, "--refresh")
    assert sorted(project.journal()) == ["create Bucket", "update Firewall"]

    project.destroy()
    assert sorted(project.journal()) == [f"delete {noun}" for noun in MADE]
    assert not list(project.cloud.folder.glob("*.json"))
