"""Shows that the fuzzers work: removes one check at a time from a copy of the project, and runs a campaign on it."""

import configparser
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from driver import builds, ledger
from driver.findings import UNREPRODUCED, Findings, replay
from driver.targets import ROOT, CampaignError, Target

PERCENT_TO_FIND = 90


@dataclass(frozen=True)
class Check:
    name: str
    target: str
    file: str
    check: str
    without: str

    def removed_from(self, source: str) -> str:
        if source.count(self.check) != 1:
            raise CampaignError(f"fuzz/checks.ini, [{self.name}]: {self.file} must hold `{self.check}` exactly once")
        return source.replace(self.check, self.without)


def all_checks() -> list[Check]:
    table = configparser.ConfigParser(interpolation=None)
    table.read(ROOT / "fuzz" / "checks.ini")
    checks = [Check(name, **table[name]) for name in table.sections()]
    for check in checks:
        check.removed_from((ROOT / check.file).read_text())
    return checks


def copy_project(copy: Path) -> None:
    """Of the corpus, only the valid seeds."""
    for folder in ("ci", "cmake", "convert", "corpus", "fuzz", "lib"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("fuzzed", "regressions"))
    for file in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(ROOT / file, copy)


def try_one(check: Check, copy: Path, intact: Path, seconds: int) -> bool:
    """A finding counts only if its input fails again without the check, and passes with it."""
    path = copy / check.file
    source = path.read_text()
    out = copy / "out"
    shutil.rmtree(out, ignore_errors=True)
    path.write_text(check.removed_from(source))
    options = ["--time", str(seconds), "--cpu-time", "--jobs=1", "--seed=1", "--fail-fast", "--keep-whole"]
    argv = [str(copy / "fuzz" / "campaign"), *options, f"--out={out}", check.target]
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    path.write_text(source)
    if done.returncode not in (0, 1):
        raise CampaignError(f"the campaign without [{check.name}] did not run:\n{done.stderr}")
    findings = Findings(intact, out / check.target / "findings").all()
    found = [
        finding for finding in findings if finding.signature != UNREPRODUCED and not replay(intact, [finding.input])
    ]
    spent = ledger.total(out, check.target, "libfuzzer")
    outcome = f"found in {spent.cpu_seconds:.1f} s, {spent.execs} execs: {found[0].signature}" if found else "MISSED"
    print(f"{check.name} ({check.target}): {outcome}", flush=True)
    return bool(found)


def try_all(targets: list[Target], seconds: int, jobs: int) -> bool:
    programs = {target.name: target.program for target in targets}
    checks = [check for check in all_checks() if check.target in programs]
    if not checks:
        raise CampaignError("fuzz/checks.ini lists no check for these targets")
    with tempfile.TemporaryDirectory() as scratch:
        intact = builds.make(builds.libfuzzer_build(), [*programs.values()], Path(scratch), jobs)
        copy = Path(scratch) / "project"
        copy_project(copy)
        found = sum(try_one(check, copy, intact / programs[check.target], seconds) for check in checks)
    print(f"found {found} of {len(checks)} removed checks, with {seconds} s of CPU time for each")
    return 100 * found >= PERCENT_TO_FIND * len(checks)
