"""The package, installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.offline.test_base import git
from tests.support import ROOT, write


def run(*command, status=0, **options):
    result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert bool(result.returncode) == bool(status), result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_init_check_and_the_sandbox_work_and_refuse_a_destructive_edit(tmp_path, source):
    copy = tmp_path / "source"
    for name in ("clusterguard", "components", "policies"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    for command in (("init",), ("add", "."), ("commit", "--message", "First")):
        git(*command, folder=copy)

    # A new environment that borrows the pinned dependencies, but not the checkout's editable install.
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    write(next(venv.glob("lib/*/site-packages")) / "dependencies.pth", sysconfig.get_path("purelib"))
    pip, offline = (venv / "bin" / "python", "-m", "pip"), ("--no-deps", "--no-index", "--no-build-isolation")
    if source == "wheel":
        run(*pip, "wheel", *offline, "--wheel-dir", tmp_path, copy)
    run(
        *pip,
        "install",
        *offline,
        "--ignore-installed",
        *(tmp_path.glob("*.whl") if source == "wheel" else [f"git+{copy.as_uri()}"]),
    )
    shutil.rmtree(copy)

    def clusterguard(*arguments, status=0):
        path = os.pathsep.join((str(venv / "bin"), os.environ["PATH"]))
        return run(
            venv / "bin" / "clusterguard", *arguments, status=status, cwd=project, env=os.environ | {"PATH": path}
        )

    (project := tmp_path / "my clusters").mkdir()
    clusterguard("init", ".")
    stack = project / "stacks" / "Pulumi.dev.yaml"
    assert "no findings" in clusterguard("check")
    packs = clusterguard("packs").strip()
    assert packs.startswith(str(venv))
    clusterguard("sandbox", "--", "up", "--yes", "--skip-preview", "--policy-pack", packs)
    stack.write_text(edited := stack.read_text().replace("europe-west1", "europe-west4"))
    assert "[gke-field-replaces]" in clusterguard("sandbox", "--", "up", "--yes", "--policy-pack", packs, status=1)
    clusterguard("init", ".", status=2)
    assert stack.read_text() == edited


def test_the_demo_runs_and_leaves_the_checkout_alone():
    before = [path.read_bytes() for path in sorted(ROOT.glob("stacks/*"))]
    output = run(sys.executable, "-m", "tools.demo", cwd=ROOT)
    assert "[kops-etcd-volume-frozen]" in output
    assert [path.read_bytes() for path in sorted(ROOT.glob("stacks/*"))] == before
