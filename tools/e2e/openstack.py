"""Real Keystone and Nova's real API, on SQLite. Keypairs need no other service and no message queue."""

import json
import secrets
import shutil
import sqlite3
import sysconfig
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from tools.e2e import install
from tools.e2e.isolation import require_isolation
from tools.e2e.servers import Server, free_port, is_listening
from tools.setup import cached, run

REGION = "RegionOne"
ADMIN = "admin"  # the user, its password and its project

KEYSTONE_CONF = """
[DEFAULT]
use_stderr = true
[database]
connection = sqlite:///{folder}/keystone.db
[identity]
password_hash_rounds = 4
[token]
expiration = 86400
[fernet_tokens]
key_repository = {folder}/fernet
[fernet_receipts]
key_repository = {folder}/fernet
[credential]
key_repository = {folder}/fernet
"""
NOVA_CONF = """
[DEFAULT]
use_stderr = true
transport_url = fake:/
state_path = {folder}
my_ip = 127.0.0.1
[database]
connection = sqlite:///{folder}/nova.db
[api_database]
connection = sqlite:///{folder}/nova-api.db
[oslo_concurrency]
lock_path = {folder}
[keystone_authtoken]
auth_type = password
auth_url = {auth_url}
www_authenticate_uri = {auth_url}
interface = public
username = admin
password = admin
project_name = admin
user_domain_id = default
project_domain_id = default
"""


def _configure(folder: Path, auth_url: str) -> None:
    (folder / "keystone.conf").write_text(KEYSTONE_CONF.format(folder=folder))
    (folder / "nova.conf").write_text(NOVA_CONF.format(folder=folder, auth_url=auth_url))
    shutil.copy(install.openstack_packages() / "usr/share/nova-common/api-paste.ini", folder)


def _script(name: str) -> list[str]:
    """Debian's packages are built for Debian's interpreter."""
    return ["/usr/bin/python3", str(install.openstack_packages() / "usr/bin" / name)]


def _environment(folder: Path) -> dict[str, str]:
    packages = install.openstack_packages()
    return {
        "PYTHONPATH": str(packages / "usr/lib/python3/dist-packages"),
        "LD_LIBRARY_PATH": str(packages / "usr/lib" / sysconfig.get_config_var("MULTIARCH")),
        "HOME": str(folder),
        "OS_NOVA_CONFIG_DIR": str(folder),
    }


def _migrate(folder: Path) -> None:
    _configure(folder, auth_url="http://127.0.0.1/v3")
    keystone = [*_script("keystone-manage"), f"--config-file={folder}/keystone.conf"]
    nova = [*_script("nova-manage"), f"--config-file={folder}/nova.conf"]
    for command in (
        [*keystone, "fernet_setup", "--keystone-user=root", "--keystone-group=root"],
        [*keystone, "db_sync"],
        [*keystone, "bootstrap", f"--bootstrap-password={ADMIN}", f"--bootstrap-region-id={REGION}"],
        [*nova, "api_db", "sync"],
        [*nova, "db", "sync", "--local_cell"],
    ):
        run(*command, cwd=folder, **_environment(folder))


def _call(method: str, url: str, token: str = "", body: object = None) -> Any:
    """The answer's JSON or, after logging in, the token, which Keystone sends in a header."""
    headers = {"Content-Type": "application/json"}
    if token:
        headers["X-Auth-Token"] = token
    content = json.dumps(body).encode() if body else None
    with urlopen(Request(url, content, headers, method=method)) as response:
        return response.headers["X-Subject-Token"] or json.loads(response.read() or "{}")


def _log_in(auth_url: str, name: str, password: str) -> str:
    named = {"name": name, "domain": {"id": "default"}}
    identity = {"methods": ["password"], "password": {"user": named | {"password": password}}}
    body = {"auth": {"identity": identity, "scope": {"project": named}}}
    return str(_call("POST", f"{auth_url}/auth/tokens", body=body))


