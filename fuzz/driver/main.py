"""The command line of fuzz/campaign."""

import argparse
import os
import signal
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from driver import builds, document, fault_generator, faults, removal, schedule, upkeep
from driver.engines import Afl, Engine, LibFuzzer
from driver.search import Plan, run_campaign
from driver.targets import ROOT, CampaignError, Target, all_targets

RECORDED = ("full", "coverage", "remove-checks")
MODES = {
    "full": "give every target a release's time under both engines, on one revision; a second run resumes",
    "minimise": "add the inputs in DIR to corpus/fuzzed, and keep only those that add coverage",
    "coverage": "measure what corpus/ covers, and write an HTML report to DIR/coverage",
    "memcheck": "replay corpus/ under Valgrind",
    "remove-checks": "show that campaigns find the faults in fuzz/checks.ini, or in --faults, one at a time",
    "generate-faults": "make subtle faults, and write those that can be observed to DIR/faults.ini",
    "mutator": "build the AFL++ custom mutator, and print its path",
}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"found {text!r}, expected a whole number from 1 up")
    return int(text)


def parse_arguments() -> tuple[argparse.Namespace, list[Target]]:
    known = all_targets()
    parser = argparse.ArgumentParser(
        prog="fuzz/campaign",
        description="Fuzzes profvet under ASan and UBSan, after installing and building what that needs.",
        epilog="Exit status: 0 with no finding, 1 with one, 2 if the campaign could not run.",
    )
    add = parser.add_argument
    add("targets", nargs="*", metavar="TARGET", help=f"{', '.join(known)} (default: all)")
    add("--engine", choices=["libfuzzer", "afl"], default="libfuzzer", help="default: libfuzzer")
    add("--time", type=positive, default=60, metavar="SECONDS", help="for each target (default: 60)")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), metavar="N", help="default: one for each core")
    add("--out", type=Path, metavar="DIR", help="where results go and a run resumes (default: build-fuzz/campaign)")
    add("--cpu-time", action="store_true", help="count --time in CPU time, for a busy machine")
    add("--seed", type=int, metavar="N", help="fix the engine's random numbers")
    add("--fail-fast", action="store_true", help="stop at the first new finding")
    add("--keep-whole", action="store_true", help="do not minimise findings")
    add("--faults", type=Path, default=faults.CHECKS, metavar="FILE", help="for --remove-checks")
    add("--count", type=positive, default=40, metavar="N", help="for --generate-faults (default: 40)")
    add("--record", action="store_true", help=f"write the figures of --{', --'.join(RECORDED)} into docs/fuzzing.md")
    modes = parser.add_argument_group("in place of fuzzing").add_mutually_exclusive_group()
    for mode, meaning in MODES.items():
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=meaning)
    options = parser.parse_intermixed_args()
    if options.record and (options.targets or options.mode not in RECORDED):
        parser.error(f"--record takes no target, and needs one of --{', --'.join(RECORDED)}")
    for name in options.targets:
        if name not in known:
            parser.error(f"there is no target {name!r}; the targets are {', '.join(known)}")
    return options, [known[name] for name in dict.fromkeys(options.targets or known)]


def prepare(engine_name: str, options: argparse.Namespace, targets: list[Target], out: Path) -> Plan:
    engine: Engine
    if engine_name == "afl":
        engine, build = Afl(builds.make_mutator(out, options.jobs)), builds.afl_build()
    else:
        engine, build = LibFuzzer(), builds.libfuzzer_build()
    programs = builds.make(build, [target.program for target in targets], out, options.jobs)
    plan = Plan(
        engine, programs, out, options.time, options.cpu_time, options.seed, options.fail_fast, not options.keep_whole
    )
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: plan.stop.set())
    return plan


def fuzz(options: argparse.Namespace, targets: list[Target], out: Path) -> bool:
    plan = prepare(options.engine, options, targets, out)
    builds.say(f"Fuzzing with {options.engine} for {options.time} s a target, in {out}")
    return run_campaign(plan, targets, options.jobs)


def fuzz_fully(options: argparse.Namespace, targets: list[Target], out: Path) -> tuple[bool, str]:
    revision = schedule.revision()
    # AFL++ goes first. Its build counts no basic blocks, so libFuzzer's replays what it has found.
    for engine_name in reversed(schedule.ENGINES):
        plan = replace(prepare(engine_name, options, targets, out), counts_cpu=True, revision=revision)
        if schedule.revision() != revision:
            raise CampaignError(f"the code is no longer that of revision {revision}")
        if not schedule.run_schedule(plan, targets, options.jobs):
            return False, ""
        if plan.stop.is_set():
            raise KeyboardInterrupt
    return True, schedule.table(out, targets, revision)


def measure(options: argparse.Namespace, targets: list[Target], out: Path) -> bool:
    if options.mode == "full":
        passed, figures = fuzz_fully(options, targets, out)
    elif options.mode == "coverage":
        passed, figures = upkeep.report_coverage(targets, out, options.jobs)
    else:
        listed = faults.read_faults(options.faults)
        passed, figures = removal.try_all(listed, targets, options.time, options.seed or 1, options.jobs)
    print(figures)
    if options.record and figures:
        has_own_list = options.mode == "remove-checks" and options.faults != faults.CHECKS
        document.record(f"--{options.mode}{' --faults FILE' * has_own_list}", figures)
    return passed


def run(options: argparse.Namespace, targets: list[Target]) -> bool:
    out = (options.out or ROOT / "build-fuzz" / "campaign").resolve()
    out.mkdir(parents=True, exist_ok=True)
    if options.mode == "mutator":
        print(builds.make_mutator(out, options.jobs))
        return True
    if options.mode == "generate-faults":
        return fault_generator.generate(targets, options.count, options.seed or 1, out, options.jobs)
    if options.mode in RECORDED:
        return measure(options, targets, out)
    modes = {"minimise": upkeep.minimise_corpus, "memcheck": upkeep.memcheck}
    return modes[options.mode](targets, out, options.jobs) if options.mode else fuzz(options, targets, out)


def main() -> NoReturn:
    try:
        # A target that is killed or fails cannot remove its scratch folder.
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["TMPDIR"] = scratch
            sys.exit(0 if run(*parse_arguments()) else 1)
    except (CampaignError, OSError) as error:
        builds.say(f"fuzz/campaign: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
