"""Times one command, with a warm page cache."""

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


def median_of(costs: tuple[Cost, ...]) -> Cost:
    return Cost._make(statistics.median(column) for column in zip(*costs, strict=True))


def medians(commands: list[list[str]], runs: int) -> list[Cost]:
    """The commands take turns, so that a slow spell of the machine meets them all. The last also warms the cache."""
    measure(*commands[-1])
    rounds = [[measure(*command) for command in commands] for _ in range(runs)]
    return [median_of(costs) for costs in zip(*rounds, strict=True)]
