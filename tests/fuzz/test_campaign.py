"""The logic of fuzz/campaign, with a shell script in place of a target and another in place of the engine."""

import importlib
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support.command import CORPUS, ROOT, run, write

sys.path.insert(0, str(ROOT / "fuzz"))
document, engines, findings, main, schedule, search, targets, upkeep = (
    importlib.import_module(f"driver.{name}")
    for name in ("document", "engines", "findings", "main", "schedule", "search", "targets", "upkeep")
)

# Fails in one way on an input with X and Y, and in another on one with Z.
FAULTY_TARGET = """#!/bin/sh
for file; do
    if grep -q 'X.*Y' "$file"; then echo 'property failed: X and Y never meet' >&2; exit 1; fi
    if grep -q Z "$file"; then echo 'lib/z.c:7:3: runtime error: shift exponent 70' >&2; exit 1; fi
done
"""

ASAN_REPORT = """==12==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60{0} at pc 0x55{0}
READ of size {0} at 0x60{0} thread T0
    #0 0x55{0} in __asan_memcpy (/bin/fuzz-raw+0x10)
    #1 0x55{0} in pv_load lib/core/cur.h:3:5
    #2 0x55{0} in {1} lib/instr/raw.c:{0}:1

allocated by thread T0 here:
    #0 0x55{0} in pvf_read session.c:9:1
"""


class ScriptedEngine(engines.LibFuzzer):
    """Each run logs as libFuzzer does, and then ends on the next of its crashes or waits to be stopped."""

    def __init__(self, *crashes, ending="exec sleep 60"):
        self.crashes = list(crashes)
        self.ending = ending

    def command(self, launch):
        log = r"printf '(90 inline 8-bit counters)\n#100\tNEW cov: 7 ft: 9\n'"
        ending = f"printf {self.crashes.pop(0)} >crash-1" if self.crashes else self.ending
        return ["sh", "-c", f'cd "$0"; {log}; {ending}', str(launch.work)], None


@pytest.fixture
def campaign(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(search, "SECONDS_BETWEEN_POLLS", 0.02)
    write("bin/fuzz-toy", FAULTY_TARGET).chmod(0o755)
    write("seeds/valid", "fine")
    target = targets.Target("toy", Path("unused"), (tmp_path / "seeds",))

    def go(engine, jobs=1, **options):
        plan = search.Plan(engine, tmp_path / "bin", tmp_path / "out", 0.4, **options)
        return search.run_campaign(plan, [target], jobs), capsys.readouterr().out.splitlines()

    return go


def kept_inputs():
    return sorted(path.read_text() for path in Path("out/toy/findings").glob("*/input"))


def test_a_clean_run_ends_with_a_line_for_the_target(campaign):
    clean, lines = campaign(ScriptedEngine())
    assert clean
    assert len(lines) == 1
    assert lines[0].startswith("toy: 100 execs, coverage 7 of 90 edges, 1 input, 0 findings, ")


def test_spare_jobs_share_a_target(campaign):
    assert campaign(ScriptedEngine(), jobs=3)[1][0].startswith("toy: 300 execs")


def test_findings_are_deduplicated_minimised_and_reproducible(campaign):
    clean, lines = campaign(ScriptedEngine("aaXbbYcc", "XqY", "12Z34"))
    assert not clean
    assert kept_inputs() == ["XY", "Z"]
    assert ", 2 findings, " in lines[-1]
    commands = [line.partition("reproduce: ")[2] for line in lines if "reproduce: " in line]
    reports = sorted(run("sh", "-c", command, status=1).stderr for command in commands)
    assert [report.split(":")[0] for report in reports] == ["lib/z.c", "property failed"]


def test_fail_fast_stops_at_the_first_finding(campaign):
    campaign(ScriptedEngine("aXY", "Z"), fail_fast=True, minimises=False)
    assert kept_inputs() == ["aXY"]


def test_a_seed_that_fails_is_a_finding_and_is_kept_from_the_engine(campaign):
    write("seeds/bad", "a Z")
    assert not campaign(ScriptedEngine())[0]
    assert kept_inputs() == ["Z"]
    assert targets.contents(Path("out/toy/corpus")) == [b"fine"]


def test_a_resumed_run_keeps_a_finding_until_it_is_fixed(campaign):
    campaign(ScriptedEngine("Z"))
    clean, lines = campaign(ScriptedEngine())
    assert not clean
    assert "with earlier runs 300 execs" in lines[-1]
    write("bin/fuzz-toy", "#!/bin/sh\n")
    assert campaign(ScriptedEngine())[0]
    assert [path.read_text() for path in Path("out/toy/fixed").glob("*/input")] == ["Z"]


def test_what_a_killed_run_left_is_taken_up(campaign):
    write("out/toy/worker-0/default/queue/id:1", "new")
    write("out/toy/worker-0/default/crashes/id:2", "Z")
    write("out/toy/worker-0/default/hangs/id:3", "slow only on a busy machine")
    write("out/ledger.jsonl", '{"target": "toy", "eng')
    assert not campaign(ScriptedEngine())[0]
    assert kept_inputs() == ["Z"]
    assert sorted(targets.contents(Path("out/toy/corpus"))) == [b"fine", b"new"]


def test_a_crash_that_does_not_repeat_is_still_reported(campaign):
    clean, lines = campaign(ScriptedEngine("harmless"))
    assert not clean
    assert findings.UNREPRODUCED in lines[0]
    assert "cov: 7" in next(Path("out/toy/findings").glob("*/report")).read_text()


def test_an_engine_that_cannot_run_is_an_error_and_no_clean_result(campaign):
    with pytest.raises(targets.CampaignError, match="no such flag"):
        campaign(ScriptedEngine(ending="echo no such flag; exit 1"))


def test_a_signature_keeps_the_cause_and_drops_the_values():
    first, again, other = (findings.signature(ASAN_REPORT.format(*case), -6) for case in [(1, "f"), (8, "f"), (1, "g")])
    assert first == again == "heap-buffer-overflow in pv_load < f"
    assert other != first


def test_an_endless_loop_is_a_timeout(monkeypatch):
    monkeypatch.setattr(findings, "CPU_SECONDS_FOR_AN_INPUT", 1)
    program = write("spin", "#!/bin/sh\nwhile :; do :; done\n").resolve()
    program.chmod(0o755)
    assert findings.replay(program, [program]).signature == findings.TIMEOUT


def test_afl_progress_is_the_later_of_its_two_files():
    write("default/fuzzer_stats", "execs_done        : 10\nedges_found       : 5\ntotal_edges       : 99\n")
    write("default/plot_data", "# relative_time, edges_found\n61, 0, 3, 40, 38, 9, 1.20%, 0, 0, 2, 812.50, 4000, 17\n")
    assert engines.Afl(Path("unused")).progress(Path()) == engines.Progress(4000, 17, 99)


def test_an_archive_depends_only_on_its_inputs():
    targets.pack([b"a", b"b", b"a"], Path("one.zip"))
    targets.pack([b"b", b"a"], Path("two.zip"))
    assert Path("one.zip").read_bytes() == Path("two.zip").read_bytes()
    assert len(zipfile.ZipFile("one.zip").namelist()) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [(["rwa"], "there is no target 'rwa'; the targets are raw, "), (["--time", "0"], "expected a whole number")],
)
def test_wrong_usage(words, message):
    assert message in run(ROOT / "fuzz" / "campaign", *words, status=2).stderr


