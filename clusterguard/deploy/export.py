"""Asks the engine's own executable for the stack's state. This imports little, so that the export can start early."""

import json
import subprocess
from typing import Any

from clusterguard.deploy.engine import Engine
from clusterguard.readers.errors import InputError

_LONGEST_ERROR = 500


class Export:
    """A running `pulumi stack export`, in the engine's folder and environment, and so on the engine's backend."""

    def __init__(self, engine: Engine, stack: str) -> None:
        self._engine, self.stack = engine, stack
        self._process: subprocess.Popen[bytes] | InputError
        try:
            self._process = self._start()
        except InputError as error:
            self._process = error

    def result(self) -> Any:
        if isinstance(self._process, InputError):
            raise self._process
        return _finish(self._process)

    def with_secrets(self) -> Any:
        """The state again, decrypted. That needs the passphrase or key in the engine's environment."""
        return _finish(self._start("--show-secrets"))

    def cancel(self) -> None:
        if not isinstance(self._process, InputError):
            self._process.kill()
            self._process.communicate()

    def _start(self, *flags: str) -> subprocess.Popen[bytes]:
        engine = self._engine
        # Options meant for the outer command, such as a policy pack or a file to write, are not for this one.
        variables = {name: value for name, value in engine.variables.items() if not name.startswith("PULUMI_OPTION_")}
        try:
            return subprocess.Popen(
                [engine.executable, "stack", "export", "--stack", self.stack, "--non-interactive", *flags],
                cwd=engine.folder,
                env=variables | {"PULUMI_SKIP_UPDATE_CHECK": "true"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise InputError(f"{engine.executable} cannot be run: {error.strerror}") from None


def _finish(process: subprocess.Popen[bytes]) -> Any:
    output, errors = process.communicate()
    if process.returncode:
        cause = errors.decode(errors="replace").strip()[-_LONGEST_ERROR:]
        raise InputError(f"`pulumi stack export` failed: {cause}")
    try:
        return json.loads(output)
    except RecursionError, ValueError:
        raise InputError("`pulumi stack export` printed something other than a state") from None
