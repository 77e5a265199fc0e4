"""Gardener Shoots, with the rules of its OpenStack extension."""

from clusterguard.core.platform import Platform
from clusterguard.core.shapes import REQUIRED
from clusterguard.platforms.gardener import rules as rules
from clusterguard.platforms.gardener.kinds import CONTEXT_KINDS, SHOOT
from clusterguard.platforms.objects import from_entry

GARDENER = Platform(
    key="shoots",
    component="Shoot",
    kinds=(SHOOT, *CONTEXT_KINDS),
    shape={
        "context": str,
        "namespace": str,
        "spec": SHOOT.shape["spec"],
        "deletionProtection": bool,
        REQUIRED: ["context", "namespace", "spec"],
    },
    expand=lambda entry: [from_entry(SHOOT, entry, namespace=entry.value["namespace"])],
)
