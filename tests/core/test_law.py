"""Nothing is deleted or replaced without a permit, and an approval gives exactly one."""

from dataclasses import replace

import pytest

from clusterguard.core.admit import Scope
from clusterguard.core.approvals import Add, Claim, Edit, Remove, Replace, instances_to_record, is_same_value
from clusterguard.core.destruction import blocked_destroy, deletes_first
from clusterguard.core.findings import ERROR, WARNING, Finding, Place
from clusterguard.core.graph import Deployed
from clusterguard.core.guard_rules import PROVIDER_REPLACES, REMOVED
from clusterguard.core.kinds import ProviderTraits
from clusterguard.core.origins import Origin
from clusterguard.core.resources import Links
from clusterguard.core.values import INVALID, PENDING
from tests.core import toy
from tests.core.toy import approval, cluster, judge, lone, part, permitted, pool, said

WEB, POOL_A = "clusters.web", "clusters.web.pools.a"
MOVE = approval(f"{WEB}.zone", Edit("a", "b"))
MOVED, LOCKED = {"zone": "b"}, {"zone": "a", "locked": True}
NEEDS_LIFTING = " It has deletion protection, which no approval lifts. First deploy `locked: false` by itself."


def family(body=None, **more):
    web = cluster(body=body, **more)
    return [web, pool(web, "a", id="a"), pool(web, "b", id="b")]


def on_network(zone="a", body=None):
    network = part(toy.NETWORK, cluster(), {"zone": zone})
    web = cluster(body=body, needs={"network": network})
    return [network, web, pool(web)]


def test_a_replacing_edit_is_refused_with_all_that_it_takes_and_gives_no_permit():
    verdict = judge(family(), family(MOVED))
    assert verdict.findings == [
        Finding(
            rule="replaces",
            severity=ERROR,
            resource=WEB,
            path=f"{WEB}.zone",
            message='This changes from "a" to "b". That replaces the cluster and its 2 pools.',
            remedy="Undo it.",
            place=Place(f"file/{WEB}.zone", 1),
            approval={"path": f"{WEB}.zone", "from": "a", "to": "b"},
            destroys="the cluster and its 2 pools",
        )
    ]
    assert (verdict.allowed, permitted(verdict)) == (False, [])
    assert verdict.replaced == {each.key for each in family()}


def test_its_approval_permits_the_cluster_and_its_pools_and_is_used_up():
    verdict = judge(family(), family(MOVED), MOVE)
    assert (said(verdict), [each.lifted_by for each in verdict.lifted]) == ([], ["Approved: Meant."])
    assert permitted(verdict) == [f"replace {WEB}", f"replace {POOL_A}", f"replace {WEB}.pools.b"]
    assert verdict.claims == {MOVE: Claim(cluster().key, f"{WEB}.zone")}
    assert judge(family(), family(MOVED), MOVE, run={"claims": verdict.claims}).allowed
    elsewhere = {MOVE: Claim(cluster("other").key, f"{WEB}.zone")}
    assert [each.rule for each in judge(family(), family(MOVED), MOVE, run={"claims": elsewhere}).findings] == [
        "replaces"
    ]


@pytest.mark.parametrize(
    "wrong",
    [
        approval(f"{WEB}.zone", Edit("c", "b")),
        approval(f"{WEB}.zone", Edit("a", "c")),
        approval(f"{WEB}.zone", Remove()),
        approval(f"{WEB}.other", Edit("a", "b")),
        approval(f"{WEB}.zone", Edit("a", "b"), resource="clusters.other"),
        approval(WEB, Replace("web")),
        approval(WEB, Replace("web", "sunday")),
        approval(WEB, Replace("other", "monday")),
    ],
)
def test_an_approval_of_anything_else_permits_nothing(wrong):
    verdict = judge(family(id="web"), family(MOVED), wrong)
    assert ("replaces" in [each.rule for each in verdict.findings], permitted(verdict)) == (True, [])


def test_an_approval_may_name_its_resource_and_stack():
    named = approval(f"{WEB}.zone", Edit("a", "b"), resource=WEB, stack="org/shop/prod")
    assert judge(family(), family(MOVED), named, MOVE).claims.keys() == {named}
    assert toy.overrides(named, MOVE).for_stack("prod").approvals == (named, MOVE)
    for other in ("dev", "shop", ""):
        assert toy.overrides(named, MOVE).for_stack(other).approvals == (MOVE,)
    one, other = toy.overrides(named, strict=True), toy.overrides(MOVE, toy.waiver("open", WEB))
    assert one + other == toy.overrides(named, MOVE, *other.waivers, strict=True)
    assert ((other + one).strict, (other + other).strict) == (True, False)


