"""The real Pulumi engine, against the sandbox's stand-in providers."""

import json

import pytest

from tests.engine.project import NAMED, OUR_PROGRAM, Project, gke, pools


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
def _originals():
    return {}


@pytest.fixture
def deploy(_originals, tmp_path_factory, tmp_path):
    """`deploy(config, program)` gives a deployed project with an empty journal. It deploys each pair only once."""

    def copy(settings, program=OUR_PROGRAM):
        key = (json.dumps(settings), program)
        if key not in _originals:
            original = Project(tmp_path_factory.mktemp("original"))
            original.program(program)
            original.up(settings)
            _originals[key] = original
        return _originals[key].copy(tmp_path / "project")

    return copy


@pytest.fixture
def deployed(deploy):
    """A protected cluster with two pools and a network of its own."""
    return deploy(gke())


@pytest.fixture
def two_pools(deploy):
    """The same on an existing network."""
    return deploy(pools())


@pytest.fixture
def named_pool(deploy):
    """The same again, with a fixed name for the pool `general`."""
    return deploy(pools(NAMED))
