"""`clusterguard rules`."""

from argparse import Namespace

from clusterguard.catalogue import RULES, effect
from clusterguard.readers.errors import InputError


def run(options: Namespace) -> int:
    chosen = sorted((rule for rule in RULES.values() if rule.id.startswith(options.prefix)), key=lambda rule: rule.id)
    if not chosen:
        raise InputError(f"No rule begins with {options.prefix}.")
    width = max(len(rule.id) for rule in chosen)
    for rule in chosen:
        print(f"{rule.id:{width}}  {rule.category:12}  {effect(rule)}")
    return 0