def test_outside_the_config_one_approval_lifts_one_finding():
    def plain(zone):
        return [replace(lone(toy.POOL, name, {"zone": zone}), origin=Origin(f"Pool/{name}")) for name in "xy"]

    verdict = judge(plain("a"), plain("b"), approval("zone", Edit("a", "b")))
    assert [each.approval for each in verdict.findings] == [
        {"resource": "Pool/y", "path": "zone", "from": "a", "to": "b"}
    ]
    assert judge(plain("a"), plain("a")[:1]).findings[0].approval == {"resource": "Pool/y", "remove": True}


def test_unset_values_are_one_value_and_a_provider_may_respell():
    assert all(is_same_value(toy.POOL, None, each) for each in (False, 0, "", [], {}, {"a": None}))
    assert not any(is_same_value(toy.POOL, *pair) for pair in [(None, 1), (1, None), ("a", "A"), ("1", 1), ([1], [2])])
    lenient = replace(toy.POOL, provider=ProviderTraits(respells=lambda one, other: one == other.lower()))
    assert (is_same_value(lenient, "a", "A"), is_same_value(lenient, "a", "B")) == (True, False)
    assert not is_same_value(lenient, "a", 1)


def test_a_part_takes_its_cluster_and_that_cluster_its_pools():
    path = f"{WEB}.parts.network.zone"
    assert said(judge(on_network(), on_network("b"))) == [
        f'error replaces {path}: This changes from "a" to "b". That replaces the network, the cluster and its 1 pool.'
    ]
    assert len(permitted(judge(on_network(), on_network("b"), approval(path, Edit("a", "b"))))) == 3


def test_what_is_judged_piece_by_piece_still_reaches_the_rest_of_the_stack():
    old, new = family(), family(MOVED)
    assert judge(old[:1], new[:1], run={"stack": Deployed(old)}).findings[0].destroys == "the cluster and its 2 pools"
    assert judge(old, new[:2], run={"stack": Deployed(old)}).findings[0].destroys == "the cluster and its 1 pool"
    unlinked = [new[0], replace(new[1], links=Links()), pool(new[0], "new")]
    assert judge(old[:2], unlinked, run={"stack": Deployed(old[:2])}).findings[0].destroys == "the cluster"


def test_a_value_that_follows_from_the_cluster_has_no_finding_of_its_own():
    def stack(zone, owner="web", **pools):
        web, other = cluster(body={"zone": zone}), cluster("other")
        follower = replace(pool(web, body={"cluster": zone} | pools), links=pool(cluster(owner)).links)
        return [web, other, replace(follower, origin=follower.origin._replace(derived=frozenset({("cluster",)})))]

    def paths(old, new):
        return [each.path for each in judge(old, new).findings]

    assert paths(stack("a"), stack("b")) == [f"{WEB}.zone"]
    assert paths(stack("a", "other"), stack("b")) == [f"{WEB}.zone", f"{POOL_A}.cluster"]
    assert paths(stack("a"), stack("a", cluster="c")) == [f"{POOL_A}.cluster"]
    by_hand = replace(stack("a")[2], body={"cluster": "c", "zone": "z"})
    assert paths(stack("a"), [*stack("a")[:2], by_hand]) == [f"{POOL_A}.zone"]


def test_a_removal_is_one_finding_for_the_cluster_and_all_that_goes_with_it():
    old = [part(toy.GRANT, cluster()), part(toy.ADDRESS, cluster()), *on_network()]
    verdict = judge(old, [], source=toy.File("new"))
    assert verdict.findings == [
        Finding(
            rule=REMOVED.id,
            severity=ERROR,
            resource=WEB,
            path=WEB,
            message="This is removed, which deletes the cluster and its 1 pool and its 1 address.",
            remedy=REMOVED.remedy,
            place=Place(f"new/{WEB}", 1),
            approval={"path": WEB, "remove": True},
            destroys="the cluster and its 1 pool and its 1 address",
        )
    ]
    assert judge(old, []).findings[0].place.file == f"file/{WEB}"
    assert [each.split()[0] for each in permitted(judge(old, [], approval(WEB, Remove())))] == ["delete"] * 5


def test_members_and_parts_of_a_cluster_that_stays_each_need_their_own_approval():
    assert [each.path for each in judge(family(), family()[:1]).findings] == [POOL_A, f"{WEB}.pools.b"]
    old = [part(toy.ADDRESS, cluster()), *on_network()]
    assert [each.path for each in judge(old, old[2:]).findings] == [f"{WEB}.parts.address", f"{WEB}.parts.network"]
    # A new cluster may do without a part, but not without an address that others rely on.
    moved = cluster(body=MOVED)
    assert [each.path for each in judge(old, [moved], MOVE).findings] == [f"{WEB}.parts.address", POOL_A]


