"""Measures check --binary --max-stale on line-based samples: false alarms, and agreement with clang after edits.

usage: measure_staleness.py BUILD_DIRECTORY [EDITS]

The program is the project's C++ demangler, run on libstdc++'s symbols. Its profile comes from llvm-profgen, which is
given callgrind's exact counts of instructions and calls in place of a branch trace that few machines can record.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLANG = ("clang-22", "-g", "-fdebug-info-for-profiling")
PROFILED = (*CLANG, "-O2")
DRIVER = """
#include "profvet.h"
#include <stdio.h>
int main(int count, char **words) {
    pv_context *context = pv_context_new(NULL);
    pv_demangler *demangler;
    if (!context || pv_demangler_new(context, 1 << 30, &demangler) != PV_OK) return 1;
    pv_readable_name name;
    for (int i = 1; i < count; i++)
        if (pv_demangle(demangler, pv_string_of(words[i]), NULL, &name) != PV_OK) return 1;
}
"""


def run(*words: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{words[0]} failed:\n{done.stderr}")
    return done


def executed(trace: str, binary: Path) -> tuple[Counter[int], Counter[tuple[int, int]]]:
    """The counts of the binary's instructions and calls, by address, from callgrind's output."""
    instructions: Counter[int] = Counter()
    calls: Counter[tuple[int, int]] = Counter()
    inside, callee_inside, call = False, True, None
    for line in trace.splitlines():
        key, _, value = line.partition("=")
        if key == "ob":
            inside = value.endswith(binary.name)
        elif key == "cob":
            callee_inside = value.endswith(binary.name)
        elif key == "calls":
            call = value.split()
        elif line.startswith("0x"):
            address, *_, count = line.split()
            if inside and not call:
                instructions[int(address, 16)] += int(count)
            elif inside and call and callee_inside:
                calls[int(address, 16), int(call[1], 16)] += int(call[0])
            call, callee_inside = None, True
    return instructions, calls


def sample_profile(binary: Path, arguments: list[str]) -> Path:
    """Runs a program that is not position-independent, and returns its profile."""
    stripped, trace, counts, profile = (Path(f"{binary}.{end}") for end in ("bare", "trace", "counts", "prof"))
    run("strip", "-g", binary, "-o", stripped)  # valgrind cannot read all of clang's DWARF 5
    plain = ("--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--compress-strings=no")
    run("valgrind", "--tool=callgrind", *plain, f"--callgrind-out-file={trace}", stripped.resolve(), *arguments)
    instructions, calls = executed(trace.read_text(), stripped)
    lines = [str(len(instructions)), *(f"{at:x}-{at:x}:{count}" for at, count in instructions.items())]
    lines += [str(len(calls)), *(f"{at:x}->{to:x}:{count}" for (at, to), count in calls.items())]
    counts.write_text("\n".join(lines) + "\n")
    options = ("--use-offset=0", "--update-total-samples", "--format=text")
    run("llvm-profgen-22", f"--binary={binary}", f"--unsymbolized-profile={counts}", *options, "-o", profile)
    return profile


def stale_share(tool: Path, profile: Path, binary: Path) -> float:
    """In percent."""
    words: list[str | Path] = [tool, "check", profile, "--binary", binary, "--max-stale=0", "--format=json"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return 0
    if done.returncode != 1:
        sys.exit(done.stderr)
    (finding,) = (f for f in json.loads(done.stdout)["files"][0]["findings"] if f["rule"] == "stale-profile")
    stale, total = re.findall(r"\((\d+) of (\d+)\)", finding["message"])[0]
    return 100 * int(stale) / int(total)


def with_lines_added(text: str, chance: random.Random) -> str:
    """Puts one to six comment lines after some of the statements within functions."""
    rate = chance.choice((0.01, 0.03, 0.1))
    edited = []
    for line in text.splitlines():
        edited.append(line)
        if line.startswith("    ") and line.endswith((";", "{")) and chance.random() < rate:
            edited += ["//"] * chance.randint(1, 6)
    return "\n".join(edited) + "\n"


@dataclass
class Study:
    """Copies of some of the library's sources in a folder. The rest comes from the library as it was built."""

    tool: Path
    library: Path
    folder: Path
    pattern: str = "cxx_*.c"

    def __post_init__(self) -> None:
        self.sources = [
            Path(shutil.copy(path, self.folder)) for path in sorted(ROOT.glob(f"lib/demangle/{self.pattern}"))
        ]
        self.driver = self.folder / "driver.o"
        (self.folder / "driver.c").write_text(DRIVER)
        self.compile(PROFILED, self.folder / "driver.c", self.driver)
        self.objects = self.compile_all(PROFILED, "profiled")
        runtime = run("clang-22", "-print-file-name=libstdc++.so").stdout.strip()
        symbols = sorted(set(re.findall(r"\b_Z\w+", run("nm", "-D", runtime).stdout)))
        self.profile = sample_profile(self.link(self.objects), symbols[::3])
        self.total = sum(int(total) for total in re.findall(r"^\S+:(\d+):\d+$", self.profile.read_text(), re.MULTILINE))

    def compile(self, command: tuple[str, ...], source: Path, output: Path) -> str:
        includes = (f"-I{ROOT}/lib", f"-I{ROOT}/lib/include", "-D_GNU_SOURCE")
        return run(*command, *includes, "-c", source, "-o", output).stderr

    def compile_all(self, command: tuple[str, ...], label: str) -> dict[Path, Path]:
        objects = {source: source.with_suffix(f".{label}.o") for source in self.sources}
        for source, output in objects.items():
            self.compile(command, source, output)
        return objects

    def link(self, objects: dict[Path, Path]) -> Path:
        program = self.folder / "program"
        inputs = (self.driver, *objects.values(), self.library)
        run("clang-22", "-no-pie", "-fuse-ld=lld", *inputs, "-lz", "-lmd", "-lm", "-o", program)
        return program

    def false_alarm(self, command: tuple[str, ...]) -> float:
        return stale_share(self.tool, self.profile, self.link(self.compile_all(command, "other")))

    def discarded_by_clang(self, source: Path) -> int:
        """The samples of one source file's functions that clang reports as discarded."""
        flags = (f"-fprofile-sample-use={self.profile}", "-mllvm", "-report-profile-staleness", "-emit-llvm")
        report = self.compile((*PROFILED, *flags), source, self.folder / "unused.bc")
        return int(re.findall(r"\((\d+)/\d+\) of samples are discarded due to callsite", report)[0])

    def try_edit(self, seed: int) -> tuple[float, float]:
        """The stale share in percent after a seeded edit of two files: by profvet, and by clang."""
        chance = random.Random(seed)
        objects, discarded = dict(self.objects), 0
        for source in chance.sample(self.sources, 2):
            edited = source.with_suffix(".edited.c")
            edited.write_text(with_lines_added(source.read_text(), chance))
            objects[source] = edited.with_suffix(".o")
            self.compile(PROFILED, edited, objects[source])
            discarded += self.discarded_by_clang(edited)
        return stale_share(self.tool, self.profile, self.link(objects)), 100 * discarded / self.total


