"""Runs commands in turn, and takes medians."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    command: Sequence[str | Path]
    folder: Path
    status: int = 0
    """The exit status that shows that it did the work meant."""
    environment: Mapping[str, str] | None = None


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.megabytes:5.0f} MB"


def run(job: Job) -> Cost:
    with tempfile.TemporaryFile() as output:
        # A child starts with its parent's peak memory, so a small process starts it and reports.
        reader, writer = os.pipe()
        meter = [sys.executable, "-S", "-E", __file__, str(writer), *map(str, job.command)]
        subprocess.run(meter, cwd=job.folder, env=job.environment, stdout=output, stderr=output, pass_fds=[writer])
        os.close(writer)
        with open(reader) as report:
            status, seconds, kilobytes = map(float, report.read().split())
        if status != job.status:
            output.seek(0)
            sys.exit(f"{job.command} ended with {status:.0f}:\n{output.read().decode()[-3000:]}")
    return Cost(seconds, kilobytes / 1024)


def side_by_side(rounds: int, *jobs: Job) -> list[Cost]:
    """Each round runs every job once, so that a busy moment slows them alike."""
    costs = zip(*([run(job) for job in jobs] for _ in range(rounds)), strict=True)
    return [Cost(*map(statistics.median, zip(*each, strict=True))) for each in costs]


if __name__ == "__main__":
    start = time.perf_counter()
    _, ending, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
    os.write(
        int(sys.argv[1]),
        f"{os.waitstatus_to_exitcode(ending)} {time.perf_counter() - start} {usage.ru_maxrss}".encode(),
    )
