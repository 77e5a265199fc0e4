import gc
import json
from dataclasses import dataclass

import pytest

from clusterguard.cli import main
from clusterguard.readers.yaml import as_text
from tests.support import write


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would go through every test case.


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def findings(self):
        return json.loads(self.out)["findings"]

    def at(self, severity):
        return [(each["rule"], each["path"]) for each in self.findings if each["severity"] == severity]

    @property
    def errors(self):
        return self.at("error")

    @property
    def warnings(self):
        return self.at("warning")


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command line in this process, in the test's folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            return Result(main([str(each) for each in arguments]), *capsys.readouterr())
        finally:
            gc.enable()

    return run


def is_stack(content):
    if isinstance(content, list):
        return bool(content) and "config" in content[0]
    text = as_text(content) if isinstance(content, bytes) else content
    return "conf" in text[:200]


def is_state(content):
    return isinstance(content, str) and '"deployment"' in content[:200]


@pytest.fixture
def check(cli, tmp_path):
    """`check(new, old)`, each a list of documents or a file's content. The report is JSON unless a flag says not."""

    def run(new, old=None, *flags, exceptions=None, stack="test"):
        name = f"Pulumi.{stack}.yaml" if is_stack(new) else "objects.yaml"
        write(tmp_path / "new" / name, new)
        if old is not None:
            flags += ("--old", write(tmp_path / "old" / ("state.json" if is_state(old) else name), old))
        if exceptions:
            flags += ("--exceptions", write(tmp_path / "exceptions.yaml", [exceptions]))
        return cli("check", f"new/{name}", "--format", "json", *flags)

    return run
