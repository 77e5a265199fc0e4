"""The replacement table's file, and what `changes` and `cleared_by_omission` make of its fields."""

from typing import NamedTuple

import pytest
from pydantic import ValidationError

from clusterguard.cloud.table import Condition, Disruption, Effect, InputEffect
from clusterguard.core.fields import Field
from clusterguard.core.paths import render
from clusterguard.core.shapes import OTHERS, REQUIRED
from clusterguard.core.values import PENDING
from clusterguard.formats.table import Row
from clusterguard.platforms.gke.changes import UNMEASURED, changes, cleared_by_omission, table
from clusterguard.platforms.gke.inputs import CLUSTER_INPUTS, POOL_INPUTS
from clusterguard.platforms.gke.kinds import CLUSTER, KINDS, POOL, SUBNET
from tools import measure_replacements

FILE = measure_replacements.read()


class OfKind(NamedTuple):
    """All that `changes` reads of a resource."""

    kind: object


def effects(kind, old, new, live=None, **options):
    found = changes(Field(OfKind(kind), new, old), live, **options)
    return {render(change.field.path): change.effect for change in found}


def nodes(**config):
    return {"nodeConfig": config}


def paths_of(shape, prefix=""):
    for name in shape.keys() - {REQUIRED}:
        yield prefix + name
        inner = shape[name][0] if isinstance(shape[name], list) else shape[name]
        if isinstance(inner, dict) and OTHERS not in inner:
            yield from paths_of(inner, f"{prefix}{name}.")


def test_the_file_is_valid_and_laid_out_as_the_tool_writes_it():
    assert measure_replacements.render(FILE) == measure_replacements.TABLE.read_text()


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.noun)
def test_rows_are_read_the_same_with_pydantic_and_without(kind):
    for path, row in FILE[kind.type].items():
        assert table(kind)[path]._asdict() == row.model_dump(), path
        assert isinstance(table(kind)[path].effect, Effect)


def test_the_model_describes_every_field():
    assert tuple(Row.model_fields) == InputEffect._fields
    assert all(field.description for field in Row.model_fields.values())


@pytest.mark.parametrize(
    "mistake",
    [{"note": "Case is ignored."}, {"effect": "keep"}, {"effect": "replace-if"}, {"equality": "ignore case"}],
    ids=["unknown field", "effect of an edit", "no condition", "unknown word"],
)
def test_a_malformed_row_is_refused(mistake):
    with pytest.raises(ValidationError):
        Row.model_validate({"effect": "update", "basis": "plan"} | mistake)


def test_every_input_and_object_has_a_row_and_nothing_else_does():
    assert FILE[CLUSTER.type].keys() == {"nodePools", *paths_of(CLUSTER_INPUTS)}
    assert FILE[POOL.type].keys() == set(paths_of(POOL_INPUTS))


def test_rows_refer_only_to_what_exists():
    for rows in FILE.values():
        for path, row in rows.items():
            assert rows.keys() >= set(row.conflicts_with), path
            if row.condition is Condition.WITH_ITS_OBJECT:
                assert rows[path.rpartition(".")[0]].condition is Condition.ADDED_OR_REMOVED, path


@pytest.mark.parametrize(
    ("new", "is_same"),
    [
        ("shared", True),
        ("https://www.googleapis.com/compute/v1/projects/host/global/networks/shared", True),
        ("projects/other/global/networks/shared", False),
        ("https://www.googleapis.com/compute/v1/projects/other/global/networks/shared", False),
        ("projects/host/global/networks/other", False),
    ],
)
@pytest.mark.parametrize("kind", [CLUSTER, SUBNET], ids=lambda kind: kind.noun)
def test_links_are_equal_only_if_they_name_one_object_in_one_project(kind, new, is_same):
    found = effects(kind, {"network": "projects/host/global/networks/shared"}, {"network": new})
    assert found == ({} if is_same else {"network": Effect.REPLACE})


def test_taking_out_a_machine_type_keeps_it_and_changing_it_recreates_nodes():
    old = nodes(machineType="e2-small")
    assert effects(POOL, old, nodes()) == {"nodeConfig.machineType": Effect.KEEP}
    (change,) = changes(Field(OfKind(POOL), nodes(machineType="e2-medium"), old), None)
    assert (change.effect, change.row.disruption) == (Effect.UPDATE, Disruption.RECREATES_NODES)


def test_what_would_be_kept_goes_with_its_object():
    old = {"autoscaling": {"locationPolicy": "ANY"}}
    assert effects(POOL, old, {"autoscaling": {}}) == {"autoscaling.locationPolicy": Effect.KEEP}
    assert effects(POOL, old, {}) == {"autoscaling.locationPolicy": Effect.UPDATE}


def test_a_newly_written_input_is_compared_with_the_live_value():
    new = nodes(serviceAccount="nodes@p.iam.gserviceaccount.com")
    assert effects(POOL, nodes(), new, live=new) == {}
    assert effects(POOL, nodes(), new) == {"nodeConfig.serviceAccount": Effect.REPLACE}


def test_a_newly_written_object_clears_the_live_values_that_it_leaves_out():
    live = nodes(shieldedInstanceConfig={"enableSecureBoot": True, "enableIntegrityMonitoring": True})
    found = effects(POOL, nodes(), nodes(shieldedInstanceConfig={"enableIntegrityMonitoring": True}), live)
    assert found == {"nodeConfig.shieldedInstanceConfig.enableSecureBoot": Effect.REPLACE}


