"""Keypairs on real Keystone and Nova."""

from tests.engine.test_keypairs import FINGERPRINT, keypair
from tests.support import APPROVALS, KEY, OTHER_KEY, approval


def test_a_keypairs_whole_life(guarded, openstack):
    stack = guarded(keypair(f"{OTHER_KEY} first"), openstack)

    def up(config, fails=False):
        stack.replace_config(config)
        return stack.run("up", "--yes", fails=fails)

    stack.up()
    assert (
        openstack.keypairs()["ops"]["fingerprint"] == stack.outputs()["keypairs"]["ops"]["fingerprint"] == FINGERPRINT
    )
    up({})
    assert "1 imported" in up(keypair(f"{OTHER_KEY} another comment"))
    stack.assert_settled()
    assert "[keypair-field-replaces]" in up(keypair(KEY), fails=True)
    up({})
    assert FINGERPRINT in up(keypair(KEY), fails=True)
    assert "1 imported" in up(keypair(OTHER_KEY, forceDelete=True))
    assert openstack.keypairs()["ops"]["public_key"] == f"{OTHER_KEY} first"
    up({APPROVALS: [approval("keypairs.ops", remove=True)]})
    assert openstack.keypairs() == {}


def test_a_wrong_password_and_a_stopped_server_are_reported_as_such(guarded, openstack):
    stack = guarded(keypair(KEY), openstack)
    with openstack.cloud.nova_stopped():
        stopped = stack.up(fails=True)
    stack.environment["OS_PASSWORD"] = "MARKED-wrong"
    refused = stack.up(fails=True)
    assert "OpenStack cannot be reached" in stopped
    assert "OpenStack refused the credentials" in refused
    assert "MARKED" not in refused
    assert openstack.keypairs() == {}
