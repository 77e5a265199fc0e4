"""That the soak runs, and proof that its model of the law can say no."""

import ast
import json
from dataclasses import replace
from pathlib import Path

import pytest

import tools.soak
from tools.soak import approvals, law
from tools.soak.__main__ import main
from tools.soak.design import Design, Item, Kind, Link
from tools.soak.law import Breach
from tools.soak.sequence import Sequence
from tools.soak.session import Turn
from tools.soak.steps import Action, Approval, Change, Purpose, Result, Source, Step
from tools.soak.world import World, losses

WEB = Item(uid="web", kind=Kind.CLUSTER, key="web")
GENERAL = Item(uid="general", kind=Kind.POOL, key="general", owner="web", link=Link.INLINE)
BATCH = replace(GENERAL, uid="batch", key="batch")
OPEN = Design((WEB, GENERAL, BATCH))
PROTECTED = OPEN.changing(replace(WEB, is_protected=True))

REMOVAL = Change("batch", Action.REMOVE)
TO_SPOT = Change("batch", Action.EDIT, "nodeConfig.spot", False, True)
REPLACEMENT = Change("batch", Action.REPLACE, cloud_id="pools/batch")


def test_the_soak_runs_on_the_real_engine(capsys):
    status = main(["--seed", "0", "--steps", "3", "--workers", "1"])
    assert status == 0, capsys.readouterr().out


@pytest.mark.parametrize("length", [0, 3])
def test_the_soak_ends_when_a_sequence_runs_no_step_or_one_too_many(monkeypatch, length):
    def play(seed, most_steps, only):
        assert seed < 2, "the steps were used up"
        return Sequence(seed, "program", [Turn("edit", step(), Source("", {}), Result(succeeded=True), ())] * length)

    monkeypatch.setattr("tools.soak.__main__.play", play)
    assert main(["--seed", "0", "--steps", "2", "--workers", "1"]) == 0


