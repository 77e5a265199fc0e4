import pytest
import yaml

from clusterguard import VERSION
from clusterguard.starter.requirement import requirement_from
from tests.support import write

GIT = {"vcs": "git", "commit_id": "a" * 40, "requested_revision": "main"}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ({"url": "https://git.test/cg", "vcs_info": GIT}, f"git+https://git.test/cg@{'a' * 40}"),
        ({"url": "https://me:hunter2@git.test/cg", "vcs_info": GIT}, f"git+https://git.test/cg@{'a' * 40}"),
        ({"url": "https://${TOKEN}@git.test/cg", "vcs_info": GIT}, f"git+https://${{TOKEN}}@git.test/cg@{'a' * 40}"),
        ({"url": "ssh://git@git.test/cg", "vcs_info": GIT}, f"git+ssh://git@git.test/cg@{'a' * 40}"),
        ({"url": "file:///src/cg", "vcs_info": GIT}, f"git+file:///src/cg@{'a' * 40}"),
        ({"url": "https://x.test/a.zip", "subdirectory": "cg"}, "https://x.test/a.zip#subdirectory=cg"),
        ({"url": "file:///my%20src", "dir_info": {"editable": True}}, "file:///my%20src"),
    ],
)
def test_the_requirement_names_the_source_without_its_credentials(source, expected):
    assert requirement_from(source) == f"clusterguard @ {expected}"


def test_a_copy_from_an_index_is_named_by_its_version():
    assert requirement_from(None) == f"clusterguard=={VERSION}"


def test_the_project_names_its_environment_and_what_goes_in_it(cli, tmp_path):
    assert cli("init", "new").status == 0
    options = yaml.safe_load((tmp_path / "new" / "Pulumi.yaml").read_text())["runtime"]["options"]
    assert options == {"toolchain": "pip", "virtualenv": ".venv"}
    first, *_, last = (tmp_path / "new" / "requirements.txt").read_text().splitlines()
    assert (first.startswith("clusterguard"), last) == (True, "pip")
    assert {".venv/", ".sandbox/"} <= set((tmp_path / "new" / ".gitignore").read_text().split())
    assert cli("check", "new").status == 0


def test_a_repositorys_own_lists_are_kept_and_a_workflow_is_never_overwritten(cli, tmp_path):
    ignored = write(tmp_path / "a" / ".gitignore", "mine\n")
    assert ".gitignore was kept" in cli("init", "a").out
    assert ignored.read_text() == "mine\n"
    write(tmp_path / "b" / ".github" / "workflows" / "clusterguard.yaml", "mine\n")
    assert cli("init", "b").status == 2
    assert not (tmp_path / "b" / "Pulumi.yaml").exists()


def test_in_a_folder_of_a_repository_the_workflows_know_where_the_project_is(cli, tmp_path):
    (tmp_path / ".git").mkdir()
    assert "repository's root" in cli("init", "infra/my: clusters").out
    workflows = (tmp_path / "infra" / "my: clusters" / ".github" / "workflows").iterdir()
    assert [yaml.safe_load(each.read_text())["env"]["PROJECT"] for each in workflows] == ["infra/my: clusters"] * 2


def test_the_sandbox_says_what_to_do_when_no_environment_has_pip(cli, monkeypatch):
    cli("init", ".")
    monkeypatch.setattr("clusterguard.sandbox.workspace.find_spec", lambda name: None)
    assert "uv pip install" in cli("sandbox", "--", "preview").err


def test_the_first_cluster_has_deletion_protection(cli, tmp_path):
    cli("init", "old")
    cli("init", "new")
    file = tmp_path / "new/stacks/Pulumi.dev.yaml"
    file.write_text(file.read_text().replace("europe-west1", "europe-west4"))
    assert "It has deletion protection" in cli("check", str(file), "--old", "old/stacks/Pulumi.dev.yaml").out
