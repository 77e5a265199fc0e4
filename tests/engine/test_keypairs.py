import pytest

from clusterguard.platforms.keypair.expand import KEYPAIR
from tests.support import APPROVALS, KEY, OTHER_KEY, approval

FINGERPRINT = "e3:2b:be:f4:4e:fc:76:7e:fa:31:4b:df:02:fa:65:89"


def keypair(key, **more):
    return {"clusterguard:keypairs": {"ops": {"publicKey": key, **more}}}


@pytest.mark.long
def test_a_keypairs_whole_life(project):
    project.up(keypair(f"{OTHER_KEY} first", user="ubuntu"))
    assert project.journal() == ["create Keypair"]
    outputs = project.resource("pulumi:pulumi:Stack", "shop-test")["outputs"]["keypairs"]["ops"]
    assert (outputs["fingerprint"], outputs["user"], outputs["id"]) == (FINGERPRINT, "ubuntu", "ops")

    project.up({})
    refusal = project.up(keypair(KEY), fails=True)
    assert "[keypair-name-taken]" in refusal
    assert FINGERPRINT in refusal
    assert "imported" in project.up(keypair(f"{OTHER_KEY} second", forceDelete=True))
    assert project.journal() == []

    project.up(
        keypair(KEY, forceDelete=True)
        | {APPROVALS: [approval("keypairs.ops.publicKey", from_=f"{OTHER_KEY} first", to=KEY)]}
    )
    assert project.journal() == ["delete Keypair", "create Keypair"]
    project.up({APPROVALS: [approval("keypairs.ops", remove=True)]})
    assert project.journal() == ["delete Keypair"]


def test_a_failed_lookup_is_never_taken_for_absence(project):
    project.faults(fail=["read Keypair"])
    output = project.up(keypair(KEY), fails=True)
    assert "cannot be looked up" in output
    assert "Traceback" not in output
    assert project.journal() == []


def test_a_key_that_vanished_from_the_cloud_is_noticed_and_imported_again(project):
    project.up(keypair(KEY))
    project.cloud.delete(KEYPAIR.type, "ops")
    assert "[keypair-missing]" in project.up(None, "--refresh")
    assert project.journal() == ["create Keypair"] * 2
