"""The CPU time of a running process and its descendants."""

import contextlib
import os
from collections import defaultdict
from pathlib import Path


def cpu_seconds(root: int) -> float:
    """Read from /proc, since AFL++ kills its last children without waiting for them, which hides them from rusage."""
    children = defaultdict(list)
    ticks = {}
    for path in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):  # it has just ended
            fields = (path / "stat").read_bytes().rpartition(b")")[2].split()
            children[int(fields[1])].append(int(path.name))
            ticks[int(path.name)] = sum(map(int, fields[11:15]))
    family = [root]
    for pid in family:
        family.extend(children[pid])
    return sum(ticks.get(pid, 0) for pid in family) / os.sysconf("SC_CLK_TCK")
