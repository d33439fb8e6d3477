"""check's exit codes, its findings across inputs, and its output for many files."""

import os
import shutil
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, profvet, words_of, write
from support.reports import check, findings, instr, only, rules

GOOD = FIELD / "tally-v10.profraw"
CUT = FIELD / "cut-in-counters.profraw"


def test_one_sound_file_gets_one_line():
    assert profvet("check", "-", stdin=GOOD.read_bytes()).stdout == (
        "-: ok: raw v10, front-end, 3 functions, total count 25\n"
    )


def test_a_missing_file_exits_with_2_and_the_others_are_checked():
    assert "absent: error[io]" in profvet("check", "absent", GOOD, status=2).stderr
    assert [file["valid"] for file in check("absent", GOOD, status=2)["files"]] == [False, True]


def test_a_limit_that_leaves_no_room_for_a_sum_is_named():
    done = profvet("check", GOOD, "--max-memory=1", status=1)
    assert "(limit max-memory)" in done.stdout + done.stderr
    assert [finding["rule"] for finding in check(GOOD, "--max-memory=1", status=1)["findings"]] == ["limit"]


def test_an_empty_directory_does_not_pass():
    os.mkdir("none")
    assert "no input files" in profvet("check", "none", status=2).stderr


def test_one_file_by_two_names():
    shutil.copy(GOOD, "a")
    os.symlink("a", "b")
    assert "the same file as the earlier input a" in only("same-input", "a", "b", status=0)
    assert rules("a", "b", "--expect-files", 2, "--min-total-count", 26, status=1) == [
        "same-input",
        "too-few-files",
        "too-few-counts",
    ]


def test_runs_that_come_out_the_same_are_no_finding():
    for name in "abc":
        shutil.copy(GOOD, name)
    assert rules("a", "b", "c", "--expect-files", 3, "--min-total-count", 75) == []


def test_an_earlier_output_is_noticed():
    raw = [write(f"runs/{name}", (FIELD / name).read_bytes()) for name in ("tally-v7.profraw", "tally-v8.profraw")]
    profvet("merge", "runs", "-o", "runs/all")
    assert "exactly that of all other inputs" in only("output-among-inputs", "runs/all", *raw, status=0)
    assert rules("runs/all", raw[0]) == []  # naming it is a way to accumulate
    raw[1].unlink()
    assert "lies among raw ones" in only("output-among-inputs", "runs", status=0)


def test_many_conflicts_get_one_finding():
    instr("a", {f"f{i}": [1] for i in range(850)})
    instr("b", {f"f{i}": [1, 2] for i in range(850)})
    assert "850" in only("count-conflict", "a", "b", status=0)


def test_thresholds_count_the_most_common_kind_in_any_order():
    files = [instr("fe", {"f": [1000]}, "fe"), instr("a", {"f": [1]}), instr("b", {"f": [2]}), FIELD / "sample.prof"]
    for ordered in (files, files[::-1]):
        mixed, few = findings(check(*ordered, "--min-total-count", 4, status=1))
        assert (mixed["rule"], mixed["severity"]) == ("mixed-inputs", "warning")
        assert "3 kinds" in mixed["message"]
        assert "total count of 3," in few["message"]


def test_thousands_of_files_end_in_a_summary():
    cut = CUT.read_bytes()
    for i in range(1000):
        write(f"runs/cut{i}", cut)
        instr(f"runs/good{i}", {"f": [i + 1]})
    for form in ("text", "github"):
        lines = profvet("check", "runs", "--format", form, status=1).stdout.splitlines()
        assert len(lines) < 50
        assert lines[-3].startswith("  error[truncated]: 1000 in 1000 files. ")
        assert lines[-2:] == [
            "980 findings not shown; --verbose lists all.",
            "failed: 1000 of 2000 files valid, 1000 errors",
        ]
    assert len(profvet("check", "runs", "--verbose", status=1).stdout.splitlines()) == 3004
    assert len(findings(check("runs", status=1))) == 1000


def test_memory_follows_functions_and_not_files():
    for i in range(300):
        instr(f"runs/{i}", {f"function{j}": [i + 1] * 8 for j in range(200)})
    assert check("runs", "--max-memory", "2M", "--min-functions", 200)["summary"]["valid"] == 300


@pytest.mark.parametrize(
    ("source", "release"),
    [
        (FIELD / "tally-indexed-v13.profdata", 14),
        (FIELD / "tally-v7.profraw", 22),
        (CORPUS / "indexed" / "v13-mcdc.profdata", 13),
        (FIELD / "sample-compact.afdo", 22),
        (CORPUS / "extbinary" / "llvm22-plain.prof", 9),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_mending_command_mends(source, release):
    name = write("it's a $(profile)", source.read_bytes())
    command = findings(check("--llvm", release, name, status=1))[0]["message"].split("to mend it: profvet ")[1]
    profvet(*words_of(command))
    profvet("check", "--llvm", release, f"{name}.llvm{release}")
    assert name.read_bytes() == source.read_bytes()


def test_an_empty_directory_has_too_few_files():
    Path("runs").mkdir()
    done = profvet("check", "runs", "--expect-files", 3, "--min-functions", 1, "--format", "junit", status=1)
    assert "too-few-files" in done.stdout
    profvet("check", "runs", status=2)


def test_a_baseline_may_be_a_directory():
    for name in ("a", "b"):
        write(f"base/{name}", (FIELD / "tally-v10.profraw").read_bytes())
    done = profvet("check", FIELD / "tally-v10.profraw", "--baseline", "base", "--min-total", 60, status=1)
    assert "25, 50% of the 50" in done.stdout
