"""Times commands, with a warm page cache."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PEER, COVERAGE_PEER = "llvm-profdata-22", "llvm-cov-22"
CORES = len(os.sched_getaffinity(0))


class Cost(NamedTuple):
    wall: float
    peak_mib: float


def remove_output(argv: list[str]) -> None:
    """Freeing the last run's output is no part of the next run's work."""
    for word in {"-o", ">"}.intersection(argv):
        Path(argv[argv.index(word) + 1]).unlink(missing_ok=True)


def measure(argv: list[str]) -> Cost:
    """The command may end in `>` and a file for what it prints."""
    remove_output(argv)
    words, printed = (argv[:-2], argv[-1]) if ">" in argv else (argv, os.devnull)
    with tempfile.NamedTemporaryFile("r") as usage, open(printed, "wb") as out:
        command = ["/usr/bin/time", "-f", "%M", "-o", usage.name, *words]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=out, stderr=subprocess.DEVNULL)
        wall = time.perf_counter() - start
        return Cost(wall, int(usage.read()) / 1024)


def bare_median(argv: list[str], runs: int) -> float:
    """Wall seconds of a command so short that starting `time` would count."""
    walls = []
    for _ in range(runs):
        remove_output(argv)
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawnp(argv[0], argv, os.environ), 0)
        walls.append(time.perf_counter() - start)
        if status:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), argv)
    return statistics.median(walls)


def reading_time(paths: list[str]) -> float:
    """Wall seconds that one `cat` on each core takes to read its share of the files."""
    shares = [paths[core::CORES] for core in range(min(CORES, len(paths)))]
    start = time.perf_counter()
    readers = [subprocess.Popen(["cat", *share], stdout=subprocess.DEVNULL) for share in shares]
    for reader in readers:
        if reader.wait():
            raise subprocess.CalledProcessError(reader.returncode, "cat")
    return time.perf_counter() - start


def median_of(costs: tuple[Cost, ...]) -> Cost:
    return Cost._make(statistics.median(column) for column in zip(*costs, strict=True))


def medians(commands: list[list[str]], runs: int) -> list[Cost]:
    """The commands take turns, so that a slow spell of the machine meets them all. The last also warms the cache."""
    measure(commands[-1])
    rounds = [[measure(command) for command in commands] for _ in range(runs)]
    return [median_of(costs) for costs in zip(*rounds, strict=True)]
