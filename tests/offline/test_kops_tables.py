"""kOps' tables against its shapes, so that a slip in a path cannot silence a row."""

import random

import pytest

from clusterguard.platforms.conditions import Site
from clusterguard.platforms.kops import KOPS
from clusterguard.platforms.spelling import ANYTHING, SCALARS
from clusterguard.platforms.tables import Group, Table, alternatives
from tests.support import documents


def type_at(shape, steps):
    """The type of a path in a spec, or None if there is no such field."""
    found = {"spec": shape.root, "metadata": ANYTHING}.get(steps[0])
    for step in steps[1:]:
        if found in (None, ANYTHING):
            break
        fields = shape.structs.get(found, {}) if isinstance(found, str) else found
        found = (fields[0] if step == "[]" else None) if isinstance(fields, list) else fields.get(step)
    return found


def paths_in(rows, start=()):
    for row in rows:
        for steps in alternatives(row.path):
            yield from paths_in(row.rows, start + steps) if isinstance(row, Group) else [start + steps]


TABLES = [check for check in KOPS.checks() if isinstance(check.test, Table)]


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.rule.id)
def test_every_row_names_a_field_that_kops_has(table):
    paths = list(paths_in(table.test.rows))
    assert paths
    assert [path for path in paths if not any(type_at(kind.decoder, path) for kind in table.kinds)] == []


def random_value(chance, shape, wanted):
    if isinstance(wanted, list):
        return [random_value(chance, shape, wanted[0]) for _ in range(chance.randrange(3))]
    if isinstance(wanted, dict):
        return {chance.choice(["node", "a/b/c", ""]): random_value(chance, shape, wanted["*"])}
    if wanted in shape.structs:
        fields = shape.structs[wanted]
        return {name: random_value(chance, shape, fields[name]) for name in fields if chance.random() < 0.5}
    texts = ["", "x", "aws", "gce", "::/0", "10.0.0.0/8", "1.2.3.4/32", "azureblob://", "5%", "1.33", "[null]", "a=b"]
    values = {str: texts, bool: [True, False], int: [0, 1, -1, 200], float: [0.5]}
    if wanted == ANYTHING or chance.random() < 0.02:
        return chance.choice([None, {}, [], 1.5, "x"])
    return SCALARS[wanted].format.example if SCALARS[wanted].format else chance.choice(values[SCALARS[wanted].types[0]])


@pytest.mark.parametrize("seed", range(8))
def test_any_spec_gets_a_verdict_and_conditions_read_only_fields_that_kops_has(check, monkeypatch, seed):
    chance, read, site_field = random.Random(seed), set(), Site.field

    def recording(site, path):
        field = site_field(site, path)
        read.add(tuple("[]" if isinstance(step, int) else step for step in field.path))
        return field

    monkeypatch.setattr(Site, "field", recording)

    def side():
        manifests = documents("kops")[:2]
        for manifest, kind in zip(manifests, KOPS.kinds, strict=True):
            manifest["spec"] |= random_value(chance, kind.decoder, kind.decoder.root)
        return manifests

    result = check(side(), side())
    assert (result.status, result.err) == (1, "")
    assert read
    assert [path for path in read if not any(type_at(kind.decoder, path) for kind in KOPS.kinds)] == []
