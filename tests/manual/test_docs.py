"""Every command and config in the README and the docs."""

import json
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from clusterguard.sandbox.workspace import environment
from tests.engine.project import Project
from tests.offline.test_base import commit, git
from tests.support import ROOT, doc_blocks, doc_configs, doc_program, write
from tools.bench.jobs import OUR_PROGRAM

# Stand-ins for what needs an account or another program, or is what is running these tests.
PRELUDE = f"""
make() {{ command make --dry-run --directory '{ROOT}' "$@" > /dev/null; }}
gcloud() {{ :; }}
jq() {{ python -c 'import json, sys; print(*(each["manifest"] for each in json.load(sys.stdin).values()))'; }}
kops() {{ clusterguard check "$4"; }}
"""
PLAIN = """
import pulumi_gcp as gcp
gcp.container.Cluster("web", name="web", project="p", location="us-east1", master_authorized_networks_config={})
"""
ONPREM = "cp ../offline.py __main__.py; pulumi stack init onprem; pulumi up --yes --skip-preview"
BEFORE = {
    "README.md": "mkdir ../clusters; ln -s ../checkout/.venv ../clusters",  # in place of installing its requirements
    "check.md": ONPREM,
    "gke.md": "(cd ../plain; pulumi stack init a; pulumi up --yes; pulumi stack export --file ../checkout/plain.json)",
    "kops.md": ONPREM,
    "programs.md": "pulumi stack init dev",
}


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    folder = tmp_path / "checkout"
    for name in ("stacks", "keys", "policies"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Pulumi.yaml", "__main__.py"):
        shutil.copy(ROOT / name, folder)
    monkeypatch.chdir(folder)
    git("init")
    commit()
    git("update-ref", "refs/remotes/origin/main", "HEAD")
    (folder / ".venv").symlink_to(sys.prefix)
    return folder


@pytest.mark.parametrize("page", sorted({page for page, _ in doc_blocks("sh")}))
def test_a_pages_commands_run_in_order(checkout, tmp_path, page):
    """`pulumi` has a local backend and the stand-in providers."""
    Project(tmp_path / "plain").program(PLAIN)
    write(tmp_path / "offline.py", OUR_PROGRAM)
    script = "\n".join([PRELUDE, BEFORE.get(page, ""), *(block for name, block in doc_blocks("sh") if name == page)])
    variables = environment(tmp_path / "cloud") | {"HOME": str(tmp_path)}
    result = subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(("page", "config"), doc_configs(), ids=[page for page, _ in doc_configs()])
def test_a_config_is_admitted(check, tmp_path, page, config):
    shutil.copytree(ROOT / "keys", tmp_path / "new" / "keys")
    assert check([{"config": config}]).status == 0


def test_the_components_and_the_pack_config_work_as_shown(project):
    project.program(doc_program("import GkeCluster, NodePool"))
    (config,) = [block for page, block in doc_blocks("json") if page == "programs.md"]
    flags = ("--policy-pack", ROOT / "policies", "--policy-pack-config", write(project.folder / "config.json", config))
    assert "gke-no-binary-authorization" in project.preview({"gcp:project": "p"}, *flags, fails=True)
    project.preview()


def test_the_guarded_program_works_as_shown(project):
    project.program(doc_program("guard(also"))
    assert "Admitted" in project.preview({"gcp:project": "p"})


def test_the_example_rule_and_report_and_exceptions_are_as_shown(check):
    subprocess.run([sys.executable, "-c", doc_program("@rule")], check=True)
    (shown,) = [json.loads(block) for page, block in doc_blocks("json") if page == "check.md"]
    (exceptions,) = [yaml.safe_load(block) for _, block in doc_blocks("yaml") if block.startswith("approvals")]
    result = check("config: {clusterguard:hardening: high}", exceptions=exceptions)
    assert [rule for rule, _ in result.errors] == ["schema"]
    assert (list(json.loads(result.out)), list(result.findings[0])) == (list(shown), list(shown["findings"][0]))


def test_every_link_within_the_docs_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https://)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
