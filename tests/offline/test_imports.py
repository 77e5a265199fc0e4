"""What importing our modules loads. Start-up is much of a small run's time, so a slow package waits to be used."""

import subprocess
import sys

import pytest

from tests.support import ROOT

PROVIDER_SDKS = {"pulumi_gcp", "pulumi_kubernetes", "pulumi_openstack"}
SELDOM_NEEDED = {"cryptography", "dateutil", "kubernetes"}


def printed_by(program, *flags):
    return subprocess.check_output([sys.executable, *flags, "-c", program], cwd=ROOT, text=True)


@pytest.mark.parametrize(
    ("module", "unloaded"),
    [
        ("cloud.diff", {"pydantic"}),
        ("commands.check", {"pulumi", "pydantic", *SELDOM_NEEDED}),
        ("platforms.gke.checks", {"pulumi", "pydantic", *SELDOM_NEEDED}),
        ("packs", {"grpc", "pulumi", "pydantic"}),
        ("program", {"clusterguard.deploy.guard", "pydantic", *PROVIDER_SDKS}),
        ("deploy.guard", {*PROVIDER_SDKS, *SELDOM_NEEDED}),
        ("components", {"pulumi_gcp.container._inputs", "pulumi_gcp.compute._inputs", *SELDOM_NEEDED}),
    ],
)
def test_an_entry_point_leaves_unloaded_what_it_may_not_need(module, unloaded):
    loaded = printed_by(f"import sys, clusterguard.{module}; print(*sys.modules)").split()
    assert f"clusterguard.{module}" in loaded
    assert unloaded.isdisjoint(loaded), unloaded.intersection(loaded)


@pytest.mark.parametrize("flags", [["-OO"], ["-X", "lazy_imports=all"]], ids=" ".join)
def test_the_interpreters_flags_change_no_rule(flags):
    program = (
        "from clusterguard.platforms.registry import RULEBOOK;"
        "print([(rule.id, rule.reason, rule.remedy) for rule in RULEBOOK.rules.values()])"
    )
    usual = printed_by(program)
    assert "gke-field-replaces" in usual
    assert printed_by(program, *flags) == usual
