"""The real Pulumi engine, against the sandbox's stand-in providers."""

import pytest

from tests.engine.project import Project
from tests.support import config


@pytest.fixture(scope="session", autouse=True)
def _short_lived_engines():
    """An engine lives for a second or two, and would spend a tenth of that on collecting garbage."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GOGC", "400")
        yield


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def _deployed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("deployed"))
    project.up(config({"clusterguard:keypairs": None}))
    return project


@pytest.fixture
def deployed(_deployed, tmp_path):
    """A project with a protected cluster of two pools deployed, and an empty journal."""
    return _deployed.copy(tmp_path / "project")
