"""How to start each engine, and how to read what it leaves in its working folder."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from driver.findings import sanitizer_environment
from driver.targets import Target, contents, store

LONGEST_INPUT = 20480
# The report of a finding comes from a second run, so the search needs no stacks and little quarantine.
FAST_ASAN = "quarantine_size_mb=16:malloc_context_size=2:allocator_release_to_os_interval_ms=-1"


@dataclass(frozen=True)
class Launch:
    target: Target
    program: Path
    corpus: Path  # shared by all runs of the target, under either engine
    work: Path  # of this run; the engine's output goes to work/log
    seed: int


@dataclass(frozen=True)
class Progress:
    execs: int = 0
    edges: int = 0
    all_edges: int = 0


@dataclass(frozen=True)
class Suspects:
    crashes: list[bytes]
    slow: list[bytes]


class Engine(Protocol):
    name: str

    def command(self, launch: Launch) -> tuple[list[str], dict[str, str]]: ...

    def progress(self, work: Path) -> Progress: ...

    def has_crashed(self, work: Path) -> bool: ...


def text_of(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""


def last_number(pattern: str, text: str) -> int:
    found = re.findall(pattern, text, re.MULTILINE)
    return int(found[-1]) if found else 0


def harvest(work: Path, corpus: Path) -> Suspects:
    """Takes what a run of either engine left, even a run that was killed."""

    def read(*patterns: str) -> list[bytes]:
        return [path.read_bytes() for pattern in patterns for path in sorted(work.glob(pattern))]

    store(contents(work / "default" / "queue"), corpus)
    return Suspects(read("crash-*", "leak-*", "oom-*", "default/crashes/id*"), read("timeout-*", "default/hangs/id*"))


class LibFuzzer:
    name = "libfuzzer"

    def command(self, launch: Launch) -> tuple[list[str], dict[str, str]]:
        argv = [
            str(launch.program),
            f"-seed={launch.seed}",
            f"-dict={launch.target.dictionary}",
            f"-max_len={LONGEST_INPUT}",
            f"-artifact_prefix={launch.work}/",
            "-entropic_scale_per_exec_time=1",
            "-timeout=60",
            "-print_final_stats=1",
            "-print_funcs=0",
            "-close_fd_mask=3",
            str(launch.corpus),
        ]
        return argv, sanitizer_environment(symbols=False, asan=FAST_ASAN)

    def progress(self, work: Path) -> Progress:
        log = text_of(work / "log")
        return Progress(
            max(last_number(r"^#(\d+)\t", log), last_number(r"^stat::number_of_executed_units: (\d+)", log)),
            last_number(r"^#\d+\t.* cov: (\d+)", log),
            last_number(r"\((\d+) inline 8-bit counters\)", log),
        )

    def has_crashed(self, work: Path) -> bool:
        return any(work.glob("crash-*"))


@dataclass
class Afl:
    mutator: Path
    name: str = "afl"

    def command(self, launch: Launch) -> tuple[list[str], dict[str, str]]:
        argv = ["afl-fuzz", "-i", str(launch.corpus), "-o", str(launch.work), "-s", str(launch.seed), "-m", "none"]
        argv += ["-t", "10000", "-G", str(LONGEST_INPUT), "-x", str(launch.target.dictionary)]
        # None of these needs root, and a crash is still seen when the system collects core dumps, only later.
        switches = ["NO_UI", "NO_AFFINITY", "SKIP_CPUFREQ", "I_DONT_CARE_ABOUT_MISSING_CRASHES", "FAST_CAL"]
        # Trimming cuts at random places, which leaves nothing of a profile.
        env = {f"AFL_{switch}": "1" for switch in [*switches, "DISABLE_TRIM"]}
        if launch.target.name not in ("lists", "demangle", "dwarf"):
            env["AFL_CUSTOM_MUTATOR_LIBRARY"] = str(self.mutator)
        sanitizers = sanitizer_environment(symbols=False, asan=f"{FAST_ASAN}:detect_leaks=0")
        return [*argv, "--", str(launch.program)], sanitizers | env

    def progress(self, work: Path) -> Progress:
        """The statistics are written once a minute and at the end, and the plot's rows in between."""
        stats = text_of(work / "default" / "fuzzer_stats")
        plot = text_of(work / "default" / "plot_data")
        return Progress(
            max(last_number(r"^execs_done +: (\d+)", stats), last_number(r", (\d+), \d+$", plot)),
            max(last_number(r"^edges_found +: (\d+)", stats), last_number(r", (\d+)$", plot)),
            last_number(r"^total_edges +: (\d+)", stats),
        )

    def has_crashed(self, work: Path) -> bool:
        return any(work.glob("default/crashes/id*"))
