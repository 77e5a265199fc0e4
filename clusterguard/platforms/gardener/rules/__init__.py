"""Gardener's rules. Importing this registers them."""

from clusterguard.platforms.gardener.rules import (
    control_plane,
    credentials,
    hardening,
    infrastructure,
    shoot,
    updates,
    workers,
)

__all__ = ["control_plane", "credentials", "hardening", "infrastructure", "shoot", "updates", "workers"]