class OpenStack:
    def __init__(self, folder: Path) -> None:
        require_isolation()
        shutil.copytree(cached("openstack-zed-databases", _migrate), folder, dirs_exist_ok=True)
        keystone_port, self._nova_port = free_port(), free_port()
        self.auth_url = f"http://127.0.0.1:{keystone_port}/v3"
        self.compute_url = f"http://127.0.0.1:{self._nova_port}/v2.1"
        _configure(folder, self.auth_url)
        for file in folder.glob("*.db"):
            # Keystone keeps a read open while it writes, which the default journal answers with "locked".
            with closing(sqlite3.connect(file)) as database:
                database.execute("pragma journal_mode = wal")

        def serve(script: str, port: int, *flags: str) -> Server:
            command = [*_script(script), "--host=127.0.0.1", f"--port={port}", "--", *flags]
            return Server(folder / f"{script}.log", command, _environment(folder))

        self._keystone = serve("keystone-wsgi-public", keystone_port, f"--config-file={folder}/keystone.conf")
        self._nova = serve("nova-api-wsgi", self._nova_port)
        self._keystone.wait_until(lambda: is_listening(keystone_port))
        self._token = _log_in(self.auth_url, ADMIN, ADMIN)
        for kind, url in (("identity", self.auth_url), ("compute", self.compute_url)):
            service = self._create("service", name=kind, type=kind)
            self._create("endpoint", service_id=service, interface="public", url=url, region_id=REGION)
        self._nova.wait_until(lambda: is_listening(self._nova_port))

    def new_user(self) -> OpenStackUser:
        """An ordinary member of a project of its own. Keypairs belong to a user, so it starts with none."""
        name, password = f"user-{secrets.token_hex(4)}", secrets.token_hex()
        project = self._create("project", name=name, domain_id="default")
        user = self._create("user", name=name, password=password, domain_id="default")
        role = _call("GET", f"{self.auth_url}/roles?name=member", self._token)["roles"][0]["id"]
        _call("PUT", f"{self.auth_url}/projects/{project}/users/{user}/roles/{role}", self._token)
        return OpenStackUser(self, name, password, _log_in(self.auth_url, name, password))

    @contextmanager
    def nova_stopped(self) -> Iterator[None]:
        self._nova.stop()
        try:
            yield
        finally:
            self._nova.start()
            self._nova.wait_until(lambda: is_listening(self._nova_port))

    def close(self) -> None:
        self._nova.stop()
        self._keystone.stop()

    def _create(self, kind: str, **fields: str) -> str:
        return str(_call("POST", f"{self.auth_url}/{kind}s", self._token, {kind: fields})[kind]["id"])


@dataclass(frozen=True)
class OpenStackUser:
    cloud: OpenStack
    name: str
    password: str
    token: str

    @property
    def config(self) -> dict[str, str]:
        return {}

    @property
    def environment(self) -> dict[str, str]:
        return {
            "OS_AUTH_URL": self.cloud.auth_url,
            "OS_REGION_NAME": REGION,
            "OS_USERNAME": self.name,
            "OS_PASSWORD": self.password,
            "OS_PROJECT_NAME": self.name,
            "OS_USER_DOMAIN_NAME": "Default",
            "OS_PROJECT_DOMAIN_NAME": "Default",
        }

    def keypairs(self) -> dict[str, dict[str, str]]:
        """What Nova holds, by name: each one's `public_key` and `fingerprint`."""
        listed = _call("GET", f"{self.cloud.compute_url}/os-keypairs", self.token)["keypairs"]
        return {item["keypair"]["name"]: item["keypair"] for item in listed}

    def add_keypair(self, name: str, public_key: str) -> None:
        body = {"keypair": {"name": name, "public_key": public_key}}
        _call("POST", f"{self.cloud.compute_url}/os-keypairs", self.token, body)

    def delete_keypair(self, name: str) -> None:
        _call("DELETE", f"{self.cloud.compute_url}/os-keypairs/{name}", self.token)
