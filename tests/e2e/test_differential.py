"""Our verdict on an edit, against the real Google provider's diff."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest

from clusterguard.core.admit import admit
from clusterguard.core.values import merged, overlaid
from clusterguard.core.version import Version
from clusterguard.platforms.gke import changes
from clusterguard.platforms.gke.kinds import CLUSTER, NETWORK, POOL, SUBNET
from clusterguard.readers.records import Records
from tests.support import config
from tools.bench.inputs import resources_of
from tools.e2e.provider_diff import GoogleProvider
from tools.measure_replacements import Measurer, samples

SUBNET_EDITS = {
    "ipCidrRange": ["10.10.0.0/22", "10.10.0.0/21", "10.8.0.0/14", "10.10.0.0/23", "10.11.0.0/22"],
    "region": ["europe-west1", "us-east1"],
    "description": [None, "one", "two"],
    "privateIpGoogleAccess": [True, False],
    "logConfig": [None, {"flowSampling": 0.5}],
    "secondaryIpRanges": [None, [{"rangeName": "pods", "ipCidrRange": "10.64.0.0/16"}]],
    "purpose": [None, "PRIVATE", "PRIVATE_NAT"],
    "reservedInternalRange": [None, "range"],
}


@pytest.fixture(scope="module")
def provider():
    with closing(GoogleProvider("fjord-retail")) as provider:
        yield provider


@pytest.fixture(scope="module")
def deployed(provider):
    """What our defaults deploy, as the provider stores it."""
    made = {}
    for resource in resources_of(config({"clusterguard:gkeClusters/web/nodePools/batch": None})):
        if resource.kind in (NETWORK, SUBNET, CLUSTER, POOL):
            made[resource.kind] = provider.create(resource.kind.type, resource.body)
    return made


def we_say_replaced(old, inputs, *, with_state):
    def version(record):
        return Version(
            Records().resources([{"urn": f"urn:pulumi:s::p::{old.type}::edited", "type": old.type} | record])
        )

    before = version({"inputs": old.inputs, "outputs": old.outputs if with_state else None})
    return bool(admit(before, version({"inputs": inputs}), today=date(2027, 1, 1)).replaced)


def seeded_edits(provider, kind, base):
    """Set, change and unset, for every input that can replace and a sample of the others."""
    if kind is SUBNET:
        for name, values in SUBNET_EDITS.items():
            versions = [
                {key: each for key, each in (base | {name: value}).items() if each is not None} for value in values
            ]
            yield from ((name, old, new) for old in versions for new in versions if old is not new)
        return
    measurer, table = Measurer(provider, kind.type, base), changes.table(kind)
    paths = [path for path in table if path in measurer.schemas and not (kind is CLUSTER and path.startswith("node"))]
    in_place = [path for path in paths if table[path].effect == "update"]
    for path in [path for path in paths if path not in in_place] + random.Random(1).sample(in_place, 40):
        present, absent = measurer.having(path, measurer.value(path)), measurer.having(path, None)
        yield from (
            (path, old, new) for old, new in ((base, present), (present, absent)) if old != new and path != "cluster"
        )
        if not measurer.is_object(path):
            yield path, present, measurer.having(path, samples(measurer.schemas[path])[1])


@pytest.mark.xdist_group("differential")
@pytest.mark.parametrize("kind", [CLUSTER, POOL, SUBNET], ids=lambda kind: kind.noun)
def test_no_replacement_is_admitted_and_no_edit_in_place_is_refused_as_one(provider, deployed, kind):
    base = deployed[kind]
    if kind is CLUSTER:  # The temporary pool is gone, and we ignore changes to its settings.
        base = replace(base, inputs={key: value for key, value in base.inputs.items() if key != "nodeConfig"})

    def compare(edit):
        path, old_inputs, new_inputs = edit
        old = base
        if old_inputs != base.inputs:
            top = (path.partition(".")[0],)
            planned = provider.state_as_planned(kind.type, old_inputs).outputs
            outputs = merged(base.outputs, overlaid({}, without_empty(planned), top))
            old = replace(base, inputs=old_inputs, outputs={k: v for k, v in outputs.items() if "delta" not in k})
        theirs = bool(provider.diff(old, new_inputs, check=False).replacing)
        return theirs, *(we_say_replaced(old, new_inputs, with_state=each) for each in (True, False))

    edits = list(seeded_edits(provider, kind, base.inputs))
    with ThreadPoolExecutor(3) as threads:
        verdicts = list(threads.map(compare, edits))
    wrong = [
        (path, "replaces" if theirs else "in place", new.get(path.partition(".")[0]))
        for (path, _, new), (theirs, with_state, offline) in zip(edits, verdicts, strict=True)
        if with_state != theirs or (theirs and not offline)
    ]
    assert not wrong, "\n".join(map(str, wrong))
    tally = Counter(theirs for theirs, *_ in verdicts)
    cautious = sum(offline and not theirs for theirs, _, offline in verdicts)
    print(f"{kind.noun}: {tally[True]} replace, {tally[False]} do not; {cautious} of those are refused without a state")
    assert min(tally[True], tally[False]) > (5 if kind is SUBNET else 50)


def without_empty(value):
    """A plan leaves empty what the server would fill in."""
    if isinstance(value, dict):
        return {key: without_empty(part) for key, part in value.items() if part not in (None, "", [], {})}
    return value
