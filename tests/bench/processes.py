"""Runs a command, and measures it with all the workers and solvers that it starts."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

CHALKCHECK = Path(sys.executable).with_name("chalkcheck")
_SAMPLE_EVERY = 0.1  # seconds


class Run(NamedTuple):
    output: str
    wall: float
    cpu: float
    megabytes: float  # the most that all its processes held at once


def run(
    *command: str | Path,
    statuses: Sequence[int] = (0, 1),
    cache: str | None = None,
    text: bytes = b"",
    pin: bool = False,
) -> Run:
    """From a cold cache, unless one is given. `pin` keeps it to one core. It exits if the run fails."""
    with (
        tempfile.TemporaryDirectory() as cold,
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write(text)
        given.seek(0)
        pinning = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))] if pin else []
        environment = {**os.environ, "CHALKCHECK_CACHE": cache or cold}
        start, cpu, most = time.perf_counter(), {}, 0
        process = subprocess.Popen([*pinning, *command], stdin=given, stdout=output, stderr=errors, env=environment)
        with ThreadPoolExecutor(1) as waiter:
            end = waiter.submit(lambda: (process.wait(), time.perf_counter())[1])
            while not wait([end], _SAMPLE_EVERY).done:
                with suppress(psutil.Error):
                    family = [own := psutil.Process(process.pid), *own.children(recursive=True)]
                    cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
                    most = max(most, sum(member.memory_info().rss for member in family))
        wall = end.result() - start
        output.seek(0)
        errors.seek(0)
        printed = output.read().decode()
        if process.returncode not in statuses or not printed:
            sys.exit(f"{command[:3]} failed with status {process.returncode}\n{errors.read().decode()[-2000:]}")
        return Run(printed, wall, sum(cpu.values()), most / 1e6)
