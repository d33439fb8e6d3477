"""Shows that the fuzzers work: links a target with one fault at a time, and runs a campaign on it."""

import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from driver.engines import LibFuzzer
from driver.faults import Fault, Workshop
from driver.findings import UNREPRODUCED, replay
from driver.search import Plan, Search
from driver.targets import CampaignError, Target

PERCENT_TO_FIND = 90
MOST_ATTEMPTS = 5


@dataclass(frozen=True)
class Find:
    cpu_seconds: float
    execs: int  # none if a seed fails


def first_proof(search: Search, intact: Path) -> str | None:
    """A finding counts only if its input fails again with the fault, and passes without it."""
    repeatable = (finding for finding in search.findings.all() if finding.signature != UNREPRODUCED)
    return next((finding.signature for finding in repeatable if not replay(intact, [finding.input])), None)


def hunt(fault: Fault, target: Target, workshop: Workshop, seconds: int, seed: int) -> Find | None:
    """After a finding that does not count, the search goes on for the rest of its time."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        objects = workshop.compile(fault, folder)
        if not objects:
            raise CampaignError(f"the fault [{fault.name}] does not compile, or is in no file that is built")
        workshop.link(objects, target, folder)
        plan = Plan(LibFuzzer(), folder, folder / "out", seconds, counts_cpu=True, seed=seed)
        search = Search(replace(plan, fail_fast=True, minimises=False, seeds_only=True), target)
        with search.claim:
            for attempt in range(MOST_ATTEMPTS):
                search.work(attempt)
                if signature := first_proof(search, workshop.intact / target.program):
                    find = Find(search.tally.cpu_seconds, search.tally.execs)
                    outcome = f"found in {find.cpu_seconds:.1f} s, {find.execs} execs: {signature}"
                    print(f"{fault.name} ({target.name}): {outcome}", flush=True)
                    return find
                plan.stop.clear()
                search.plan = replace(search.plan, seconds=seconds - search.tally.cpu_seconds)
    print(f"{fault.name} ({target.name}): MISSED", flush=True)
    return None


def try_all(faults: list[Fault], targets: list[Target], seconds: int, seed: int, jobs: int) -> tuple[bool, str]:
    """Returns whether enough were found, and the figures."""
    known = {target.name: target for target in targets}
    faults = [fault for fault in faults if fault.target in known]
    if not faults:
        raise CampaignError("no fault is listed for these targets")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool:
        workshop = Workshop([*{known[fault.target] for fault in faults}], Path(scratch), jobs)
        try:
            finds = [*pool.map(lambda fault: hunt(fault, known[fault.target], workshop, seconds, seed), faults)]
        finally:
            pool.shutdown(cancel_futures=True)
    found = [find for find in finds if find]
    lines = [f"The campaigns found {len(found)} of {len(faults)} faults, with {seconds} s of CPU time for each."]
    if times := [find.cpu_seconds for find in found if find.execs]:
        lines.append(f"A seed caught {len(found) - len(times)}, before any mutation.")
        lines.append(f"The others took {statistics.median(times):.0f} s in the median, and {max(times):.0f} s at most.")
    lines += [f"Missed: `{fault.name}`." for fault, find in zip(faults, finds, strict=True) if not find]
    return 100 * len(found) >= PERCENT_TO_FIND * len(faults), "\n".join(lines)
