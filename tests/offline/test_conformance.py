"""Old and new versions with the verdict that upstream gives."""

import pytest

from tests.support import SUITES, documents

CASES = {f"{name}/{case['id']}": (name, case) for name, suite in SUITES.items() for case in suite["cases"]}


@pytest.mark.parametrize(("suite", "case"), CASES.values(), ids=CASES)
def test_case(check, suite, case):
    new, old = (documents(suite, case.get("both"), case.get(side)) for side in ("new", "old"))
    result = check(new, old if "old" in case else None)
    assert result.status == (not case["allowed"]), result.out
    assert case["allowed"] or any(path.startswith(case["path"]) for _, path in result.errors)
