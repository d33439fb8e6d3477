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

from encoding import MIB, Budget
from tools import ROOT, argument_parser, keep
from worst_archives import ARCHIVE_INPUTS
from worst_binaries import BINARY_INPUTS, COUNTS, MAPPING_INPUTS, WEAKENED_FOR
from worst_instr import INSTR_INPUTS
from worst_memprof_raw import PROFILED_BINARY, RAW_MEMORY_INPUTS
from worst_memprof_section import SECTION_INPUTS
from worst_memprof_yaml import YAML_INPUTS
from worst_names import NAME_INPUTS, NEW, OLD
from worst_sample import SAMPLE_INPUTS

MEMPROF_INPUTS = SECTION_INPUTS | RAW_MEMORY_INPUTS | YAML_INPUTS
PROFILE_INPUTS = INSTR_INPUTS | NAME_INPUTS | SAMPLE_INPUTS | MEMPROF_INPUTS
INPUTS = PROFILE_INPUTS | ARCHIVE_INPUTS | BINARY_INPUTS
FIELD = ROOT / "tests" / "data" / "field"
COVERED = ROOT / "corpus" / "mapping" / "llvm22.elf"
HASHED = ROOT / "corpus" / "extbinary" / "llvm22-md5.prof"
MOST_SECONDS, MOST_MIB = 3.0, 1024
# A run that is far over the bounds is ended.
CAPS = ("prlimit", "--cpu=10", f"--as={4 << 30}", "--core=0")
UNUSABLE_BINARY = 2
HALVINGS, REFINEMENTS = 20, 4


@dataclass(frozen=True)
class Run:
    command: str
    status: int
    limit: str  # the one that refused the input, if any
    seconds: float
    mib: float
    is_about_input: bool  # its last words name the input, as those about a wrong option would not

    @property
    def within_bounds(self) -> bool:
        ends_well = self.status in (0, 1) or (self.status == UNUSABLE_BINARY and self.is_about_input)
        return ends_well and self.seconds <= MOST_SECONDS and self.mib <= MOST_MIB


def companion_of(path: Path) -> Path:
    """The counts for a mapping, or a profile under other names."""
    return path.with_suffix(".companion")


def lines_for_binary(name: str, path: Path) -> dict[str, str]:
    lines = {
        "check": "check",
        "explain": "explain",
        "binary": f"check {FIELD / 'sample.prof'} --binary",
        "stale": f"check {FIELD / 'sample.prof'} --max-stale=0 --binary",
        "built by": f"merge -o OUT {FIELD / 'tally-ir.profraw'} --built-by",
        "symbols": f"convert {HASHED} --to=text -o OUT --symbols",
        "debug info": "show --show-format=yaml --debug-info",
    }
    if name in MAPPING_INPUTS:
        counts = companion_of(path)
        lines |= {to: f"export --instr-profile={counts} --format={to} -o OUT" for to in ("lcov", "cobertura")}
        lines |= {
            "export": f"export --instr-profile={counts} -o OUT",
            "table": f"report --instr-profile={counts} --show-instantiation-summary --show-mcdc-summary",
            "functions": f"report --instr-profile={counts} --show-functions --Xdemangler=any --sources /a.c --object",
            "binary": f"check {counts} --binary",
        }
    return lines


def lines_for_archive() -> dict[str, str]:
    return {
        "check": "check",
        "report": "check --format=sarif --verbose --each",
        "merge": "merge -o OUT --salvage --failure-mode=all",
        "diff": f"diff {FIELD / 'tally-ir.profraw'}",
        "export": f"export {COVERED} --max-bad=100% -o OUT --instr-profile",
    }


