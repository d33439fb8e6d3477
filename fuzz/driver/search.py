"""Runs an engine on each target for its share of time, and collects what it finds."""

import fcntl
import random
import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from driver import ledger
from driver.builds import say
from driver.clock import cpu_seconds
from driver.engines import Engine, Launch, harvest, text_of
from driver.findings import Finding, Findings, failing_inputs
from driver.ledger import Tally
from driver.targets import CampaignError, Target, files_in, store

SECONDS_BETWEEN_POLLS = 0.5
SECONDS_BETWEEN_REPORTS = 10
# libFuzzer ends at each crash. One that it meets this often hides whatever lies behind it.
MOST_RESTARTS = 20


@dataclass(frozen=True)
class Plan:
    engine: Engine
    programs: Path
    out: Path
    seconds: float
    counts_cpu: bool = False
    seed: int | None = None
    fail_fast: bool = False
    minimises: bool = True
    seeds_only: bool = False  # start from nothing that a fuzzer has found
    revision: str = ""
    stop: threading.Event = field(default_factory=threading.Event)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


class Search:
    """The campaign for one target."""

    def __init__(self, plan: Plan, target: Target) -> None:
        self.plan = plan
        self.target = target
        self.folder = store([], plan.out / target.name)
        self.corpus = self.folder / "corpus"
        self.findings = Findings(plan.programs / target.program, self.folder / "findings", plan.minimises)
        self.tally = Tally(target.name, plan.engine.name)
        self.preparing = threading.Lock()
        self.prepared = False
        self.is_blocked = False  # so many inputs fail that taking them out would empty the corpus
        self.claim = (self.folder / "lock").open("w")
        try:
            fcntl.flock(self.claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CampaignError(f"another campaign is using {self.folder}; give this one its own --out") from None

    def announce(self, finding: Finding | None) -> int:
        if finding:
            say(f"[{self.target.name}] new finding: {finding.signature}")
            if self.plan.fail_fast:
                self.plan.stop.set()
        return int(finding is not None)

    def collect(self, work: Path) -> tuple[int, int]:
        """Returns the numbers of suspect inputs and of new findings."""
        suspects = harvest(work, self.corpus)
        log = text_of(work / "log")[-10000:]
        new = sum(self.announce(self.findings.add(content, log=log)) for content in suspects.crashes)
        new += sum(self.announce(self.findings.add(content, crashed=False)) for content in suspects.slow)
        if (work / "log").exists():
            (work / "log").replace(self.folder / f"{work.name}.log")
        shutil.rmtree(work)
        return len(suspects.crashes) + len(suspects.slow), new

    def prepare(self) -> None:
        """An engine cannot start from an input that fails, so each of those becomes a finding first."""
        for finding in self.findings.retire_fixed():
            say(f"[{self.target.name}] no longer fails: {finding.signature}")
        for work in sorted(self.folder.glob("worker-*/")):
            if work.is_dir():
                self.collect(work)
        store(self.target.seeds() if self.plan.seeds_only else self.target.corpus(), self.corpus)
        for failed, path in enumerate(failing_inputs(self.findings.program, files_in(self.corpus)), 1):
            self.announce(self.findings.add(path.read_bytes()))
            path.unlink()
            self.is_blocked = failed == MOST_RESTARTS
            if self.is_blocked or self.plan.stop.is_set():
                return

    def used(self, tally: Tally) -> float:
        return tally.cpu_seconds if self.plan.counts_cpu else tally.seconds

    def watch(self, process: "subprocess.Popen[bytes]", work: Path, run: Tally, allowed: float) -> None:
        plan = self.plan
        start = reported = time.monotonic()
        while process.poll() is None and self.used(run) < allowed and not plan.stop.is_set():
            if plan.fail_fast and plan.engine.has_crashed(work):
                return
            plan.stop.wait(SECONDS_BETWEEN_POLLS)
            run.seconds = time.monotonic() - start
            run.cpu_seconds = max(run.cpu_seconds, cpu_seconds(process.pid))
            if time.monotonic() - reported >= SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                now = plan.engine.progress(work)
                left = max(0, allowed - self.used(run))
                say(f"[{self.target.name}] {left:.0f} s left, {now.execs} execs, {now.edges} edges")

    def run_once(self, work: Path, seed: int, allowed: float) -> tuple[Tally, bool]:
        """Returns what the run did, and whether it ended early on a suspect input."""
        engine = self.plan.engine
        run = Tally(self.target.name, engine.name, self.plan.revision)
        argv, env = engine.command(Launch(self.target, self.findings.program, self.corpus, store([], work), seed))
        with (
            (work / "log").open("wb") as log,
            subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=env) as process,
        ):
            try:
                self.watch(process, work, run, allowed)
            finally:
                ended_early = process.poll() is not None
                process.terminate()
        done = engine.progress(work)
        last_words = "\n".join(text_of(work / "log").splitlines()[-15:])
        run.execs, run.edges, run.all_edges = done.execs, done.edges, done.all_edges
        suspects, run.new_findings = self.collect(work)
        ledger.record(self.plan.out, run)
        if ended_early and not suspects and not self.plan.stop.wait(SECONDS_BETWEEN_POLLS):
            raise CampaignError(f"{engine.name} stopped on {self.target.name} with no finding:\n{last_words}")
        return run, ended_early

    def work(self, worker: int) -> None:
        plan = self.plan
        with self.preparing:
            if not self.prepared and not plan.stop.is_set():
                self.prepare()
                self.prepared = True
        left = plan.seconds
        seeds = random.Random(None if plan.seed is None else f"{plan.seed} {worker}")
        for _ in range(0 if self.is_blocked else MOST_RESTARTS):
            if left <= 0 or plan.stop.is_set():
                return
            run, ended_early = self.run_once(self.folder / f"worker-{worker}", seeds.randrange(1, 1 << 31), left)
            with self.preparing:
                self.tally.add(run)
            left = left - self.used(run) if ended_early else 0
        say(f"[{self.target.name}] stopped early: its findings end every run")

    def print_findings(self) -> None:
        for finding in self.findings.all():
            print(f"Finding in {self.target.name}: {finding.signature}")
            print(f"    {count(finding.input.stat().st_size, 'byte')}; the report is {finding.folder / 'report'}")
            print(f"    reproduce: {self.findings.command(finding)}")

    def summary(self) -> str:
        now = self.tally
        ever = ledger.total(self.plan.out, now.target, now.engine)
        line = (
            f"{now.target}: {now.execs} execs, coverage {now.edges} of {now.all_edges} edges, "
            f"{count(len(files_in(self.corpus)), 'input')}, {count(len(self.findings.all()), 'finding')}, "
            f"{now.seconds:.0f} s ({now.cpu_seconds:.0f} s of CPU)"
        )
        if ever.execs > now.execs:
            line += f"; with earlier runs {ever.execs} execs, {ever.seconds:.0f} s ({ever.cpu_seconds:.0f} s of CPU)"
        return line


def run_campaign(plan: Plan, targets: list[Target], jobs: int) -> bool:
    """Returns whether no finding stands. Jobs beyond the number of targets share a target's corpus."""
    searches = [Search(plan, target) for target in targets]
    with ThreadPoolExecutor(jobs) as pool:
        workers = [
            pool.submit(searches[job % len(searches)].work, job // len(searches))
            for job in range(max(jobs, len(searches)))
        ]
        try:
            for worker in workers:
                worker.result()
        finally:
            plan.stop.set()
    for search in searches:
        search.print_findings()
    for search in searches:
        print(search.summary())
        search.claim.close()
    return not any(search.findings.all() for search in searches)
