"""`inherit`, and errors about a value that the entry does not write."""

import json
from datetime import date

import pytest

from clusterguard.core.admit import Run, admit
from clusterguard.core.graph import Deployed
from clusterguard.core.rules import VALIDATION, Rulebook, rule
from clusterguard.core.snapshot import Snapshot
from clusterguard.platforms.gke.kinds import POOL
from clusterguard.readers.config import ConfigReader
from tests.support import GENERAL, WEB, config, stack, write

SHARED = "clusterguard:defaults"
PROJECT = """name: shop
runtime: python
config:
  clusterguard:defaults:
    value:
      gkeCluster: {resourceLabels: {team: web}}
      nodePool:
        nodeConfig: {diskSizeGb: 50}
"""
LABEL = {"gkeCluster": {"resourceLabels": {"tier": "gold"}}}


@pytest.fixture(autouse=True)
def project(tmp_path):
    return write(tmp_path / "Pulumi.yaml", PROJECT)


def test_hiding_the_projects_settings_unasked_is_an_error_only_if_it_changes_what_is_deployed(check):
    hiding, hidden = stack({SHARED: LABEL}), [("shared-settings-hidden", "defaults")]
    result = check(hiding, stack())
    assert result.errors == hidden
    assert "gkeClusters.web.resourceLabels.team" in result.out
    assert check(hiding).warnings == hidden
    (finding,) = check(stack({SHARED: LABEL, f"{WEB}/resourceLabels/a": "b"}), hiding).findings
    assert (finding["severity"], finding["existing"]) == ("warning", True)


def test_inherit_merges_or_hides(check):
    def edited(**own):
        result = check(stack({SHARED: LABEL | own}), stack())
        assert result.errors == []
        report = json.loads(result.out)
        return {each["path"].rpartition(".")[2] for each in report["changes"] + report["without_effect"]}

    assert edited(inherit=True) == {"tier"}
    assert edited(inherit=True, nodePool={"nodeConfig": {"diskSizeGb": None}}) == {"tier", "diskSizeGb"}
    assert edited(inherit=False) == {"tier", "team", "diskSizeGb"}


def test_inherit_must_be_a_boolean_and_have_a_project(check, project):
    assert ("schema", "defaults.inherit") in check(stack({SHARED: {"inherit": "yes"}})).errors
    project.unlink()
    assert check(stack({SHARED: {"inherit": True}})).errors == [("schema", "defaults.inherit")]


@pytest.mark.parametrize("own", [{}, {SHARED: LABEL | {"inherit": True}}])
def test_a_conflict_with_a_shared_setting_says_where_that_is_written(check, project, own):
    write(
        project,
        PROJECT.replace("resourceLabels: {team: web}", "loggingConfig: {enableComponents: [SYSTEM_COMPONENTS]}"),
    )
    (finding,) = check(stack(own, {f"{WEB}/loggingService": "logging.googleapis.com/kubernetes"})).findings
    assert "`loggingConfig` comes from the shared settings, at Pulumi.yaml:6." in finding["message"]


def test_a_conflict_with_one_of_our_defaults_says_so_whatever_the_rule():
    """The rule is made up, since our defaults give way to the conflicts that we know of."""

    @rule("made-up", POOL, VALIDATION)
    def made_up(pool, context):
        """Spot nodes cannot be shielded.

        Keep one.
        """
        is_shielded = pool["nodeConfig.shieldedInstanceConfig.enableSecureBoot"].flag
        if pool["nodeConfig.spot"].flag and is_shielded and context.owner(pool)["enableShieldedNodes"].flag:
            yield pool["nodeConfig.spot"].problem("This conflicts.")

    new = ConfigReader(config(), read_file=str).whole(Deployed())
    (finding,) = admit(Snapshot(), new, Run(Rulebook({POOL: lambda: [made_up]}), date(2027, 1, 1))).findings
    assert finding.message == (
        "This conflicts. `nodeConfig.shieldedInstanceConfig` is one of our defaults. "
        "The cluster's `enableShieldedNodes` is one of our defaults."
    )


def test_an_error_about_what_the_entry_writes_names_no_other_source(check):
    (finding,) = check(stack({f"{GENERAL}/nodeCount": 2})).findings
    assert "defaults" not in finding["message"]
    assert "shared" not in finding["message"]
