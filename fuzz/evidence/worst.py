#!/usr/bin/env python3
"""Shows that the worst inputs of 1 MiB are handled or refused within 3 s of CPU time and 1 GiB.

Each input goes through every command, with the options that add work. One that a limit refuses is first weakened until
it is just within the limits, which costs more. Exits with 1 if a run exceeds a bound or crashes."""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from encoding import MIB, Budget, Builder
from tools import ROOT, argument_parser, keep
from worst_instr import INSTR_INPUTS
from worst_memprof_raw import PROFILED_BINARY, RAW_MEMORY_INPUTS
from worst_memprof_section import SECTION_INPUTS
from worst_memprof_yaml import YAML_INPUTS
from worst_sample import SAMPLE_INPUTS

MEMPROF_INPUTS = SECTION_INPUTS | RAW_MEMORY_INPUTS | YAML_INPUTS
INPUTS = INSTR_INPUTS | SAMPLE_INPUTS | MEMPROF_INPUTS
MOST_SECONDS, MOST_MIB = 3.0, 1024
# A run that is far over the bounds is ended.
CAPS = ("prlimit", "--cpu=10", f"--as={4 << 30}", "--core=0")
HALVINGS, REFINEMENTS = 20, 4


@dataclass(frozen=True)
class Run:
    command: str
    status: int
    limit: str  # the one that refused the input, if any
    seconds: float
    mib: float

    @property
    def within_bounds(self) -> bool:
        return self.status in (0, 1) and self.seconds <= MOST_SECONDS and self.mib <= MOST_MIB


def commands_for(name: str, path: Path) -> dict[str, list[str]]:
    """The input's path follows each."""
    field = ROOT / "tests" / "data" / "field"
    binary = ROOT / "tests" / "data" / "correlate" / "binary.elf"
    healthy = field / ("tally-ir.profraw" if name not in SAMPLE_INPUTS else "sample.prof")
    lines = {
        "check": "check",
        "report": "check --format=sarif --verbose",
        "hot": "check --require-hot=(a|n)*x$",
        "baseline": f"check --baseline={path} --max-stale=0 --min-overlap=100 --min-total=100",
        "binary": f"check --binary={binary}",
        "merge": f"merge -o OUT --salvage {path}",
        "filter": "merge -o OUT --no-function=(a|n)*x$",
        "show": "show --all-functions --counts --ic-targets --detailed-summary --topn=100000",
        "diff": f"diff {path}",
        "diff json": f"diff --format=json {healthy}",
        "diff all": f"diff --format=markdown --top=1000000 {healthy}",
        "overlap": f"overlap --value-cutoff=0 --function=n {path}",
        "explain": "explain",
        "repair": "repair -o OUT",
        "text": "convert --to=text --allow-loss -o OUT",
        "json": "convert --to=json --allow-loss -o OUT",
    }
    if name in INSTR_INPUTS:
        lines |= {to: f"convert --to={to} --allow-loss -o OUT" for to in ("indexed", "raw")}
        lines |= {
            "raw sum": f"merge -o OUT --raw {path}",
            "order": "order",
            "supplement": f"merge -o OUT --sparse --supplement-instr-with-sample={field / 'sample.prof'}",
        }
    elif name in MEMPROF_INPUTS:
        lines |= {to: f"convert --to={to} --allow-loss -o OUT" for to in ("yaml", "folded")}
        lines |= {f"version {v}": f"merge -o OUT --memprof-version={v} --memprof-full-schema" for v in (0, 2, 4)}
        lines["show memory"] = "show --memory"
    else:
        lines |= {to: f"convert --to={to} --allow-loss -o OUT" for to in ("binary", "compbinary", "gcov")}
        lines |= {layout: f"merge -o OUT --convert-sample-profile-layout={layout}" for layout in ("flat", "nest")}
        lines |= {
            "compressed": "merge -o OUT --compress-all-sections",
            "cold": "merge -o OUT --sample-merge-cold-context --use-md5",
            "fit": "merge -o OUT --compress-all-sections --output-size-limit=4000",
            "show json": "show --show-format=json",
            "supplement": f"merge -o OUT {field / 'tally-ir.profraw'} --supplement-instr-with-sample",
        }
    if name in RAW_MEMORY_INPUTS:
        resolving = [
            command for command, line in lines.items() if line.startswith(("check", "convert", "merge", "show"))
        ]
        lines |= {command: f"{lines[command]} --profiled-binary={PROFILED_BINARY}" for command in resolving}
    return {command: line.replace("-o OUT", f"-o {os.devnull}").split() for command, line in lines.items()}


