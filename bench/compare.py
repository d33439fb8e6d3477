"""Times profvet beside llvm-profdata 22 and llvm-cov 22. A job counts only if both tools give the same result.

A run of all jobs rewrites the table in docs/performance.md, and the chart docs/images/speed.svg.
"""

import argparse
import filecmp
import glob
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import chart
import table
from jobs import JOBS, Job, Result
from timing import CORES, COVERAGE_PEER, PEER, medians, reading_time

DOCS = Path(__file__).resolve().parent.parent / "docs"


def site_content(site: re.Match[str]) -> str:
    """Equal counts come in any order, and which values survive at a full site depends on the order of merging."""
    values = site[0].splitlines(keepends=True)
    return "a full site\n" if len(values) == 255 else "".join(sorted(values))


def memory_content(path: str) -> str:
    """A digest of each record, since the listing has a gigabyte. Neither records nor sites have an order."""
    records: list[list[int]] = [[]]
    item: list[bytes] = []
    with subprocess.Popen([PEER, "show", "--memory", path], stdout=subprocess.PIPE) as shown:
        for line in shown.stdout or ():
            if not line.startswith(b" " * 8):
                records[-1].append(hash(tuple(item)))
                item = []
            if line.startswith(b"  - GUID:"):
                records.append([])
            item.append(line)
    if shown.returncode:
        raise subprocess.CalledProcessError(shown.returncode, PEER)
    return str(sorted(sorted(record) for record in records))


def content(job: Job, path: str) -> str:
    """A report as it is, or a profile as llvm-profdata reads it."""
    if not job.is_merge:
        return Path(path).read_text("latin-1")
    if "--profiled-binary" in job.arguments:
        return memory_content(path)
    sampled = "--sample" in job.arguments
    command = [PEER, "merge", "--sample" if sampled else "--instr", "--text", path, "-o", "-"]
    text = subprocess.run(command, capture_output=True, check=True).stdout.decode("latin-1")
    return text if sampled else re.sub(r"^(?:[^#\n].*:\d+\n)+", site_content, text, flags=re.MULTILINE)


def run_job(job: Job, tool: str, runs: int) -> Result:
    inputs = sorted(glob.glob(job.inputs))
    if not inputs:
        sys.exit(f"{job.name}: {Path.cwd()} has no {job.inputs}; remove the folder, and it is made again")
    # llvm-cov can only print, and each of its workloads lists the arguments in a file.
    rival, into = (COVERAGE_PEER, ">") if job.is_coverage else (PEER, "-o")
    words = job.arguments.split() + (["@" + job.inputs.replace("*", "args")] if job.is_coverage else inputs)
    with tempfile.TemporaryDirectory() as folder:
        peer_output, our_output = f"{folder}/peer", f"{folder}/ours"
        peer, ours = medians([[rival, *words, into, peer_output], [tool, *words, into, our_output]], runs)
        same_bytes = filecmp.cmp(peer_output, our_output, shallow=False)
        if not same_bytes and content(job, peer_output) != content(job, our_output):
            sys.exit(f"{job.name}: the two tools give different results")
        one_thread, two_threads = medians([[tool, *words, "-j", count, into, our_output] for count in "12"], runs)
    floor = statistics.median(reading_time(inputs) for _ in range(runs))
    return Result(job, sum(map(os.path.getsize, inputs)), peer, ours, floor, one_thread.wall / two_threads.wall)


def describe_method(runs: int) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    statistic = f"median of {runs} runs" if runs > 1 else "one run"
    return f"Wall time, {statistic}, on {CORES} cores ({model[1] if model else platform.machine()})."


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("--only", default="", help="a pattern on the job's name")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    jobs = [job for job in JOBS if re.search(options.only, job.name)]
    if not jobs:
        parser.error(f"the jobs are {', '.join(job.name for job in JOBS)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    print(table.HEADING)
    results = []
    for job in jobs:
        results.append(run_job(job, options.tool, options.runs))
        print(table.row(results[-1]), flush=True)
    if jobs == JOBS:
        method = describe_method(options.runs)
        table.replace_in(DOCS / "performance.md", method, results)
        (DOCS / "images").mkdir(exist_ok=True)
        (DOCS / "images" / "speed.svg").write_text(chart.draw(method, results), "utf-8")
    met = sum(result.is_fast_enough and result.is_small_enough for result in results)
    print(f"\n{met} of {len(results)} goals met")
    return 0 if met == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