def test_what_holds_nothing_or_stays_in_the_cloud_or_is_only_context_goes_freely():
    old = [cluster(retained=True), part(toy.GRANT, cluster()), lone(toy.NOTE, "n"), lone(toy.PROFILE, "p")]
    assert permitted(judge(old, [])) == [f"delete {WEB}", f"delete {WEB}.parts.grant", "delete notes.n"]
    assert said(judge([*old, pool(cluster())], [])) == [
        f"error resource-removed {POOL_A}: This is removed, which deletes the pool."
    ]
    assert [each.path for each in judge([*old, part(toy.NETWORK, cluster())], []).findings] == [WEB]


@pytest.mark.parametrize("unread", [("clusters",), ("clusters", "web"), ("clusters", "web", "pools", "a")])
def test_what_lies_under_an_unreadable_value_is_neither_missed_nor_permitted(unread):
    verdict = judge(family()[:2], family()[:1], opaque={unread: INVALID})
    assert (said(verdict), permitted(verdict)) == ([], [])
    assert not judge(family()[:2], family()[:1], opaque={("clusters", "other"): INVALID}).allowed


def test_a_removal_beside_an_addition_suggests_a_rename_which_then_loses_nothing():
    web = cluster()
    added = [pool(web, name) for name in "wxyz"]
    (finding,) = judge(
        [web, cluster("other"), pool(web)], [web, cluster("other"), pool(cluster("other")), *added]
    ).findings
    names = " or ".join(f"{WEB}.pools.{name}" for name in "wxy")
    assert finding.remedy == f"If {names} is this pool under a new key, give it `renamedFrom: a`. {REMOVED.remedy}"
    assert "If clusters.shop is this cluster" in judge([web], [cluster("shop")]).findings[0].remedy
    assert judge([lone(toy.DATABASE, "a")], [lone(toy.DATABASE, "b")]).findings[0].remedy == REMOVED.remedy
    renamed = judge([web], [cluster("shop", former_keys=(cluster("older").key, web.key))])
    assert (said(renamed), permitted(renamed)) == ([], [])
    assert judge([web], [cluster("shop", MOVED, former_keys=(web.key,)), web]).allowed


@pytest.mark.parametrize(
    ("new", "approved", "path"),
    [([], approval(WEB, Remove()), WEB), ([cluster(body=MOVED)], MOVE, f"{WEB}.zone")],
    ids=["removal", "replacement"],
)
def test_protection_outranks_an_approval(new, approved, path):
    old = [cluster(body=LOCKED)]
    (finding,) = judge(old, new).findings
    assert finding.message.endswith(f"the cluster.{NEEDS_LIFTING}")
    verdict = judge(old, new, approved)
    assert verdict.findings == [
        Finding(
            rule="deletion-protected",
            severity=ERROR,
            resource=WEB,
            path=path,
            message="The deployed cluster has deletion protection, so it cannot be removed or replaced yet.",
            remedy="First deploy `locked: false`. Then make this change.",
            place=Place(f"file/{path}", 1),
        )
    ]
    assert (len(verdict.lifted), permitted(verdict)) == (1, [])


def test_protection_covers_what_a_cluster_needs_but_not_an_approved_change_of_its_pools():
    network = f"{WEB}.parts.network"
    old = on_network(body=LOCKED)
    replaced = judge(old, on_network("b", LOCKED), approval(f"{network}.zone", Edit("a", "b")))
    assert [each.rule for each in replaced.findings] == ["deletion-protected"]
    assert [each.rule for each in judge(old, old[1:], approval(network, Remove())).findings] == ["deletion-protected"]
    assert permitted(judge(old, old[:2], approval(POOL_A, Remove()))) == [f"delete {POOL_A}"]


