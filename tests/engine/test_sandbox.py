import pytest

from tests.engine.project import gke
from tests.support import WEB, write


def test_it_needs_no_key_ignores_the_real_backend_and_writes_to_no_file_of_the_project(project, tmp_path, monkeypatch):
    real = tmp_path / "real"
    real.mkdir()
    monkeypatch.setenv("PULUMI_BACKEND_URL", real.as_uri())
    write(project.folder / "Pulumi.yaml", f"name: shop\nruntime: python\nbackend: {{url: '{real.as_uri()}'}}\n")
    secrets = {"secretsprovider": "gcpkms://projects/none", "encryptedkey": "bm9uZQ==", "environment": ["shared"]}
    write(project.stack_file, [secrets | {"config": gke({f"{WEB}/nodeCidr": {"secure": "v1:abc"}})}])

    def files():
        return {
            path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file() and ".sandbox" not in path.parts
        }

    before = files()
    assert "gkeClusters.web.nodeCidr [not-checked]" in project.up()
    project.pulumi("stack", "rm", "--yes", "--force")
    assert files() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ("login", "file:///"),
        ("config", "set", "a", "b"),
        ("up", "--cwd", ".."),
        ("up", "-C.."),
        ("stack", "change-secrets-provider"),
        (),
    ],
)
def test_it_passes_on_nothing_that_would_leave_it(project, arguments):
    assert project.clusterguard("sandbox", "--", *arguments, fails=True).startswith("clusterguard: The sandbox")


def test_it_says_how_to_get_pulumi(cli, tmp_path, monkeypatch):
    write(tmp_path / "Pulumi.yaml", "name: shop\nruntime: python\n")
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    assert "pulumi.com/docs/install" in cli("sandbox", "--", "up").err
