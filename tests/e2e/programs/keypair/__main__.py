"""A keypair written with the SDK alone, which is imported if Nova already has it."""

import pulumi
from pulumi_openstack import compute

try:
    existing = compute.get_keypair(name="ops").name
except Exception as error:
    if "itemNotFound" not in str(error):
        raise
    existing = None

keypair = compute.Keypair(
    "ops",
    name="ops",
    public_key=pulumi.Config().require_secret("publicKey"),
    opts=pulumi.ResourceOptions(import_=existing),
)
pulumi.export("fingerprint", keypair.fingerprint)
