"""Runs a command with no network but loopback, since cloud providers call out by default.

    python -m tools.e2e.isolation COMMAND [ARGUMENT...]

The command gets a process namespace too, so nothing that it starts outlives it.
"""

import fcntl
import os
import signal
import socket
import struct
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def is_isolated() -> bool:
    ipv4_routes = Path("/proc/self/net/route").read_text().splitlines()[1:]
    ipv6 = Path("/proc/self/net/ipv6_route")
    ipv6_routes = ipv6.read_text().splitlines() if ipv6.exists() else []
    return not ipv4_routes and all(route.split()[-1] == "lo" for route in ipv6_routes)


def require_isolation() -> None:
    if not is_isolated():
        raise RuntimeError(
            "Real providers run only with no network: use `make e2e` or `python -m tools.e2e.isolation`."
        )


def exec_isolated(*command: str) -> NoReturn:
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    namespaces = ["unshare", *as_root, "--net", "--pid", "--mount-proc", "--kill-child"]
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    os.execvpe("unshare", [*namespaces, sys.executable, "-P", __file__, *command], environment)


def _be_first_process(command: list[str]) -> NoReturn:
    """Brings loopback up, then reaps orphans until the command ends."""
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        pid, status = os.wait()
        if pid == child.pid:
            sys.exit(os.waitstatus_to_exitcode(status))


if __name__ == "__main__":
    if os.getpid() == 1 and is_isolated():
        _be_first_process(sys.argv[1:])
    exec_isolated(*sys.argv[1:])
