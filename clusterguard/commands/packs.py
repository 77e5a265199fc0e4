"""`clusterguard packs`."""

import os
from argparse import Namespace

from clusterguard import policies


def run(options: Namespace) -> int:
    print(os.path.dirname(policies.__file__))
    return 0
