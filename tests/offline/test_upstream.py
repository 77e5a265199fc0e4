"""Edits that upstream's own validators labelled.

Each tests/data/upstream/NAME.yaml is a suite. NAME.left-out.txt beside it lists the faults that we do not catch, one on
each line as `ID: why`. One that is caught after all fails, so that the list stays true.
"""

import pytest
import yaml

from tests.support import ROOT, unshared

FOLDER = ROOT / "tests" / "data" / "upstream"
SUITES = {path.stem: yaml.load(path.read_text(), yaml.CSafeLoader) for path in sorted(FOLDER.glob("*.yaml"))}
CASES = {f"{name}/{case['id']}": (name, case) for name, suite in SUITES.items() for case in suite["cases"]}
LEFT_OUT = {
    f"{name}/{line.partition(':')[0]}"
    for name in SUITES
    for line in (FOLDER / f"{name}.left-out.txt").read_text().splitlines()
}


def edit(documents, pointer, value):
    selector, *steps = (step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/"))
    kind, _, name = selector.partition(":")
    (position,) = [
        number
        for number, each in enumerate(documents)
        if each["kind"] == kind and (not name or each["metadata"]["name"] == name)
    ]
    *parents, last = position, *steps
    holder = documents
    for step in parents:
        holder = holder[int(step)] if isinstance(holder, list) else holder.setdefault(step, {})
    if isinstance(holder, list):
        at = len(holder) if last == "-" else int(last)
        holder[at : at + 1] = [] if value is None else [value]
    elif value is None:
        del holder[last]
    else:
        holder[last] = value


def side(suite, case, name):
    documents = unshared(SUITES[suite]["base"])
    for pointer, value in (*(case.get("both") or {}).items(), *(case.get(name) or {}).items()):
        edit(documents, pointer, unshared(value))
    return documents


@pytest.mark.parametrize("name", CASES)
def test_case(check, name):
    suite, case = CASES[name]
    result = check(side(suite, case, "new"), side(suite, case, "old") if "old" in case else None)
    if case["allowed"]:
        assert (result.status, result.errors) == (0, [])
        return
    # A warning will do where the verdict can depend on upstream's version.
    found = result.errors + result.warnings if case["kind"] in ("validity", "type") else result.errors
    is_caught = any(path.startswith(case["path"]) for rule, path in found if rule != "not-checked")
    assert is_caught == (name not in LEFT_OUT), result.out


def test_only_faults_of_validity_are_left_out():
    assert [name for name in LEFT_OUT if CASES[name][1].get("kind") != "validity"] == []