def lines_for_profile(name: str, path: Path) -> dict[str, str]:
    binary = ROOT / "tests" / "data" / "correlate" / "binary.elf"
    healthy = FIELD / ("tally-ir.profraw" if name not in SAMPLE_INPUTS else "sample.prof")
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
    if name in INSTR_INPUTS | NAME_INPUTS:
        lines |= {to: f"convert --to={to} --allow-loss -o OUT" for to in ("indexed", "raw")}
        lines |= {
            "raw sum": f"merge -o OUT --raw {path}",
            "order": "order",
            "export": f"export {COVERED} -o OUT --instr-profile",
            "supplement": f"merge -o OUT --sparse --supplement-instr-with-sample={FIELD / 'sample.prof'}",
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
            "supplement": f"merge -o OUT {FIELD / 'tally-ir.profraw'} --supplement-instr-with-sample",
        }
    if name in NAME_INPUTS:
        lines |= {
            "renamed": f"diff --top=1000000 --write-remapping={os.devnull} {companion_of(path)}",
            "stale": f"check --max-stale=0 --baseline={companion_of(path)}",
            "folded": "convert --to=folded -o OUT",
            "symbols": f"convert {HASHED} --to=text -o OUT --symbols",
        }
    if name in RAW_MEMORY_INPUTS:
        resolving = [
            command for command, line in lines.items() if line.startswith(("check", "convert", "merge", "show"))
        ]
        lines |= {command: f"{lines[command]} --profiled-binary={PROFILED_BINARY}" for command in resolving}
    return lines


def commands_for(name: str, path: Path) -> dict[str, list[str]]:
    """The input's path follows each."""
    if name in BINARY_INPUTS:
        lines = lines_for_binary(name, path)
    else:
        lines = lines_for_archive() if name in ARCHIVE_INPUTS else lines_for_profile(name, path)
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
    refused_by = limit[1].decode() if limit else ""
    return Run(command, process.returncode, refused_by, seconds, usage.ru_maxrss / 1024, argv[-1].encode() in last)


class Bench:
    def __init__(self, profvet: Path, folder: Path, meter: ProcessPoolExecutor) -> None:
        self.profvet, self.folder, self.meter = profvet, folder, meter

    def write(self, label: str, name: str, strength: float) -> Path:
        data = INPUTS[name](Budget(MIB, strength))
        if len(data) > MIB:
            sys.exit(f"{label} has {len(data)} bytes")
        path = self.folder / label
        path.write_bytes(data)
        if name in MAPPING_INPUTS | NAME_INPUTS:
            companion_of(path).write_bytes(data.replace(OLD, NEW) if name in NAME_INPUTS else COUNTS)
        return path

    def run(self, command: str, words: list[str], path: Path) -> Run:
        return self.meter.submit(measure, command, [str(self.profvet), *words, str(path)]).result()

    def limit_of(self, name: str, path: Path) -> str:
        command = WEAKENED_FOR.get(name, "check")
        return self.run(command, commands_for(name, path)[command], path).limit

    def weakened(self, name: str) -> Path:
        """About the strongest form of the input that no limit refuses."""

        def is_refused(strength: float) -> bool:
            return bool(self.limit_of(name, self.write("trial", name, strength)))

        low = next((0.5**step for step in range(1, HALVINGS) if not is_refused(0.5**step)), 0.0)
        high = 2 * low
        for _ in range(REFINEMENTS):
            middle = (low + high) / 2
            low, high = (low, middle) if is_refused(middle) else (middle, high)
        return self.write(f"{name}-weakened", name, low)

    def strongest(self, name: str) -> Path:
        """Weakening takes long, so an input that the folder has already is used again."""
        weakened = self.folder / f"{name}-weakened"
        if weakened.exists():
            return weakened
        path = self.write(name, name, 1.0)
        return self.weakened(name) if self.limit_of(name, path) else path

    def report(self, name: str, path: Path, kept_in: Path | None) -> list[Run]:
        runs = [self.run(command, words, path) for command, words in commands_for(name, path).items()]
        slowest, largest = max(runs, key=lambda run: run.seconds), max(runs, key=lambda run: run.mib)
        cost = f"{slowest.seconds:.2f} s ({slowest.command}), {largest.mib:.0f} MiB ({largest.command})"
        print(f"{path.name}: {runs[0].limit or f'check gives {runs[0].status}'}, at most {cost}", flush=True)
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
        inputs = args.inputs or Path(folder)
        inputs.mkdir(parents=True, exist_ok=True)
        bench = Bench(args.build / "profvet", inputs, meter)
        for name in chosen:
            runs += bench.report(name, bench.strongest(name), args.keep)
    over = sum(not run.within_bounds for run in runs)
    cost = f"{max(run.seconds for run in runs):.2f} s and {max(run.mib for run in runs):.0f} MiB"
    print(f"all: {len(chosen)} inputs, {len(runs)} runs, at most {cost}, {over} over the bounds")
    return int(over > 0)


if __name__ == "__main__":
    sys.exit(main())