def print_false_alarms(study: Study) -> None:
    builds = {
        "the same flags": PROFILED,
        "DWARF 4, split": (*PROFILED, "-gdwarf-4", "-gsplit-dwarf"),
        "-fprofile-sample-use": (*PROFILED, f"-fprofile-sample-use={study.profile}"),
        "-O0": (*CLANG, "-O0"),
        "-Os": (*CLANG, "-Os"),
        "clang 14": ("clang-14", *PROFILED[1:]),
        "clang 14, ThinLTO": ("clang-14", *PROFILED[1:], "-flto=thin"),
        "gcc": ("gcc", "-g", "-O2"),
    }
    print("| Unchanged sources, built with | Called stale |\n| --- | --- |")
    for label, command in builds.items():
        print(f"| {label} | {study.false_alarm(command):.2f}% |", flush=True)
    discarded = sum(study.discarded_by_clang(source) for source in study.sources)
    print(f"\nclang's own report on the unchanged sources: {100 * discarded / study.total:.2f}%")


def print_agreement(study: Study, edits: int) -> None:
    print("| Seed | profvet | clang |\n| --- | --- | --- |")
    results = []
    for seed in range(edits):
        results.append(study.try_edit(seed))
        print(f"| {seed} | {results[-1][0]:.2f}% | {results[-1][1]:.2f}% |", flush=True)
    for limit in (1, 5):
        verdicts = Counter((ours > limit, theirs > limit) for ours, theirs in results)
        same, ours_only, theirs_only = (
            verdicts[True, True] + verdicts[False, False],
            verdicts[True, False],
            verdicts[False, True],
        )
        print(f"over {limit}%: {same} verdicts agree, {ours_only} by profvet alone, {theirs_only} by clang alone")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        study = Study(build / "profvet", build / "lib" / "libprofvet.a", Path(folder))
        print_agreement(study, int(sys.argv[2]) if len(sys.argv) == 3 else 24)
        print()
        print_false_alarms(study)


if __name__ == "__main__":
    main()
