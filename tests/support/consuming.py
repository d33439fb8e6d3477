"""Runs of one program for merge --consume, and strace as a means to disturb it at a chosen system call."""

import os
import re
from collections import Counter
from pathlib import Path

from support.command import CORPUS, PROFVET, run, write
from support.instr import counters_in, counters_of, stored_text

RUN = (CORPUS / "raw/v10-ir.profraw").read_bytes()
ONE_RUN = counters_in(stored_text("raw/v10-ir.profraw").read_text())
# LeakSanitizer cannot work in a process that is traced.
TRACED = {**os.environ, "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}


def add_runs(*paths):
    for path in paths:
        write(path, RUN)


def runs_in(path):
    """How many runs a sum holds. Every counter must agree."""
    counters = counters_of(path)
    runs = sum(map(sum, counters.values())) // sum(map(sum, ONE_RUN.values()))
    assert counters == {name: [count * runs for count in counts] for name, counts in ONE_RUN.items()}
    return runs


def files_below(folder="."):
    """With any hidden folder, so that an empty one that is left behind shows."""
    paths = Path(folder).rglob("*")
    return sorted(str(path.relative_to(folder)) for path in paths if not path.is_dir() or path.name.startswith("."))


def under_strace(log, options, arguments):
    return ["strace", "-o", log, *options, PROFVET, "merge", "--consume", "-j1", *arguments]


def file_calls(log, arguments):
    """Runs a merge. From its first look at the output on, gives each call on files as (name, its number among the
    calls of that name, line)."""
    run(*under_strace(log, ["-y", "-s", "0", "-e", "trace=%file,%desc,%fstatfs"], arguments), env=TRACED)
    seen, calls = Counter(), []
    for line in Path(log).read_text().splitlines():
        if match := re.match(r"(\w+)\(", line):
            seen[match[1]] += 1
            if match[1] not in ("execve", "mmap", "mmap2") and (calls or "sum" in line.replace("consum", "")):
                calls.append((match[1], seen[match[1]], line))
    return calls


def disturbing(call, effect):
    name, number, _ = call
    return ["-e", f"trace={name}", "-e", f"inject={name}:{effect}:when={number}"]
