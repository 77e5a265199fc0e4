"""Validation, immutability and hardening, in one process."""

from clusterguard.packs import serve

serve("clusterguard", "validation", "immutability", "hardening")
