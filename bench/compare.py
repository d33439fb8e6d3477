"""Times profvet beside llvm-profdata 22. A row holds only if llvm-profdata reads the same profile from both outputs."""

import argparse
import glob
import os
import re
import subprocess
import sys
from typing import NamedTuple

from timing import PEER, medians


class Job(NamedTuple):
    arguments: str
    inputs: str
    times_faster: int
    memory_share: float


JOBS = {
    "one-binary": Job("-sparse", "one-binary/*", 25, 0.5),
    "small-files": Job("-sparse", "small-files/*", 25, 0.5),
    "value-profiles": Job("", "value-profiles/*", 15, 0.5),
    "many-binaries": Job("-sparse", "many-binaries/*", 6, 0.5),
    "indexed": Job("", "indexed/*", 3, 0.5),
    "raw-to-indexed": Job("", "one-binary/app-0.profraw", 4, 0.5),
    "indexed-to-text": Job("--text", "indexed/0.profdata", 4, 0.5),
    "text-to-indexed": Job("", "instr.proftext", 4, 0.5),
    "text-to-extbinary": Job("--sample --extbinary", "sample.proftext", 6, 0.33),
    "extbinary-to-text": Job("--sample --text", "sample.afdo", 6, 0.33),
    "contexts": Job("--sample --extbinary", "contexts.afdo", 6, 0.33),
    "sample-hosts": Job("--sample --extbinary", "sample-hosts/*", 8, 0.33),
}


def site_content(site: re.Match[str]) -> str:
    """Equal counts come in any order, and which values survive at a full site depends on the order of merging."""
    values = site[0].splitlines(keepends=True)
    return "a full site\n" if len(values) == 255 else "".join(sorted(values))


def content(job: Job, path: str) -> str:
    sampled = "--sample" in job.arguments
    command = [PEER, "merge", "--sample" if sampled else "--instr", "--text", path, "-o", "-"]
    text = subprocess.run(command, capture_output=True, check=True).stdout.decode("latin-1")
    return text if sampled else re.sub(r"^(?:[^#\n].*:\d+\n)+", site_content, text, flags=re.MULTILINE)


def run_job(name: str, tool: str, runs: int) -> bool:
    job = JOBS[name]
    inputs = sorted(glob.glob(job.inputs))
    words = ["merge", *job.arguments.split(), *inputs, "-o"]
    peer, ours = medians([[PEER, *words, "peer.out"], [tool, *words, "ours.out"]], runs)
    speed = peer.wall / ours.wall
    met = speed >= job.times_faster and ours.peak_mib <= peer.peak_mib * job.memory_share
    verdict = "WRONG RESULT" if content(job, "peer.out") != content(job, "ours.out") else "met" if met else "short"
    print(
        f"| {name} | {sum(map(os.path.getsize, inputs)) / 1e6:.0f} | {peer.wall:.2f} | {ours.wall:.3f} "
        f"| {speed:.1f} ({job.times_faster}) | {peer.peak_mib:.0f} "
        f"| {ours.peak_mib:.0f} ({peer.peak_mib * job.memory_share:.0f}) | {verdict} |",
        flush=True,
    )
    return verdict == "met"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("--only", default="", help="a pattern on the job's name")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print("| job | input MB | LLVM s | profvet s | times faster (goal) | LLVM MiB | profvet MiB (goal) | |")
    print("| --- " * 8 + "|")
    results = [run_job(name, options.tool, options.runs) for name in JOBS if re.search(options.only, name)]
    print(f"\n{sum(results)} of {len(results)} goals met")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