def test_a_replacement_that_a_provider_announces_needs_an_approval_of_that_cloud_id():
    old, announced = family(id="web"), frozenset(each.key for each in family())
    assert judge(old, family(), announced=announced).findings == [
        Finding(
            rule=PROVIDER_REPLACES.id,
            severity=ERROR,
            resource=WEB,
            path=WEB,
            message="The provider would replace the cluster and its 2 pools.",
            remedy=PROVIDER_REPLACES.remedy,
            place=Place(f"file/{WEB}", 1),
            approval={"path": WEB, "replace": "web", "created": "monday"},
            destroys="the cluster and its 2 pools",
        )
    ]
    for right in (Replace("web"), Replace("web", "monday")):
        verdict = judge(old, family(), approval(WEB, right), announced=announced)
        (standing,) = verdict.findings
        assert (standing.rule, standing.severity, standing.path) == ("approval-standing", WARNING, "approvals[0]")
        assert standing.message == f"This lets the provider replace the cluster and its 2 pools of {WEB}."
        assert (standing.destroys, len(permitted(verdict))) == ("the cluster and its 2 pools", 3)
    for wrong in (Replace("other"), Replace("web", "sunday"), Remove()):
        assert not judge(old, family(), approval(WEB, wrong), announced=announced).allowed
    assert [each.rule for each in judge(old, family(MOVED), announced=announced).findings] == ["replaces"]
    grant = part(toy.GRANT, cluster())
    assert judge([grant], [grant], announced=frozenset({grant.key})).allowed


def test_a_replace_approval_is_good_for_one_instance_and_yields_to_protection():
    def after_an_update(approved, old):
        """The instance that was created on Monday, by an update from `old` that had this approval."""
        web = cluster(id="web")
        return [replace(web, recorded=web.recorded._replace(approved_instances=instances_to_record([approved], old)))]

    standing, announced = approval(WEB, Replace("web")), frozenset({cluster().key})
    monday = cluster(id="web")
    sunday = replace(monday, recorded=monday.recorded._replace(created="sunday"))
    assert permitted(judge(after_an_update(standing, monday), [cluster()], standing)) == [f"replace {WEB}"]
    for earlier in (sunday, None, *after_an_update(standing, sunday)):
        assert permitted(judge(after_an_update(standing, earlier), [cluster()], standing)) == []
    for_another_id = approval(WEB, Replace("web-1a2b3c4"))
    assert permitted(judge(after_an_update(for_another_id, sunday), [cluster()], standing)) == [f"replace {WEB}"]
    assert permitted(judge([cluster()], [cluster()], approval(WEB, Replace("")))) == []
    assert judge([cluster()], [cluster()], announced=announced).findings[0].approval == {"path": WEB, "replace": ""}
    locked = [cluster(body=LOCKED, id="web")]
    assert [each.rule for each in judge(locked, locked, standing).findings] == [
        "deletion-protected",
        "approval-standing",
    ]
    assert judge(locked, locked, announced=announced).findings[0].message.endswith(NEEDS_LIFTING)
    printed = judge([cluster(id="web")], [cluster(body=MOVED)], approval(WEB, Replace("web", "monday")))
    assert ([each.lifted_by for each in printed.lifted], permitted(printed)) == (
        ["Approved: Meant."],
        [f"replace {WEB}"],
    )


def test_an_item_that_is_added_or_removed_in_place_is_approved_by_its_name():
    def disks(*names):
        return [cluster(body={"disks": [{"name": name} for name in names]})]

    findings = judge(disks("x", "y"), disks("y", "z")).findings
    assert [(each.path, each.message, each.approval, each.destroys) for each in findings] == [
        (f"{WEB}.disks[1]", '"z" is added. Its data goes.', {"path": f"{WEB}.disks[name=z]", "add": True}, "a disk"),
        (f"{WEB}.disks", '"x" is removed. Its data goes.', {"path": f"{WEB}.disks[name=x]", "remove": True}, "a disk"),
    ]
    both = approval(f"{WEB}.disks[name=z]", Add()), approval(f"{WEB}.disks[name=x]", Remove(), 1)
    assert said(judge(disks("x", "y"), disks("y", "z"), *both)) == []
    subjects = [f"approvals[{n}]: The approval of {WEB}.disks[name={name}]" for n, name in enumerate("zx")]
    assert said(judge(disks("z"), disks("z"), *both)) == [
        f"warning approval-spent {subject} matches no pending change." for subject in subjects
    ]
    assert said(judge(disks("x"), disks("x"), *both)) == [
        f"error approval-could-match-again {subjects[0]} would cover a later addition, since it is not here.",
        f"error approval-could-match-again {subjects[1]} would cover its next removal, since it is here.",
    ]


