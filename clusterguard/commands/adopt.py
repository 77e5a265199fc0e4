"""`clusterguard adopt`."""

import sys
from argparse import Namespace

from clusterguard.core.resources import Provenance
from clusterguard.core.snapshot import Snapshot
from clusterguard.platforms.gke import GKE
from clusterguard.platforms.gke.adoption import adopting_config
from clusterguard.readers import terraform
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.inputs import read_file
from clusterguard.readers.keys import NAMESPACE
from clusterguard.readers.reader import InputFile, State
from clusterguard.readers.terraform.adoption import read_handover
from clusterguard.readers.yaml_writer import dump
from clusterguard.reports.wording import printable


def run(options: Namespace) -> int:
    file = InputFile(Files(), options.state)
    deployed, last_notes = _deployed_in(file)
    resources = [each for each in deployed.resources if each.provenance is Provenance.EXTERNAL]
    clusters, notes = adopting_config(resources, deployed.secrets, needs_import=terraform.recognises(file))
    if not clusters:
        raise InputError(f"{options.state}: this has no deployed GKE cluster that is not ours already.")
    project = next(iter(clusters.values()))["project"]
    for cluster in clusters.values():
        if cluster["project"] == project:
            del cluster["project"]
    sys.stdout.write(dump([{"config": {GKE.fallbacks["project"]: project, NAMESPACE + GKE.key: clusters}}]))
    for note in (*notes, *last_notes):
        print("clusterguard:", "\n".join(map(printable, note.split("\n"))), file=sys.stderr)
    return 0


def _deployed_in(file: InputFile) -> tuple[Snapshot, list[str]]:
    if terraform.recognises(file):
        return read_handover(file)
    state = read_file(file)
    if not isinstance(state, State):
        raise InputError(f"{file.name}: this is not a state. Save one with `pulumi stack export` or `tofu state pull`.")
    return state.snapshot, []
