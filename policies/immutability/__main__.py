"""Compares with the deployed state, and refuses replacements and changes to frozen fields."""

from clusterguard.packs import serve

serve("clusterguard-immutability", "immutability")
