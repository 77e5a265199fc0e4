"""`clusterguard adopt`."""

import sys
from argparse import Namespace

from clusterguard.core.config import NAMESPACE
from clusterguard.platforms.gke import GKE
from clusterguard.platforms.gke.adoption import adopting_config
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.inputs import read_json
from clusterguard.readers.manifests import connect
from clusterguard.readers.state import read_state
from clusterguard.reports.yaml import dump


def run(options: Namespace) -> int:
    state = read_state(read_json(Files(), options.state), options.state)
    resources = [resource for resource in state.resources if resource.foreign]
    connect(resources)
    clusters, notes = adopting_config(resources, state.secrets)
    if not clusters:
        raise InputError(f"{options.state}: this state has no GKE cluster of a plain program.")
    project = next(iter(clusters.values()))["project"]
    for cluster in clusters.values():
        if cluster["project"] == project:
            del cluster["project"]
    sys.stdout.write(dump([{"config": {GKE.settings["project"]: project, NAMESPACE + GKE.key: clusters}}]))
    for note in notes:
        print(f"clusterguard: {note}", file=sys.stderr)
    return 0
