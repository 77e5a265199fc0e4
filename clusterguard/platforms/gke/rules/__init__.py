"""GKE's rules. Importing this registers them."""

from clusterguard.platforms.gke.rules import (
    capacity,
    features,
    hardening,
    identity,
    immutability,
    leftovers,
    lifecycle,
    maintenance,
    nodes,
    ranges,
    versions,
)

__all__ = [
    "capacity",
    "features",
    "hardening",
    "identity",
    "immutability",
    "leftovers",
    "lifecycle",
    "maintenance",
    "nodes",
    "ranges",
    "versions",
]
