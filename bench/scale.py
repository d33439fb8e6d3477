"""Times ten times the files, the functions and the stacks, check beside merge, and one tiny file."""

import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from memory_workload import STACKS, record
from timing import PEER, bare_median, medians

TINY = str(Path(__file__).resolve().parent.parent / "corpus" / "raw" / "v10-fe.profraw")
RUNS = 3


def show(label: str, *commands: list[str], runs: int = RUNS) -> None:
    costs = medians(list(commands), runs)
    print(
        f"| {label} | " + " | ".join(f"{cost.wall:.4f} s, {cost.peak_mib:.0f} MiB" for cost in costs) + " |", flush=True
    )


def write_runs(tool: str, folder: Path, functions: int) -> None:
    """Ten raw files of one made-up program."""
    rng = random.Random(1)
    folder.mkdir()
    with open(folder / "text", "w") as out:
        for number in range(functions):
            counts = [rng.choice((0, 0, 0, number)) for _ in range(1 + number % 9)]
            print(f"_ZN7product6module{number:x}8functionEj", 24, len(counts), *counts, sep="\n", file=out)
    subprocess.run([tool, "convert", folder / "text", "--to", "raw", "--llvm", "22", "-o", folder / "0"], check=True)
    (folder / "text").unlink()
    for copy in range(1, 10):
        shutil.copy(folder / "0", folder / str(copy))


def main() -> None:
    tool = sys.argv[1]
    merge = [tool, "merge", "-o", "ours.out"]
    print("| measurement | first | second |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory(dir=".") as folder:
        for copy in range(10):
            shutil.copytree("small-files", f"{folder}/{copy}")
        show("2,000 files, then 20,000", [*merge, f"{folder}/0"], [*merge, folder])
    with tempfile.TemporaryDirectory(dir=".") as folder:
        write_runs(tool, Path(folder, "small"), 80_000)
        write_runs(tool, Path(folder, "large"), 800_000)
        show("80,000 functions, then 800,000", [*merge, f"{folder}/small"], [*merge, f"{folder}/large"])
    with tempfile.TemporaryDirectory(dir=".") as folder:
        record(10 * STACKS, Path(folder, "large"))
        resolve = [*merge, "--profiled-binary=memory/app"]
        show("100,000 stacks, then 1,000,000", [*resolve, "memory/app.memprofraw"], [*resolve, f"{folder}/large"])
    for workload in ("one-binary", "small-files"):
        show(f"{workload}: `merge`, then `check`", [*merge, workload], [tool, "check", workload], runs=9)
    tiny = [bare_median([*command, TINY], 41) for command in ([PEER, "merge", "-o", "peer.out"], merge)]
    print(f"| one tiny file: llvm-profdata, then profvet | {tiny[0]:.4f} s | {tiny[1]:.4f} s |")


if __name__ == "__main__":
    main()
