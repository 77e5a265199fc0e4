import subprocess

from tests.support import ROOT, doc_blocks, write
from tools.e2e import install


def test_actionlint_passes_our_workflow_and_the_one_in_the_docs(tmp_path):
    (shown,) = [block for _, block in doc_blocks("yaml") if block.startswith("on:")]
    workflows = [*ROOT.glob(".github/workflows/*.yaml"), write(tmp_path / "shown.yaml", shown)]
    result = subprocess.run([install.actionlint(), *workflows], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
