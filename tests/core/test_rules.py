"""What a rule is written with: fields, the context, the rulebook, and what look-ups add."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from clusterguard.core import rules
from clusterguard.core.addresses import EntryAddress
from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem, Unreadable, repeats
from clusterguard.core.findings import ERROR, WARNING
from clusterguard.core.graph import Deployed, Directory, reachable
from clusterguard.core.observed import Observed, presumed_to_exist
from clusterguard.core.platform import ConfigEntry
from clusterguard.core.problems import is_same_fault
from clusterguard.core.resources import Provenance
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import PENDING, Unknown
from tests.core import toy
from tests.core.toy import cluster, lone, pool

WEB = cluster()


def field(raw, was=None):
    return Field(WEB, raw, was)


def test_stepping_never_fails_and_keeps_both_sides():
    root = field({"a": [{"b": 1}], "u": PENDING, "a.b": 3}, {"a": [{"b": 2}, {"b": 4}]})
    places = [root["a"][0]["b"], root["a"][1]["b"], root["a.b"], root.at(("a.b",)), root["u.x"], root["a"][0]["b.c"]]
    assert [(each.raw, each.was) for each in places] == [
        (1, 2),
        (None, 4),
        (None, None),
        (3, None),
        (PENDING, None),
        (None, None),
    ]
    assert (places[0].path, places[0].resource) == (("a", 0, "b"), WEB)
    assert [(key, each.raw) for key, each in field({"b": 1, "a": 2}).entries()] == [("a", 2), ("b", 1)]
    assert field(None).entries() == field(None).items() == []


@pytest.mark.parametrize(
    ("read", "wanted"), [(Field.items, "a list"), (Field.entries, "a map"), (lambda each: each.flag, "true or false")]
)
def test_reading_another_type_or_an_unknown_value_ends_the_rule(read, wanted):
    for raw, unknown in (("x", None), (PENDING, PENDING)):
        place = field(raw)
        with pytest.raises(Unreadable) as raised:
            read(place)
        assert raised.value.problem == Problem(place, f"This must be {wanted}.", unknown=unknown)


def test_named_items_pair_with_the_first_of_their_name():
    items = field([{"name": "y"}, {"name": "z"}], [{"name": "x"}, {"name": "y", "n": 1}, {"name": "y", "n": 2}])
    assert [(each.path[0], each.path[0].name, each.was) for each in items.named()] == [
        (0, "y", {"name": "y", "n": 1}),
        (1, "z", None),
    ]
    assert [(each.path[0], each.raw, each.was, each.resource) for each in items.removed()] == [
        (-1, None, {"name": "x"}, WEB)
    ]


def test_problems_are_worded():
    place = field(2, 1)
    assert place.problem("m") == Problem(place, "m")
    assert (place.warning("m", "r"), place.warning("m")) == (
        Problem(place, "m", WARNING, "r"),
        Problem(place, "m", WARNING),
    )
    assert place.not_checked("why") == Problem(place, "", unknown=Unknown("why"))
    assert place.frozen("So.", "r") == Problem(place, "This changes from 1 to 2. So.", remedy="r")
    assert place.frozen("So.").remedy == ""
    found = repeats(field(["a", "", "b", "", "a"]).items())
    assert [(each.field.path, each.message, each.remedy) for each in found] == [
        ((4,), '"a" is repeated.', "Keep one, or tell them apart.")
    ]


def test_a_fault_is_the_same_wherever_its_item_stands():
    def at(path, raw, message="m", extent=None):
        return Problem(Field(WEB, raw, None, path), message, extent=extent)

    assert is_same_fault(at(("a", 0), 1), at(("a", 1), 1))
    assert is_same_fault(at(("a",), [1]), at(("a",), [2]))
    assert is_same_fault(at(("a",), 1, extent=5), at(("a",), 1))
    for other in (at(("b",), 1), at(("a",), 2), at(("a",), 1, "n"), at(("a",), 2, extent=0)):
        assert not is_same_fault(at(("a",), 1), other)


def test_a_rule_that_knows_best_says_whether_its_fault_is_deployed():
    def severities(is_deployed):
        check = toy.too_big._replace(test=lambda root, context: [Problem(root, "m", is_deployed=is_deployed)])
        run = toy.Run(toy.rulebook([check]), toy.TODAY)
        return [each.severity for each in toy.admit(Snapshot([WEB]), Snapshot([WEB]), run).findings]

    assert (severities(True), severities(False)) == ([WARNING], [ERROR])


def test_the_context_knows_the_stack():
    adopting, member = cluster(provenance=Provenance.ADOPTED), pool(WEB)
    roots = {each.key: Field(each, each.body) for each in (adopting, member)}
    web, own = roots.values()
    named = [cluster(name, {"name": name}, retained=name == "kept") for name in ("gone", "kept")]

    def context(old):
        return Context(roots=roots, today=toy.TODAY, paired=old, removed=named, marked_secret=frozenset({"s"}))

    live = {each.key: presumed_to_exist(each) for each in (WEB, member)}
    known = context(live)
    assert (known.all(toy.POOL), known.all(toy.NOTE), known.owner(own), known.owner(web)) == ([own], [], web, None)
    assert (known.members(web, toy.POOL), known.members(own, toy.POOL), known.deployed(web)) == (
        [own],
        [],
        live[WEB.key],
    )
    assert [context(old).is_being_adopted(web) for old in (live, {WEB.key: WEB}, {})] == [True, False, False]
    assert (known.is_being_adopted(own), live[WEB.key].lifecycle.presumed) == (False, True)
    secrets = ("s", Unknown("", is_secret=True), "t", PENDING, ["s"])
    assert [known.is_secret(field(each)) for each in secrets] == [True, True, False, False, False]
    assert [known.deleted(toy.CLUSTER, name) for name in ("gone", "kept", None)] == [named[0], None, None]
    calls = []

    def work(root, given):
        calls.append((root, given))
        return len(calls)

    assert ([known.once(work, each) for each in (web, own, web)], calls) == ([1, 2, 1], [(web, known), (own, known)])


def test_a_rule_is_given_the_day_the_removals_and_the_secrets_and_a_prepared_body():
    seen = []
    kind = replace(toy.NOTE, prepare=lambda body, deployed: body | {"had": deployed})
    check = toy.misnamed._replace(kinds=(kind,), test=lambda root, context: seen.append((root, context)) or ())
    old, gone = lone(kind, "n", {"a": 1}), lone(kind, "gone")
    new = Snapshot([lone(kind, "n", {"a": 2})], marked_secret=frozenset({"s"}))
    toy.admit(Snapshot([old, gone]), new, toy.Run(toy.rulebook([check]), toy.TODAY))
    ((root, context),) = seen
    assert (root.raw, root.was) == ({"a": 2, "had": {"a": 1, "had": None}}, {"a": 1, "had": None})
    assert (context.today, context.removed, context.marked_secret, context.deployed(root)) == (
        toy.TODAY,
        [gone],
        {"s"},
        old,
    )


def test_what_is_deployed_is_indexed():
    theirs = cluster("theirs", {"name": "live"}, provenance=Provenance.EXTERNAL, id="x")
    deployed = Deployed([WEB, theirs, member := pool(WEB)])
    assert [deployed.find(cluster("new").key, keys) for keys in ([], [cluster("x").key, WEB.key])] == [None, WEB]
    assert (deployed.find(WEB.key, [theirs.key]), deployed.owner(member), deployed.owner(WEB)) == (WEB, WEB, None)
    assert [deployed.external(toy.CLUSTER, name) for name in ("live", "other", None)] == [theirs, None, None]
    reported = replace(theirs, recorded=theirs.recorded._replace(outputs={"name": "auto"}))
    directory = Directory([theirs, reported])
    assert [directory.named(toy.CLUSTER, name) for name in ("live", "auto", "x", PENDING)] == [
        [theirs],
        [reported],
        [],
        [],
    ]
    assert directory.by_urn == {"urn-x": reported}
    assert reachable(0, lambda number: [(number + 1) % 3, 1]) == [0, 1, 2]


def test_a_resource_is_copied_with_facts_and_former_keys():
    noted = WEB.with_fact(1).with_fact("a").with_fact(2).with_former_keys("x").with_former_keys("y")
    assert (noted.facts, noted.fact(int), noted.fact(list), noted.lifecycle.former_keys) == (
        ("a", 2),
        2,
        None,
        ("x", "y"),
    )
    by_entry = replace(toy.CLUSTER, protection=toy.Protection())
    assert [
        by_entry.is_protected({}, asked=True),
        by_entry.is_protected({}),
        toy.POOL.is_protected({}, asked=True),
    ] == [True, False, False]
    member = ConfigEntry(EntryAddress("s", "a"), {}, None, Deployed(), str).member("pools", "b", {"x": 1})
    assert (member.path, member.value) == (("s", "a", "pools", "b"), {"x": 1})


def test_a_look_up_corrects_both_sides_and_hides_what_the_cloud_has_for_a_secret():
    gone, profile = cluster("gone"), lone(toy.PROFILE, "p")
    written = cluster(body={"a": "mine", "b": PENDING, "c": "[secret]", "d": "plain"})
    live, informed = cluster(body={"a": "one", "b": {"x": "two", "y": 1}, "c": "three", "d": "four"}), cluster()
    observed = Observed(
        existing=[live], missing=[gone], informed=[informed], context=[profile], secrets=frozenset({"its"})
    )
    kept = cluster("kept")
    old, new = observed.applied_to(
        Snapshot([gone, kept], secrets=frozenset({"old"})), Snapshot([kept, written], secrets=frozenset({"mine"}))
    )
    assert (old.resources, new.resources) == ([kept, live], [kept, informed, profile])
    assert old.secrets == {"old", "its", "one", "two", "three"}


def test_a_rule_is_declared_by_its_docstring_and_once():
    made = toy.public.rule
    assert (made.id, made.reason, made.remedy, made.severity, made.ratchets) == (
        "public",
        "It is public.",
        "Hide it.",
        WARNING,
        True,
    )

    def wrapped(root, context):
        """Two
        lines.

        Do it.
        """

    check = rules.rule("x", toy.POOL, rules.VALIDATION, source="s")(wrapped)
    assert (check.kinds, check.test) == ((toy.POOL,), wrapped)
    assert vars(check.rule) == vars(rules.Rule("x", rules.VALIDATION, "Two lines.", "Do it.", source="s"))
    wrapped.__doc__ = "One."
    with pytest.raises(ValueError, match="the rule x must have two paragraphs"):
        rules.rule("x", toy.POOL, rules.VALIDATION)(wrapped)
    assert rules.checks_in(SimpleNamespace(a=check, b=[toy.public, 1]), SimpleNamespace(c=toy.replaces)) == (
        check,
        toy.public,
        toy.replaces,
    )
    book = toy.rulebook([check, check._replace(kinds=(toy.NOTE,)), toy.replaces], [made])
    assert (list(book.rules), book.checks_of(toy.POOL, immutability=False)) == (["public", "x", "replaces"], [check])
    assert book.checks_of(toy.POOL, immutability=True) == [toy.replaces]
    with pytest.raises(ValueError, match="The rule x is declared twice"):
        list(toy.rulebook([check, check._replace(rule=replace(check.rule))]).rules)


def test_a_platforms_checks_are_loaded_only_for_its_own_kinds():
    loaded = []

    def load():
        loaded.append(toy.POOL)
        return [toy.too_big._replace(kinds=(toy.POOL, toy.NOTE))]

    book = rules.Rulebook({toy.POOL: load, toy.NOTE: list})
    assert (book.checks_of(toy.NOTE, immutability=False), loaded) == ([], [])
    assert (len(book.checks_of(toy.POOL, immutability=False)), loaded) == (1, [toy.POOL])
    with pytest.raises(ValueError, match="would not run on a kind of another platform"):
        list(book.rules)


def test_a_rule_keeps_its_words_when_python_drops_docstrings(monkeypatch):
    monkeypatch.setattr(toy.public.test, "__doc__", None)
    assert rules.rule("x", toy.POOL, rules.VALIDATION)(toy.public.test).rule.remedy == "Hide it."
