"""OpenStack keypairs."""

from clusterguard.core.platform import Platform
from clusterguard.core.rules import checks_in
from clusterguard.platforms.keypair import rules
from clusterguard.platforms.keypair.expand import KEYPAIR, expand
from clusterguard.platforms.keypair.look_up import look_up
from clusterguard.platforms.shapes import own_keys

KEYPAIRS = Platform(
    key="keypairs",
    component="clusterguard:index:Keypair",
    kinds=(KEYPAIR,),
    checks=lambda: checks_in(rules),
    shape=own_keys("keypairs"),
    expand=expand,
    file_fields=("publicKeyPath",),
    look_up=look_up,
)