def test_an_unused_approval_is_spent_unless_it_could_match_again():
    def audit(body, *given, **more):
        return said(judge([cluster(body=body)], [cluster(body=body)], *given, **more))

    spent = [f"warning approval-spent approvals[0]: The approval of {WEB}.zone matches no pending change."]
    assert audit(MOVED, MOVE) == audit({"zone": PENDING}, MOVE) == spent
    assert audit({"zone": "a"}, MOVE) == [
        f'error approval-could-match-again approvals[0]: The approval of {WEB}.zone is for a change to "b", but the '
        'value is "a".'
    ]
    assert audit({"zone": "a"}, replace(MOVE, resource="Pool/x")) == spent
    assert audit({"zone": "a"}, replace(MOVE, resource=WEB))[0].startswith("error")
    assert audit({"zone": "a"}, MOVE, scope=Scope(audits=lambda override: False)) == []
    assert audit(MOVED, approval("clusters.website", Remove()))[0].startswith("warning")
    assert audit(MOVED, approval("", Remove(), resource="Pool/x"))[0].endswith("of Pool/x matches no pending change.")
    profile = [lone(toy.PROFILE, "p")]
    assert judge(profile, profile, approval("profiles.p", Remove())).allowed


def test_an_approval_is_audited_through_the_spelling_and_the_aliases_of_its_resource():
    class Upper:
        def written(self, path):
            return tuple(step.upper() for step in path)

        def in_body(self, written):
            return tuple(step.lower() for step in written)

    def rules(origin, path, **scope):
        stack = [replace(cluster(), origin=origin)]
        return [each.rule for each in judge(stack, stack, approval(path, Edit(None, "a"), **scope)).findings]

    assert rules(Origin("Cluster/web", spelling=Upper()), "ZONE", resource="Cluster/web") == ["approval-spent"]
    assert rules(Origin("Cluster/web", spelling=Upper()), "SIZE") == ["approval-could-match-again"]
    aliased = cluster().origin._replace(aliases={("zone",): ("place",), ("size",): ("bigness",)})
    assert (rules(aliased, "place"), rules(aliased, "bigness")) == (["approval-spent"], ["approval-could-match-again"])
    assert rules(aliased._replace(derived=frozenset({("size",)})), "bigness") == ["approval-spent"]


def test_no_approval_is_offered_where_none_would_help():
    old = [cluster(body={"family": "x", "fixed": 1, "image": 1})]
    findings = judge(old, [cluster(body={"family": "y", "fixed": 2, "image": 2})]).findings
    assert [(each.message, each.severity, each.approval) for each in findings] == [
        ("Never.", ERROR, None),
        ("It restarts.", WARNING, None),
        ('This changes from "x" to "y". No. The server refuses this too.', ERROR, None),
    ]
    assert not judge(old, [cluster(body=old[0].body | {"fixed": 2})], approval(f"{WEB}.fixed", Edit(1, 2))).allowed
    changed = old[0].body | {"family": "y"}
    assert judge(old, [cluster(body=changed)], approval(f"{WEB}.family", Edit("x", "y"))).allowed
    assert judge(old, [cluster(body=changed, presumed=True)]).findings[0].approval["to"] == "y"


def test_an_ignored_edit_is_none_and_lifting_the_ignoring_cannot_be_judged_without_the_state():
    ignoring = {"ignored": (("zone",),)}
    assert said(judge([cluster()], [cluster(body=MOVED, **ignoring)])) == []
    hidden = (
        f"warning not-checked {WEB}.zone: Not checked: `ignoreChanges` held this at a value that only the state knows."
    )
    assert said(judge([cluster(**ignoring)], [cluster()])) == [hidden]
    assert said(judge([cluster(ignored=(("zone", "*", "x"), ("*",)))], [cluster()])) == [hidden]
    assert said(judge([cluster(ignored=(("zone", 0),))], [cluster()])) == [hidden]
    assert said(judge([cluster(ignored=(("zone", "x"),))], [cluster(**ignoring)])) == []
    assert said(judge([cluster(id="web", **ignoring)], [cluster()])) == []


def test_a_blocked_delete_says_what_would_permit_it():
    web = cluster(body=LOCKED)
    free, held = blocked_destroy(pool(web), None), blocked_destroy(pool(web), web)
    assert (free.rule, free.path, free.message) == (REMOVED.id, POOL_A, "Nothing permits deleting this pool.")
    assert free.approval == {"path": POOL_A, "remove": True}
    assert (held.rule, held.path, held.remedy) == ("deletion-protected", POOL_A, "First deploy `locked: false`.")
    assert held.message == f"The cluster of {WEB} has deletion protection, so nothing of it may go."


def test_a_replacement_deletes_first_unless_both_can_exist_at_once():
    web = cluster()
    named, renamed = pool(web, body={"name": "x"}), pool(web, body={"name": "y"})
    assert [deletes_first(*pair) for pair in ((web, web), (named, named))] == [True, True]
    assert [deletes_first(*pair) for pair in ((pool(web), pool(web)), (renamed, named))] == [False, False]
    assert deletes_first(cluster(deletes_first=False), web) is False
    assert deletes_first(replace(web, key=web.key._replace(address="elsewhere")), web) is None