def test_every_target_has_seeds_and_a_dictionary():
    known = targets.all_targets().values()
    assert len(known) >= 13
    assert all(target.seeds() and target.dictionary.is_file() for target in known)


@pytest.fixture
def full_campaign(campaign, tmp_path, monkeypatch):
    """Each run of the engine seems to take 150 s of CPU time."""
    monkeypatch.setattr(search, "cpu_seconds", lambda _: 150)
    monkeypatch.setattr(schedule, "SECONDS_IN_A_RUN", 150)
    toy = [targets.Target("toy", Path("unused"), (tmp_path / "seeds",))]

    def go(name, revision, *crashes, stopped=False):
        engine = ScriptedEngine(*crashes)
        engine.name = name
        plan = search.Plan(engine, tmp_path / "bin", tmp_path / "out", 0, counts_cpu=True, revision=revision)
        if stopped:
            plan.stop.set()
        return schedule.run_schedule(plan, toy, 1)

    return go, lambda revision: schedule.table(tmp_path / "out", toy, revision)


def test_a_table_needs_both_engines_on_one_revision(full_campaign):
    go, table = full_campaign
    assert go("libfuzzer", "old")
    assert go("afl", "new")
    with pytest.raises(targets.CampaignError, match="toy has not had its time on revision new"):
        table("new")
    assert go("libfuzzer", "new")
    assert go("libfuzzer", "new")  # which has nothing left to do
    assert re.search(r"^\| `toy` \| 10.0 \| \d+ \| 5.0 \| \d+ \|$", table("new"), re.M)


def test_a_finding_ends_a_full_campaign_until_it_is_fixed(full_campaign):
    go, _ = full_campaign
    write("seeds/bad", "Z")
    assert not go("afl", "old")
    write("bin/fuzz-toy", "#!/bin/sh\n")
    assert go("afl", "new")


def test_a_full_campaign_that_was_stopped_replays_nothing_more(full_campaign):
    go, _ = full_campaign
    write("seeds/bad", "Z")
    go("afl", "new", stopped=True)
    assert kept_inputs() == []
    go("afl", "new")
    assert kept_inputs() == ["Z"]


def test_what_a_target_leaves_in_its_scratch_folder_is_removed(monkeypatch):
    left = []

    def leave_a_folder(*_):
        left.append(Path(subprocess.check_output(["mktemp", "-d"], text=True).strip()))
        raise KeyboardInterrupt

    monkeypatch.setenv("TMPDIR", str(Path.cwd()))
    monkeypatch.setattr(sys, "argv", ["campaign"])
    monkeypatch.setattr(main, "run", leave_a_folder)
    with pytest.raises(SystemExit):
        main.main()
    assert [folder.exists() for folder in left] == [False]


@pytest.mark.parametrize(
    ("path", "lines", "branches", "enough"),
    [
        ("lib/core/cur.c", 95, 90, True),
        ("lib/core/cur.c", 94, 90, False),
        ("convert/input/dwarf/elfutils/elf_view.c", 95, 89, False),
        ("convert/main.c", 85, 0, True),
        ("convert/main.c", 84, 0, False),
    ],
)
def test_coverage_has_floors(path, lines, branches, enough):
    summary = {"lines": {"covered": lines, "count": 100}, "branches": {"covered": branches, "count": 100}}
    assert upkeep.judge_coverage({path: summary})[0] == enough


@pytest.mark.parametrize("options", ["--full", "--coverage", "--remove-checks", "--remove-checks --faults FILE"])
def test_figures_replace_those_in_their_place_in_the_docs(options, monkeypatch):
    page = write("page.md", document.PAGE.read_text())
    monkeypatch.setattr(document, "PAGE", page)
    document.record(options, "FIRST")
    before = page.read_text()
    document.record(options, "SECOND")
    assert page.read_text() == before.replace("FIRST", "SECOND") != before


def test_the_corpus_is_under_5_mb():
    assert sum(path.stat().st_size for path in CORPUS.rglob("*") if path.is_file()) < 5_000_000
