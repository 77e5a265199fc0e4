"""OpenStack keypairs."""

from clusterguard.core.platform import Platform
from clusterguard.platforms.keypair import rules as rules
from clusterguard.platforms.keypair.expand import ENTRY, KEYPAIR, expand

KEYPAIRS = Platform(key="keypairs", component="Keypair", kinds=(KEYPAIR,), shape=ENTRY, expand=expand)
