"""Reads the stack's config, admits it, and builds its clusters."""

from clusterguard.program import run

run()
