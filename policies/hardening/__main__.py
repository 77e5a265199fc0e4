"""Warns of settings that weaken a cluster, and refuses the worst."""

from clusterguard.packs import serve

serve("clusterguard-hardening", "hardening")
