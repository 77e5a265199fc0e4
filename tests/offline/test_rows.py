"""Each kind of row, on a spec that keeps to it and on one that does not."""

from datetime import date

import pytest

from clusterguard.core.context import Context
from clusterguard.core.fields import Field
from clusterguard.core.paths import render
from clusterguard.core.values import PENDING
from clusterguard.platforms import rows, text_formats
from clusterguard.platforms.conditions import any_of, equals, is_set, is_unset
from clusterguard.platforms.tables import Table, under
from clusterguard.platforms.text_formats import INT_OR_PERCENT, LABEL_KEY, Format, amount, seconds


def problems(body, *table):
    return list(Table(table)(Field(None, body), Context(roots={}, today=date(2030, 1, 1))))


def version(text):
    return {"spec": {"kubernetesVersion": text}}


ROWS = {
    "choice": (rows.choice("a", "x", "y"), {"a": ""}, {"a": "z"}, "a"),
    "even-empty": (rows.choice("a", "x").even_empty(), {}, {"a": ""}, "a"),
    "empty-item": (rows.choice("a[]", "x"), {"a": ["x"]}, {"a": ["x", ""]}, "a[1]"),
    "between": (rows.between("a.*", 1, 5), {"a": {"b": 5}}, {"a": {"b": 0}}, "a.b"),
    "unless": (rows.at_least("a", 5).unless(0), {"a": 0}, {"a": 4}, "a"),
    "duration": (rows.at_most("{a,b}", "1h", seconds), {"a": "60m"}, {"b": "1h1s"}, "b"),
    "above": (rows.above("a", 0), {"a": "1m"}, {"a": "0Gi"}, "a"),
    "not-above": (rows.not_above("a", "b"), {"a": 3}, {"a": 3, "b": 0}, "a"),
    "not-below": (rows.not_below("a", "b"), {"a": "1Gi", "b": "1G"}, {"a": "1G", "b": "1Gi"}, "a"),
    "formatted": (rows.formatted("a", INT_OR_PERCENT), {"a": 3}, {"a": "3"}, "a"),
    "keys": (rows.keys("a", LABEL_KEY), {"a": {"b/c": ""}}, {"a": {"b c": ""}}, "a.b c"),
    "required": (rows.required("a[].b.c"), {}, {"a": [{}]}, "a[0].b.c"),
    "under": (under("a", rows.required("b")), {}, {"a": {}}, "a.b"),
    "forbidden": (rows.forbidden("a"), {"a": False}, {"a": {}}, "a"),
    "needs": (under("a", rows.needs("b", is_set("/c"))), {"a": {"b": 1}, "c": {}}, {"a": {"b": 1, "c": 1}}, "a.b"),
    "excludes": (rows.excludes("a", is_unset("b")).only("x"), {"a": "y"}, {"a": "x"}, "a"),
    "when": (rows.required("a").when(any_of(equals("b", 1), is_set("c"))), {"b": 2}, {"b": 1}, "a"),
    "removed": (rows.removed("a", "1.30"), {"a": 1} | version("1.4"), {"a": 1} | version("v1.30.0"), "a"),
    "only-from": (rows.only_from("a", "1.30"), {"a": 1}, {"a": 1} | version("1.29.9"), "a"),
    "unique": (rows.unique("a", "[].b"), {"a": [{}, {}]}, {"a": [{"b": "x"}, {"b": "x"}]}, "a[1].b"),
    "at-most-one": (rows.at_most_one("a", "b", "c"), {"a": {"c": {}}}, {"a": {"b": {}, "c": {}}}, "a.c"),
    "at-least-one": (rows.at_least_one("a", "b", "c"), {"a": {"c": 1}}, {"a": {}}, "a"),
    "no-longer": (rows.no_longer("a", 1), {"a": [1]}, {"a": [1, 2]}, "a"),
}


@pytest.mark.parametrize(("row", "sound", "faulty", "path"), ROWS.values(), ids=ROWS)
def test_row(row, sound, faulty, path):
    assert problems(sound, row) == []
    (problem,) = problems(faulty, row)
    assert (render(problem.field.path), problem.message[-1], problem.remedy[-1]) == (path, ".", ".")


def test_a_row_words_its_condition_and_its_reason():
    row = rows.choice("a", "Public", "None").when(equals("b", True)).warns("Newer versions differ.")
    (problem,) = problems({"a": "public", "b": True}, row)
    assert (problem.severity, problem.message) == (
        "warning",
        'When `b` is true, this must be Public or None, not "public". Did you mean Public? Newer versions differ.',
    )


def test_an_unknown_value_is_reported_where_it_is_and_the_other_rows_go_on():
    found = problems({"a": PENDING, "d": 1}, rows.required("a.b.c"), rows.needs("d", is_set("a")), rows.forbidden("d"))
    assert [(each.field.path, each.unknown) for each in found] == [(("a",), PENDING), (("a",), PENDING), (("d",), None)]


@pytest.mark.parametrize("name", [name for name, each in vars(text_formats).items() if isinstance(each, Format)])
def test_a_format_takes_its_example_and_not_any_text(name):
    wanted = getattr(text_formats, name)
    assert wanted.accepts(wanted.example)
    assert not wanted.accepts(f"? {wanted.example}")


def test_durations_and_quantities_are_measured_as_go_does():
    assert [seconds(each) for each in ("1h30m", "-.5s", "0", "30", "1d", "", 30)] == [5400, -0.5, 0, *[None] * 4]
    assert [amount(each) for each in ("2Ki", "500m", "1e3", "1E", 7, "1GB", "1K", "")] == [
        *(2048, 0.5, 1000, 1e18, 7),
        *[None] * 3,
    ]


def test_a_quantity_without_digits_is_zero_as_in_kubernetes():
    assert [amount(each) for each in ("Gi", "m", "+", ".", "-.")] == [0] * 5
