"""The modes that work on corpus/: minimising it, measuring its coverage and replaying it under Valgrind."""

import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from driver import builds
from driver.builds import run_tool, say
from driver.targets import READERS, ROOT, Target, all_targets, contents, pack, store

DWARF_AND_ARCHIVES = "convert/input/(dwarf|containers)/.*"
ALL_READERS = f"{READERS.pattern}|{DWARF_AND_ARCHIVES}"
# Each row of the table: its files, and the least percentage of their lines or branches that must be covered.
PARTS: dict[str, tuple[str, dict[str, int]]] = {
    "all readers, and the cursor": (ALL_READERS, {"lines": 95, "branches": 90}),
    "of those, DWARF and archives": (DWARF_AND_ARCHIVES, {}),
    "the demangler": ("lib/demangle/.*", {}),
    "the whole library": ("lib/.*", {}),
    "the command": ("convert/.*", {"lines": 85}),
}

Summary = dict[str, dict[str, int]]


def programs_of(build: builds.Build, targets: list[Target], out: Path, jobs: int) -> dict[Target, Path]:
    folder = builds.make(build, [target.program for target in targets], out, jobs)
    return {target: folder / target.program for target in targets}


def minimise_corpus(targets: list[Target], out: Path, jobs: int) -> bool:
    """Keeps the fewest inputs, of corpus/fuzzed and of the campaign in `out`, that reach an edge beyond the seeds."""
    for target, program in programs_of(builds.EDGES, targets, out, jobs).items():
        with tempfile.TemporaryDirectory() as scratch:
            fixed = target.seeds() + target.regressions()
            candidates = {*target.fuzzed(), *contents(out / target.name / "corpus")} - {*fixed}
            kept = store(fixed, Path(scratch) / "kept")
            options = ["-set_cover_merge=1", "-use_counters=0", "-close_fd_mask=3", f"-artifact_prefix={scratch}/"]
            run_tool(program, *options, kept, store(candidates, Path(scratch) / "candidates"))
            chosen = {*contents(kept)} - {*fixed}
        pack(chosen, target.archive)
        print(f"{target.name}: kept {len(chosen)} of {len(candidates)} inputs in {os.path.relpath(target.archive)}")
    return True


def covered_of(summaries: list[Summary], kind: str) -> tuple[int, int]:
    return sum(each[kind]["covered"] for each in summaries), sum(each[kind]["count"] for each in summaries)


def share(summaries: list[Summary], kind: str) -> str:
    covered, total = covered_of(summaries, kind)
    return f"{100 * covered / max(total, 1):.1f}% ({covered:,} of {total:,})"


def judge_coverage(summaries: dict[str, Summary]) -> tuple[bool, str]:
    """Returns whether enough of the files is covered, and the totals as a table."""
    enough = True
    rows = []
    for name, (files, floors) in PARTS.items():
        part = [summary for path, summary in summaries.items() if re.fullmatch(files, path)]
        for kind, percent in floors.items():
            covered, total = covered_of(part, kind)
            if 100 * covered < percent * total:
                say(f"Under {percent}% of the {kind} are covered in {name}")
                enough = False
        rows.append(f"| {name} | {share(part, 'lines')} | {share(part, 'branches')} |")
    return enough, "\n".join(["| code | lines | branches |", "| --- | ---: | ---: |", *rows])


def report_coverage(targets: list[Target], out: Path, jobs: int) -> tuple[bool, str]:
    """Lists each reader. Only all targets together must cover enough."""
    programs = programs_of(builds.COVERAGE, targets, out, jobs)
    profvet = builds.make_command(out, jobs)
    report = store([], out / "coverage")
    merged, lcov = report / "corpus.profdata", report / "corpus.info"
    with tempfile.TemporaryDirectory() as scratch:
        for target, program in programs.items():
            inputs = store(target.corpus(), Path(scratch) / target.name)
            run_tool(program, inputs, env=os.environ | {"LLVM_PROFILE_FILE": f"{inputs}.profraw"})
        run_tool(profvet, "merge", "-o", merged, *Path(scratch).glob("*.profraw"))
    first, *others = programs.values()
    what: list[str | Path] = [first, *(f"-object={other}" for other in others), f"-instr-profile={merged}"]
    what += ["-sources", ROOT / "lib", ROOT / "convert"]
    run_tool(profvet, "export", "-format=lcov", "-o", lcov, *what)
    run_tool("genhtml", "--branch-coverage", lcov, "--output-directory", report)
    files = json.loads(run_tool(profvet, "export", "-summary-only", *what))["data"][0]["files"]
    summaries = {os.path.relpath(file["filename"], ROOT): file["summary"] for file in files}
    for path in filter(re.compile(ALL_READERS).fullmatch, summaries):
        print(f"{path}: lines {share([summaries[path]], 'lines')}, branches {share([summaries[path]], 'branches')}")
    say(f"The report is {report / 'index.html'}")
    enough, table = judge_coverage(summaries)
    return enough or len(targets) < len(all_targets()), table


def memcheck(targets: list[Target], out: Path, jobs: int) -> bool:
    programs = programs_of(builds.MEMCHECK, targets, out, jobs)

    def is_clean(target: Target) -> bool:
        log = store([], out / target.name) / "memcheck.log"
        corpus = target.corpus()
        with tempfile.TemporaryDirectory() as scratch, log.open("wb") as output:
            argv: list[str | Path] = ["valgrind", "--quiet", "--error-exitcode=1", "--leak-check=full"]
            argv += [programs[target], store(corpus, Path(scratch))]
            clean = subprocess.run(argv, stdout=output, stderr=output, check=False).returncode == 0
        print(f"{target.name}: {len(corpus)} inputs, {'clean' if clean else f'errors; see {log}'}", flush=True)
        return clean

    with ThreadPoolExecutor(jobs) as pool:
        return all([*pool.map(is_clean, targets)])
