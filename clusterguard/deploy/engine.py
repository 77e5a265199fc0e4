"""Finds the Pulumi process that runs this one. Its name says nothing: Nix, for one, calls it `.pulumi-wrapped`."""

import re
from typing import NamedTuple

import psutil

from clusterguard.readers.errors import InputError

_ENGINE_ADDRESS = re.compile(r"127\.0\.0\.1:\d+")


class Engine(NamedTuple):
    executable: str
    arguments: list[str]
    folder: str
    variables: dict[str, str]
    """The environment that it was started with, which chose its backend."""

    @classmethod
    def of(cls, process: psutil.Process) -> Engine:
        return cls(process.exe(), process.cmdline()[1:], process.cwd(), process.environ())


def engine_above() -> Engine:
    """The engine gives a language host its own address as the last argument. So it is that host's parent."""
    try:
        address = None
        for process in psutil.Process().parents():
            last_argument = "".join(process.cmdline()[-1:])
            if address and last_argument != address:  # A script that wraps the host has the same argument.
                return Engine.of(process)
            if _ENGINE_ADDRESS.fullmatch(last_argument):
                address = last_argument
    except psutil.Error:
        pass
    raise InputError("the pulumi process that started this one cannot be found")


def engines_below() -> list[Engine]:
    """The Automation API runs an inline program in its own process, and the engine as a child with `--client`."""
    engines = []
    for process in psutil.Process().children(recursive=True):
        try:
            if any(argument.startswith("--client=") for argument in process.cmdline()):
                engines.append(Engine.of(process))
        except psutil.Error:
            continue  # It has just ended.
    return engines