def test_a_pool_has_its_clusters_number_of_pods_until_it_names_another():
    assert effects(POOL, {}, {"maxPodsPerNode": 64}, default_max_pods=64) == {}
    assert effects(POOL, {}, {"maxPodsPerNode": 110}, default_max_pods=64) == {"maxPodsPerNode": Effect.REPLACE}
    assert effects(POOL, {}, {"maxPodsPerNode": 110}) == {}


def test_an_input_without_a_row_replaces_a_cluster_and_updates_a_part():
    (change,) = changes(Field(OfKind(CLUSTER), {"newer": True}, {}), None)
    assert (change.effect, change.row) == (Effect.REPLACE, UNMEASURED)
    assert effects(SUBNET, {}, {"newer": True}) == {"newer": Effect.UPDATE}


def test_an_unknown_value_is_reported_only_where_it_could_replace():
    assert effects(POOL, nodes(), nodes(spot=PENDING, tags=PENDING)) == {"nodeConfig.spot": Effect.UNKNOWN}


DAILY = {"maintenancePolicy": {"dailyMaintenanceWindow": {"startTime": "03:00"}}}
RECURRING = {"maintenancePolicy": {"recurringWindow": {"recurrence": "FREQ=DAILY"}}}
AUTOPILOT = {"enableAutopilot": True}
TAINTS = [{"key": "gpu", "value": "true", "effect": "NO_SCHEDULE"}]

# Each case is the kind, the live inputs, the written ones and the paths.
OMISSIONS = {
    "only the highest path": (CLUSTER, DAILY, {}, ["maintenancePolicy"]),
    "an input of a written object": (POOL, nodes(spot=True, tags=["a"]), nodes(tags=["b"]), ["nodeConfig.spot"]),
    "one label": (
        CLUSTER,
        {"resourceLabels": {"a": "1", "b": ""}},
        {"resourceLabels": {"a": "2"}},
        ["resourceLabels.b"],
    ),
    "a key of a map that is kept only whole": (
        POOL,
        nodes(labels={"a": "1"}),
        nodes(labels={"b": "2"}),
        ["nodeConfig.labels.a"],
    ),
    "not the server's own label": (POOL, nodes(resourceLabels={"goog-gke-x": "1"}), nodes(spot=False), []),
    "not the server's label beside ours": (
        POOL,
        nodes(resourceLabels={"goog-gke-x": "1"}),
        nodes(resourceLabels={"a": "1"}),
        [],
    ),
    "not a kept input": (POOL, nodes(machineType="e2-small", labels={"a": "1"}), nodes(spot=False), []),
    "nothing in a kept object": (POOL, nodes(spot=True), {}, []),
    "not a default": (
        POOL,
        {"management": {"autoRepair": True, "autoUpgrade": False}},
        {"management": {}},
        ["management.autoUpgrade"],
    ),
    "not a link to the default": (CLUSTER, {"network": "projects/p/global/networks/default"}, {}, []),
    "not an empty value": (CLUSTER, {"description": "", "enableLegacyAbac": False}, {}, []),
    "not what only the state has": (CLUSTER, {"deletionProtection": False, "deletionPolicy": "ABANDON"}, {}, []),
    "not an output": (CLUSTER, {"endpoint": "203.0.113.1"}, {}, []),
    "an object that is off": (POOL, nodes(gvnic={"enabled": False}), nodes(spot=False), ["nodeConfig.gvnic"]),
    "not one that the provider overlooks": (
        CLUSTER,
        {"networkPolicy": {"enabled": False, "provider": "PROVIDER_UNSPECIFIED"}},
        {},
        [],
    ),
    "a whole list": (POOL, nodes(taints=TAINTS), nodes(spot=False), ["nodeConfig.taints"]),
    "nothing in a written list": (POOL, nodes(taints=TAINTS), nodes(taints=[{"key": "other"}]), []),
    "nothing below an unknown written value": (POOL, nodes(spot=True), {"nodeConfig": PENDING}, []),
    "nothing at an unknown live value": (CLUSTER, {"description": PENDING}, {}, []),
    "unshielded nodes": (CLUSTER, {"enableShieldedNodes": False}, {}, ["enableShieldedNodes"]),
    "not those on a written Autopilot": (CLUSTER, AUTOPILOT | {"enableShieldedNodes": False}, AUTOPILOT, []),
    "not those on a live Autopilot": (CLUSTER, AUTOPILOT | {"enableShieldedNodes": False}, {}, ["enableAutopilot"]),
    "not what Autopilot ignores": (CLUSTER, AUTOPILOT | {"dnsConfig": {"clusterDns": "CLOUD_DNS"}}, AUTOPILOT, []),
    "not the window that a written one displaces": (CLUSTER, DAILY, RECURRING, []),
    "nor the other way round": (CLUSTER, RECURRING, DAILY, []),
    "not limits of the other sort": (
        POOL,
        {"autoscaling": {"maxNodeCount": 3}},
        {"autoscaling": {"totalMaxNodeCount": 9}},
        [],
    ),
    "limits beside empty ones": (
        POOL,
        {"autoscaling": {"maxNodeCount": 3, "totalMaxNodeCount": 0}},
        {},
        ["autoscaling"],
    ),
    "a limit beside an empty one of the other sort": (
        POOL,
        {"autoscaling": {"minNodeCount": 0, "totalMinNodeCount": 2}},
        {"autoscaling": {"totalMaxNodeCount": 9}},
        ["autoscaling.totalMinNodeCount"],
    ),
}


@pytest.mark.parametrize(("kind", "live", "written", "paths"), OMISSIONS.values(), ids=OMISSIONS)
def test_cleared_by_omission(kind, live, written, paths):
    assert [render(path) for path in cleared_by_omission(kind, live, written)] == paths
