"""Refuses what the platform would refuse."""

from clusterguard.packs import serve

serve("clusterguard-validation", "validation")