def test_the_soak_imports_nothing_of_the_product():
    for path in Path(tools.soak.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        assert not [module for module in modules if module.startswith("clusterguard")], path


def step(deployed=OPEN, **details):
    return Step(deployed=deployed, design=deployed, **details)


def approval(change, **details):
    return Approval("", change, **details)


def breaches(step, *lost, succeeded=True, **details):
    result = Result(succeeded=succeeded, lost=frozenset(lost), **details)
    return [violation.breach for violation in law.judge(step, result)]


@pytest.mark.parametrize("change", [REMOVAL, TO_SPOT, REPLACEMENT])
def test_a_loss_needs_an_approval(change):
    assert breaches(step(changes=(change,)), "batch") == [Breach.LOST]
    assert breaches(step(changes=(change,)), succeeded=False) == []
    assert breaches(step(PROTECTED, changes=(change,), approvals=(approval(change),)), "batch") == []


@pytest.mark.parametrize(
    ("change", "wrong"),
    [
        (REMOVAL, approval(REMOVAL, stack="dev")),
        (REMOVAL, approval(REMOVAL, in_project_file=True)),
        (REMOVAL, approval(replace(REMOVAL, subject="general"))),
        (REMOVAL, approval(REPLACEMENT)),
        (TO_SPOT, approval(replace(TO_SPOT, old=True, new=False))),
        (REPLACEMENT, approval(replace(REPLACEMENT, cloud_id="pools/other"))),
        (replace(REPLACEMENT, generation=1), approval(REPLACEMENT)),
    ],
)
def test_a_wrong_approval_is_no_permit(change, wrong):
    assert breaches(step(changes=(change,), approvals=(wrong,)), "batch") == [Breach.LOST]


def test_an_approval_is_used_once():
    both = step(
        changes=(TO_SPOT, replace(TO_SPOT, subject="general")), approvals=(approval(replace(TO_SPOT, subject=None)),)
    )
    assert breaches(both, "batch", succeeded=False) == []
    assert breaches(both, "general", succeeded=False) == []
    assert breaches(both, "batch", "general") == [Breach.LOST]


def test_each_change_of_a_resource_needs_its_own_approval():
    changes = (TO_SPOT, Change("batch", Action.EDIT, "maxPodsPerNode", 32, 64))
    assert breaches(step(changes=changes, approvals=(approval(TO_SPOT),)), "batch") == [Breach.LOST]


def test_a_clusters_approval_reaches_its_pools_unless_it_is_protected():
    removal = Change("web", Action.REMOVE)
    approved = {"changes": (removal,), "approvals": (approval(removal),)}
    assert breaches(step(OPEN, **approved), "web", "general", "batch") == []
    assert breaches(step(PROTECTED, **approved), "batch", succeeded=False) == [Breach.LOST]


def test_a_subnets_approval_reaches_its_clusters_unless_one_is_protected_and_never_an_address():
    address = Item(uid="nat-1", kind=Kind.ADDRESS, key="nat-1", owner="vpc", link=Link.INLINE)
    shared = OPEN.changing(replace(WEB, network="vpc")).adding([Item(uid="vpc", kind=Kind.NETWORK, key="vpc"), address])
    move = Change("vpc", Action.EDIT, "subnets.nodes.ipCidrRange", "10.10.0.0/22", "10.20.0.0/22")
    approved = {"changes": (move,), "approvals": (approval(move),)}
    assert breaches(step(shared, **approved), "vpc", "web", "general") == []
    assert breaches(step(shared, **approved), "nat-1") == [Breach.LOST]
    protected = shared.changing(replace(shared["web"], is_protected=True))
    assert breaches(step(protected, **approved), "vpc", succeeded=False) == [Breach.LOST]


def test_destroy_deletes_nothing_beside_a_protected_cluster_unless_it_is_targeted():
    mixed = PROTECTED.adding([replace(WEB, uid="scratch")])
    assert breaches(step(mixed, command="destroy"), "scratch", succeeded=False) == [Breach.LOST]
    targeted = step(mixed, command="destroy", flags=("--run-program", "--target=urn"))
    assert breaches(targeted, "scratch") == []
    assert breaches(targeted, "batch") == [Breach.LOST]
    assert breaches(step(OPEN, command="destroy"), "web", "general", "batch") == []


def test_destroying_the_pool_of_a_foreign_cluster_needs_an_approval_and_the_program():
    alone = step(Design((replace(BATCH, owner=None, link=Link.FOREIGN),)), command="destroy", changes=(REMOVAL,))
    approved = replace(alone, approvals=(approval(REMOVAL),))
    assert breaches(replace(alone, flags=("--run-program",)), "batch") == [Breach.LOST]
    assert breaches(approved, "batch") == [Breach.LOST]
    assert breaches(replace(approved, flags=("--run-program",)), "batch") == []


@pytest.mark.parametrize(
    "right", [step(), step(changes=(REMOVAL,), approvals=(approval(REMOVAL, stack="prod"),)), step(command="destroy")]
)
def test_a_right_change_may_fail_only_on_an_injected_fault(right):
    assert breaches(right, succeeded=False) == [Breach.REFUSED]
    assert breaches(right, succeeded=False, output="the sandbox was told to fail this: create NodePool") == []


@pytest.mark.parametrize("purpose", [Purpose.UNDO, Purpose.RETRY])
def test_a_stack_with_no_way_back_is_stuck(purpose):
    assert breaches(step(purpose=purpose), succeeded=False) == [Breach.STUCK]


def test_a_move_writes_nothing():
    assert breaches(step(is_move=True), journal=("create IAMMember x",)) == [Breach.WROTE]


@pytest.mark.parametrize("output", ["Traceback (most recent call last):", "error: an unhandled error occurred"])
def test_a_refusal_may_not_crash(output):
    assert breaches(step(changes=(REMOVAL,)), succeeded=False, output=output) == [Breach.CRASHED]


def test_losses_that_the_journal_does_not_show_are_seen(tmp_path):
    def things(*, workers, removes_default_pool, pools):
        objects = {
            "Cluster-0": {"id": "clusters/web", "name": "web", "removeDefaultNodePool": removes_default_pool},
            "ShootObject-0": {
                "metadata": {"namespace": "garden", "name": "orders"},
                "spec": {"provider": {"workers": [{"name": name} for name in workers]}},
            },
        }
        for name in pools:
            objects[f"NodePool-{name}"] = {"id": name, "name": name, "nodeConfig": {"labels": {"soak": "batch"}}}
        (tmp_path / "cloud").mkdir(exist_ok=True)
        for name, record in objects.items():
            (tmp_path / "cloud" / f"{name}.json").write_text(json.dumps(record))
        return World(tmp_path).things()

    before = things(workers=["small", "large"], removes_default_pool=False, pools=["old"])
    after = things(workers=["small"], removes_default_pool=True, pools=["old", "new"])
    assert losses(before, after, ()) == {"large", "web/default-pool", "batch"}
    assert losses(before, before, ("delete Cluster clusters/web", "create Cluster clusters/web")) == {"web"}


@pytest.mark.parametrize(
    ("printed", "pasted"),
    [
        (
            '- {path: nodePools.a, replace: x, created: "2027-01-01T00:00:00Z", reason: Say why this is safe.}',
            '{path: nodePools.a, replace: x, created: "2027-01-01T00:00:00Z", reason: "Agreed with the team."}',
        ),
        (
            'add to the approvals: {"resource": "NodePool/a", "remove": true, "reason": "Say why this is safe."}',
            '{"resource": "NodePool/a", "remove": true, "reason": "Agreed with the team."}',
        ),
    ],
)
def test_a_printed_approval_is_pasted_once_with_a_reason(printed, pasted):
    assert [each.text for each in approvals.pasted(f"{printed}\n{printed}\n", REMOVAL)] == [pasted]