def measure(command: str, argv: list[str]) -> Run:
    """Only the last of the output is kept, since it can be hundreds of megabytes."""
    with subprocess.Popen([*CAPS, *argv], stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        last = b""
        while process.stdout and (piece := process.stdout.read(MIB)):
            last = piece
        limit = re.search(rb"\(limit ([a-z-]+)\)", last)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = usage.ru_utime + usage.ru_stime
    return Run(command, process.returncode, limit[1].decode() if limit else "", seconds, usage.ru_maxrss / 1024)


class Bench:
    def __init__(self, profvet: Path, folder: Path, meter: ProcessPoolExecutor) -> None:
        self.profvet, self.folder, self.meter = profvet, folder, meter

    def write(self, label: str, build: Builder, strength: float) -> Path:
        data = build(Budget(MIB, strength))
        if len(data) > MIB:
            sys.exit(f"{label} has {len(data)} bytes")
        path = self.folder / label
        path.write_bytes(data)
        return path

    def run(self, command: str, words: list[str], path: Path) -> Run:
        return self.meter.submit(measure, command, [str(self.profvet), *words, str(path)]).result()

    def limit_of(self, name: str, path: Path) -> str:
        return self.run("check", commands_for(name, path)["check"], path).limit

    def weakened(self, name: str) -> Path:
        """About the strongest form of the input that no limit refuses."""

        def is_refused(strength: float) -> bool:
            return bool(self.limit_of(name, self.write("trial", INPUTS[name], strength)))

        low = next((0.5**step for step in range(1, HALVINGS) if not is_refused(0.5**step)), 0.0)
        high = 2 * low
        for _ in range(REFINEMENTS):
            middle = (low + high) / 2
            low, high = (low, middle) if is_refused(middle) else (middle, high)
        return self.write(f"{name}-weakened", INPUTS[name], low)

    def strongest(self, name: str) -> Path:
        """Weakening takes long, so an input that the folder has already is used again."""
        weakened = self.folder / f"{name}-weakened"
        if weakened.exists():
            return weakened
        path = self.write(name, INPUTS[name], 1.0)
        return self.weakened(name) if self.limit_of(name, path) else path

    def report(self, name: str, path: Path, kept_in: Path | None) -> list[Run]:
        runs = [self.run(command, words, path) for command, words in commands_for(name, path).items()]
        slowest, largest = max(runs, key=lambda run: run.seconds), max(runs, key=lambda run: run.mib)
        cost = f"{slowest.seconds:.2f} s ({slowest.command}), {largest.mib:.0f} MiB ({largest.command})"
        print(f"{path.name}: {runs[0].limit or 'read'}, at most {cost}", flush=True)
        for run in runs:
            if not run.within_bounds:
                print(f"  OVER: {run.command}: status {run.status}, {run.seconds:.2f} s, {run.mib:.0f} MiB")
                keep(path, kept_in)
        return runs


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("only", nargs="?", default="", metavar="REGEX", help="the inputs to try (default: all)")
    parser.add_argument("--inputs", type=Path, metavar="DIR", help="build the inputs in this folder, for the next run")
    args = parser.parse_args()
    chosen = [name for name in INPUTS if re.search(args.only, name)]
    if not chosen:
        parser.error(f"the inputs are {', '.join(INPUTS)}")
    runs: list[Run] = []
    # A child's peak memory starts at its parent's, so runs start from a process that is forked while it is small.
    with ProcessPoolExecutor(1) as meter, tempfile.TemporaryDirectory() as folder:
        meter.submit(int).result()
        bench = Bench(args.build / "profvet", args.inputs or Path(folder), meter)
        for name in chosen:
            runs += bench.report(name, bench.strongest(name), args.keep)
    over = sum(not run.within_bounds for run in runs)
    cost = f"{max(run.seconds for run in runs):.2f} s and {max(run.mib for run in runs):.0f} MiB"
    print(f"all: {len(chosen)} inputs, {len(runs)} runs, at most {cost}, {over} over the bounds")
    return int(over > 0)


if __name__ == "__main__":
    sys.exit(main())
