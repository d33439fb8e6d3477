"""Times one command, with a warm page cache."""

import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

PEER = "llvm-profdata-22"


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mib: float


def measure(*argv: str) -> Cost:
    start = time.perf_counter()
    command = ["/usr/bin/time", "-f", "%U %S %M", "-o", "usage", *argv]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    wall = time.perf_counter() - start
    user, system, peak = map(float, Path("usage").read_text().split())
    return Cost(wall, user + system, peak / 1024)


def bare_median(argv: list[str], runs: int) -> float:
    """Wall seconds of a command so short that starting `time` would count. Its output is the word after -o."""
    walls = []
    for _ in range(runs):
        Path(argv[argv.index("-o") + 1]).unlink(missing_ok=True)
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawnp(argv[0], argv, os.environ), 0)
        walls.append(time.perf_counter() - start)
        if status:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), argv)
    return statistics.median(walls)


def median_of(costs: tuple[Cost, ...]) -> Cost:
    return Cost._make(statistics.median(column) for column in zip(*costs, strict=True))


def medians(commands: list[list[str]], runs: int) -> list[Cost]:
    """The commands take turns, so that a slow spell of the machine meets them all. The last also warms the cache."""
    measure(*commands[-1])
    rounds = [[measure(*command) for command in commands] for _ in range(runs)]
    return [median_of(costs) for costs in zip(*rounds, strict=True)]
