"""`clusterguard schema`."""

from argparse import Namespace

from clusterguard.catalogue import stack_schema


def run(options: Namespace) -> int:
    print(stack_schema(), end="")
    return 0
