#!/usr/bin/env python3
"""Usage: bench/archive.py PROFVET FOLDER [RUNS]

Compares merging a tar.zst of FOLDER with `zstd -t` and a merge of the folder itself. Exits with 1 if it takes more than
1.3 times as long as those two together, or more than 16 MiB beyond the plain merge."""

import filecmp
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import medians

MOST_TIME = 1.3
MOST_MIB = 16


def compare(profvet: str, folder: Path, runs: int) -> bool:
    subprocess.run(["tar", "--zstd", "--sort=name", "-cf", "all.tar.zst", "-C", folder.parent, folder.name], check=True)
    commands = {
        "zstd -t": ["zstd", "-qt", "all.tar.zst"],
        "merge of the folder": [profvet, "merge", str(folder), "-o", "plain"],
        "merge of the archive": [profvet, "merge", "all.tar.zst", "-o", "packed"],
    }
    unpack, plain, packed = costs = medians(list(commands.values()), runs)
    if not filecmp.cmp("plain", "packed", shallow=False):
        sys.exit("the two merges differ")
    for name, cost in zip(commands, costs, strict=True):
        print(f"{name:22} {cost.wall:6.3f} s, {cost.peak_mib:6.1f} MiB")
    ratio = packed.wall / (unpack.wall + plain.wall)
    extra = packed.peak_mib - plain.peak_mib
    print(f"{ratio:.2f} times as long (at most {MOST_TIME}), and {extra:.1f} MiB more (at most {MOST_MIB})")
    return ratio <= MOST_TIME and extra <= MOST_MIB


def main() -> int:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    profvet, folder = (Path(word).resolve() for word in sys.argv[1:3])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        return 0 if compare(str(profvet), folder, int(sys.argv[3]) if sys.argv[3:] else 11) else 1


if __name__ == "__main__":
    sys.exit(main())
