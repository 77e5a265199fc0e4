"""Fixtures for tests on the real providers. Run them with `make e2e`, which allows no network but loopback.

`google`, `openstack` and `kube_api` each have the `config` and `environment` that point their provider at them.
`new_stack` applies both.
"""

import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tests.e2e.stack import Stack
from tools.e2e import install
from tools.e2e.fake_google import FakeGoogle
from tools.e2e.isolation import is_isolated
from tools.e2e.kube_api import KubeApi
from tools.e2e.openstack import OpenStack
from tools.e2e.relay import install_plugins
from tools.setup import BIN, CACHE, ROOT


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Sends the tests that need a real server to one worker, so that it starts once."""
    for item in items:
        if servers := [name for name in ("openstack", "kube_api") if name in item.fixturenames]:
            item.add_marker(pytest.mark.xdist_group("+".join(servers)))


@pytest.fixture(scope="session", autouse=True)
def _only_loopback():
    if not is_isolated():
        pytest.fail("These tests run only with no network: use `make e2e`.", pytrace=False)


@pytest.fixture
def google():
    """An empty `FakeGoogle` for this test alone."""
    with closing(FakeGoogle()) as fake:
        yield fake


@pytest.fixture(scope="session")
def _openstack_servers(tmp_path_factory):
    with closing(OpenStack(tmp_path_factory.mktemp("openstack"))) as cloud:
        yield cloud


@pytest.fixture
def openstack(_openstack_servers):
    """A new `OpenStackUser` of real Keystone and Nova, with no keypairs."""
    return _openstack_servers.new_user()


@pytest.fixture(scope="session")
def _kube_servers(tmp_path_factory):
    with closing(KubeApi(tmp_path_factory.mktemp("kubernetes"))) as server:
        yield server


@pytest.fixture
def kube_api(_kube_servers):
    """A real `KubeApi` with no custom resources or Secrets. Its kubeconfig context is `rig`."""
    yield _kube_servers
    _kube_servers.clear()


@pytest.fixture
def new_stack(tmp_path):
    """`new_stack(project, *clouds, name=..., config=...)` makes a `Stack`, pointed at the given cloud fixtures.

    A project under the test's `tmp_path` is used in place, and any other is copied there. A test's stacks share one
    backend, so they can refer to each other. Its PATH has `pulumi`, `clusterguard` and `kubectl`.
    """
    backend = tmp_path / "state"
    backend.mkdir(exist_ok=True)
    install_plugins(tmp_path / "pulumi-home")

    def make(project: Path, *clouds, name="test", config=None):
        if not project.is_relative_to(tmp_path):
            project = shutil.copytree(project, tmp_path / f"{project.name}-{name}", symlinks=True)
        # Built from nothing, so that no real credentials reach a provider.
        environment = {
            "PATH": os.pathsep.join(map(str, [BIN, install.kubernetes_programs(), os.environ["PATH"]])),
            "HOME": str(tmp_path),
            "XDG_CACHE_HOME": str(CACHE.parent),
            "PULUMI_HOME": str(tmp_path / "pulumi-home"),
            "PULUMI_BACKEND_URL": backend.as_uri(),
            "PULUMI_STACK": name,
            "PULUMI_CONFIG_PASSPHRASE": "",
            "PULUMI_SKIP_UPDATE_CHECK": "true",
            "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        }
        settings = {}
        for cloud in clouds:
            environment |= cloud.environment
            settings |= cloud.config
        stack = Stack(project, name, environment)
        stack.cloud_settings = settings
        stack.run("stack", "init", name)
        if settings := settings | (config or {}):
            stack.configure(settings)
        return stack

    return make


@pytest.fixture
def guarded(new_stack, tmp_path):
    """`guarded(config, *clouds)` makes a `Stack` of our own program."""

    def make(config, *clouds, name="test"):
        folder = tmp_path / f"guarded-{name}"
        shutil.copytree(ROOT / "keys", folder / "keys")
        shutil.copy(ROOT / "__main__.py", folder)
        (folder / "Pulumi.yaml").write_text("name: clusterguard\nruntime: python\n")
        stack = new_stack(folder, *clouds, name=name)
        stack.replace_config(config)
        return stack

    return make
