"""Gives every target its full time under both engines, on one revision. The ledger says what is left to do."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from driver import ledger
from driver.builds import run_tool, say
from driver.search import Plan, Search
from driver.targets import ROOT, CampaignError, Target

ENGINES = ("libfuzzer", "afl")
CPU_MINUTES = {"libfuzzer": 10, "afl": 3}
CPU_MINUTES_IF_SETTLED = {"libfuzzer": 3, "afl": 1}
# Their code is neither new nor rewritten since a release's campaign gave them the full time.
SETTLED = {"binary", "compact", "gcov", "lists", "supplement"}
# The most that is lost if the machine stops.
SECONDS_IN_A_RUN = 200


def revision() -> str:
    """The last commit that changed the code under test, or its tests' own."""
    code = ["--", "lib", "convert", "fuzz", ":!fuzz/*.ini", ":!fuzz/driver", ":!fuzz/evidence", ":!fuzz/seeds"]
    if run_tool("git", "-C", ROOT, "status", "--porcelain", *code):
        raise CampaignError("lib, convert or fuzz has changes that are not committed, so no revision stands for it")
    return run_tool("git", "-C", ROOT, "log", "-1", "--format=%h", "--abbrev=10", *code).strip()


def seconds_left(out: Path, target: Target, engine: str, of_revision: str) -> int:
    minutes = (CPU_MINUTES_IF_SETTLED if target.name in SETTLED else CPU_MINUTES)[engine]
    return max(0, math.ceil(60 * minutes - ledger.total(out, target.name, engine, of_revision).cpu_seconds))


def fulfil(plan: Plan, target: Target) -> bool:
    """Ends at a finding, since its fix will be another revision. Returns whether none stands."""
    search = Search(plan, target)
    if not plan.stop.is_set() and seconds_left(plan.out, target, plan.engine.name, plan.revision):
        search.prepare()
        search.prepared = True
    while not (plan.stop.is_set() or search.findings.all()):
        left = seconds_left(plan.out, target, plan.engine.name, plan.revision)
        if not left:
            break
        search.plan = replace(plan, seconds=min(left, SECONDS_IN_A_RUN))
        search.work(0)
    search.claim.close()
    search.print_findings()
    print(f"{plan.engine.name}, {search.summary()}", flush=True)
    return not search.findings.all()


def run_schedule(plan: Plan, targets: list[Target], jobs: int) -> bool:
    left = sum(seconds_left(plan.out, target, plan.engine.name, plan.revision) for target in targets)
    say(f"{left / 60:.0f} CPU minutes are left for {plan.engine.name} on revision {plan.revision}")
    with ThreadPoolExecutor(jobs) as pool:
        try:
            return all([*pool.map(lambda target: fulfil(plan, target), targets)])
        except BaseException:
            plan.stop.set()
            raise


def table(out: Path, targets: list[Target], of_revision: str) -> str:
    rows = [
        f"On revision {of_revision}, with no finding left:",
        "",
        "| target | libFuzzer: CPU minutes | executions | AFL++: CPU minutes | executions |",
        "| --- | ---: | ---: | ---: | ---: |",
    ]
    for target in targets:
        if any(seconds_left(out, target, engine, of_revision) for engine in ENGINES):
            raise CampaignError(f"{target.name} has not had its time on revision {of_revision}")
        tallies = (ledger.total(out, target.name, engine, of_revision) for engine in ENGINES)
        rows.append(f"| `{target.name}` | {' | '.join(f'{t.cpu_seconds / 60:.1f} | {t.execs:,}' for t in tallies)} |")
    return "\n".join(rows)
