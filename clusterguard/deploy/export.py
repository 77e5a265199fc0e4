"""Asks the Pulumi CLI for the stack's state. This imports little, so that the export can overlap the rest."""

import json
import os
import shutil
import subprocess
import threading
from typing import Any, NamedTuple

import pulumi

from clusterguard.readers.errors import InputError
from clusterguard.sandbox import PROJECT_VARIABLE


class Engine(NamedTuple):
    executable: str
    folder: str
    arguments: list[str]


def engine() -> Engine:
    """The `pulumi` that started this process."""
    import psutil

    try:
        return next(
            Engine(each.exe(), each.cwd(), each.cmdline()[1:])
            for each in psutil.Process().parents()
            if each.name() in ("pulumi", "pulumi.exe")
        )
    except (psutil.Error, StopIteration):
        raise InputError("the pulumi process that started this one cannot be found") from None


def is_destroying() -> bool:
    """Under `destroy --run-program`, nothing else tells a program that it is not being deployed."""
    try:
        return not {"destroy", "down", "dn"}.isdisjoint(engine().arguments)
    except InputError:
        return False


def project_root() -> str:
    return os.environ.get(PROJECT_VARIABLE) or pulumi.get_root_directory() or os.curdir


def export_for_program() -> "Export | None":
    """None in an inline Automation API program, where the CLI could read another backend than the workspace's."""
    if threading.current_thread() is not threading.main_thread():
        return None
    return Export(f"{pulumi.get_organization()}/{pulumi.get_project()}/{pulumi.get_stack()}", project_root())


class Export:
    """A running `pulumi stack export`. It runs in the project's folder, whose Pulumi.yaml may choose the backend."""

    def __init__(self, stack: str, folder: str | None) -> None:
        """Without `folder`, the engine's own is taken."""
        self._stack, self._folder = stack, folder
        try:
            self._process: subprocess.Popen[bytes] | InputError = self._start()
        except InputError as error:
            self._process = error

    def result(self) -> Any:
        if isinstance(self._process, InputError):
            raise self._process
        return self._finish(self._process)

    def with_secrets(self) -> Any:
        """The state again, decrypted. That needs the passphrase or key in the environment."""
        return self._finish(self._start("--show-secrets"))

    def _start(self, *flags: str) -> "subprocess.Popen[bytes]":
        cli = shutil.which("pulumi") or engine().executable
        folder = self._folder or (os.curdir if os.environ.get("PULUMI_BACKEND_URL") else engine().folder)
        # Options meant for the outer command, such as a policy pack or a file to write, are not for this one.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PULUMI_OPTION_")}
        command = [cli, "stack", "export", "--stack", self._stack, "--non-interactive", *flags]
        pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        try:
            return subprocess.Popen(
                command, cwd=folder, env=environment | {"PULUMI_SKIP_UPDATE_CHECK": "true"}, **pipes
            )
        except OSError as error:
            raise InputError(f"{cli} cannot be run: {error.strerror}") from None

    def _finish(self, process: "subprocess.Popen[bytes]") -> Any:
        output, errors = process.communicate()
        if process.returncode:
            raise InputError(f"`pulumi stack export` failed: {errors.decode(errors='replace').strip()[-500:]}")
        try:
            return json.loads(output)
        except (RecursionError, ValueError):
            raise InputError("`pulumi stack export` printed something other than a state") from None
