"""Makes .venv, with `clusterguard` and `pulumi` ready in .venv/bin. Uses the standard library alone."""

from __future__ import annotations

import fcntl
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from pathlib import Path

# A later CLI can add its own traceback to a refusal when it runs with SDK 3.272, which our requirements allow.
PULUMI_VERSION = "3.277.0"
MINIMUM_PYTHON = (3, 15)
MINIMUM_GO = (1, 27)
LANGUAGE_HOST = "pulumi-language-python"

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / "bin"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clusterguard"
PINS = (ROOT / "requirements.txt", ROOT / "tools" / "requirements-dev.txt")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path = ROOT, **environment: str) -> None:
    """Runs one step, with a sign of life while it lasts. Its output is shown only if it fails."""
    started = time.monotonic()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, cwd=cwd, env={**os.environ, **environment}, stdout=output, stderr=output)
        while process.returncode is None:
            try:
                process.wait(timeout=20)
            except subprocess.TimeoutExpired:
                say(f"  still working ({time.monotonic() - started:.0f} s)")
        if process.returncode:
            output.seek(0)
            sys.exit(f"{output.read()}\nThis step failed: {shlex.join(map(str, command))}")


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder in the user's cache, which `fill` fills if it is missing.

    It is filled under another name and then renamed, so an interrupted run never leaves half a folder.
    """
    folder = CACHE / name
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with (CACHE / f".{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                partial = CACHE / f".{name}.partial"
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                fill(partial)
                partial.rename(folder)
    return folder


def go(*arguments: str | Path, cwd: Path) -> None:
    run("go", *arguments, cwd=cwd, CGO_ENABLED="0", GOWORK="off")


def has_go() -> bool:
    if not shutil.which("go"):
        return False
    printed = subprocess.run(["go", "version"], capture_output=True, text=True).stdout
    found = re.search(r"go(?P<major>\d+)\.(?P<minor>\d+)", printed)
    return found is not None and (int(found["major"]), int(found["minor"])) >= MINIMUM_GO


def install_packages() -> None:
    # The checkout's path is part of the digest, because an editable install breaks when the checkout moves.
    inputs = [bytes(ROOT), *(file.read_bytes() for file in (*PINS, ROOT / "pyproject.toml"))]
    digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()
    stamp = VENV / "installed.sha256"
    if stamp.exists() and stamp.read_text() == digest and (BIN / "python").exists():
        return
    stamp.unlink(missing_ok=True)
    if not (BIN / "python").exists() or not (BIN / "pip").exists():
        say("Making .venv")
        venv.create(VENV, clear=not (BIN / "python").exists(), symlinks=True, with_pip=True)
    pip = (BIN / "python", "-m", "pip", "install", "--disable-pip-version-check", "--compile")
    say("Installing the Python packages (a minute or two the first time)")
    run(*pip, *(f"--requirement={file}" for file in PINS))
    stamp.write_text(digest)


def build_pulumi(folder: Path) -> None:
    say(f"Building Pulumi {PULUMI_VERSION} with Go (about 5 minutes, once). Installing Pulumi skips this wait.")
    package = "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi"
    flags = f"-s -w -X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v{PULUMI_VERSION}"
    go("mod", "init", "tools", cwd=folder)
    go("get", "-tool", f"{package}@v{PULUMI_VERSION}", cwd=folder)
    go("build", "-ldflags", flags, "-o", "bin/pulumi", package, cwd=folder)


def download_pulumi(folder: Path) -> None:
    say(f"Downloading Pulumi {PULUMI_VERSION}")
    script = (
        "import sys, semver, pulumi.automation as automation;"
        "automation.PulumiCommand.install(sys.argv[1], semver.VersionInfo.parse(sys.argv[2]))"
    )
    run(BIN / "python", "-c", script, folder, PULUMI_VERSION)


def installed(program: str) -> Path | None:
    """The user's own copy of a program. Virtual environments are passed over, since we fill those ourselves."""
    folders = [folder for folder in os.get_exec_path() if not Path(folder, "..", "pyvenv.cfg").exists()]
    found = shutil.which(program, path=os.pathsep.join(folders))
    return Path(found).absolute() if found else None


def get_pulumi() -> Path:
    def fetch(folder: Path) -> None:
        if has_go():
            build_pulumi(folder)
        else:
            download_pulumi(folder)

    return installed("pulumi") or cached(f"pulumi-{PULUMI_VERSION}", fetch) / "bin" / "pulumi"


def write_launcher(path: Path, *command: str | Path) -> None:
    """Writes an executable that runs the command with its own arguments added."""
    script = f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n'
    if not os.access(path, os.X_OK) or path.read_text() != script:
        path.write_text(script)
        path.chmod(0o755)


def place_pulumi(source: Path) -> None:
    """Puts `pulumi` in .venv/bin: a link if it has a Python language host, or else a copy beside our stand-in.

    Pulumi looks for the host on PATH, and then beside its own file with links resolved. So a link would not find ours.
    """
    pulumi, host, partial = BIN / "pulumi", BIN / LANGUAGE_HOST, BIN / ".pulumi.partial"
    partial.unlink(missing_ok=True)
    if source.resolve().with_name(LANGUAGE_HOST).exists() or installed(LANGUAGE_HOST):
        host.unlink(missing_ok=True)
        partial.symlink_to(source)
        partial.replace(pulumi)
        return
    write_launcher(host, BIN / "python", "-P", ROOT / "tools" / "language_host.py")
    if pulumi.is_symlink() or not pulumi.exists() or pulumi.stat().st_mtime != source.stat().st_mtime:
        say("Installing Pulumi in .venv, with tools/language_host.py as a stand-in for its Python language host")
        shutil.copy2(source, partial)
        partial.replace(pulumi)


def main() -> None:
    if sys.version_info < MINIMUM_PYTHON:
        sys.exit(
            f"clusterguard needs Python 3.15 or newer, and {sys.executable} is {sys.version.split()[0]}. "
            "Name another, as in: make setup PYTHON=python3.15"
        )
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        install_packages()
        # Without this each run would compile our code again: pip skips editable installs, and the sandbox
        # does not let Python write bytecode.
        run(BIN / "python", "-m", "compileall", "-q", "clusterguard", "components", "policies")
        place_pulumi(get_pulumi())


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. Run it again to carry on.")
