"""Writes the files that are derived from the SDK and the rule registry."""
