"""Every platform that clusterguard guards. A new one is registered here."""

from clusterguard.platforms.gardener import GARDENER
from clusterguard.platforms.gke import GKE
from clusterguard.platforms.keypair import KEYPAIRS
from clusterguard.platforms.kops import KOPS
from clusterguard.platforms.tinkerbell import TINKERBELL

PLATFORMS = (KEYPAIRS, GKE, GARDENER, TINKERBELL, KOPS)

KINDS = {token: kind for platform in PLATFORMS for kind in platform.kinds for token in (kind.type, *kind.also)}
