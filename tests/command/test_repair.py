import json
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, profvet, write
from support.counts import counters

CUT = FIELD / "cut-in-counters.profraw"
WHOLE = FIELD / "tally-v10.profraw"
EMPTY = FIELD / "killed-empty.profraw"
TALLY = {"classify": [10, 4], "idle": [0], "main": [1, 10, 0, 0, 0, 0]}


def test_repair_writes_nothing_without_names():
    write("out", "older")
    assert "--like" in profvet("repair", CUT, "-o", "out", status=1).stderr
    assert Path("out").read_text() == "older"


def test_repair_borrows_names_and_says_what_it_dropped():
    done = profvet("repair", CUT, "--like", WHOLE, "-o", "out", "--report", "report.json")
    assert "main: dropped: its counters are cut off" in done.stderr
    assert counters("out") == {"classify": [10, 4], "idle": [0]}
    assert "raw v10" in profvet("check", "out").stdout
    (file,) = json.loads(Path("report.json").read_text())["files"]
    assert (file["used"], file["valid"]) == ("salvaged", False)


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("mixed-objects.profraw", {"main": [1, 5]}),
        ("wrapped-counter.profraw", {"idle": [0], "main": TALLY["main"]}),
        ("wrapped-counter.profdata", {"idle": [0], "main": TALLY["main"]}),
        ("continuous-value-sites.profraw", {"main": [9, 1], "vp.c;l": [6], "vp.c;g": [3]}),
        ("instr-bom.proftext", {"step": [8, 3]}),
        ("tally-v7.profraw", TALLY),
    ],
)
def test_field_files_pass_check_after_repair(name, kept):
    profvet("repair", FIELD / name, "-o", "out")
    profvet("check", "out")
    assert counters("out") == kept


def as_text(path):
    return profvet("convert", path, "--to", "text", "--allow-loss").stdout


@pytest.mark.parametrize("folder", ["sample-text", "binary", "compact", "extbinary", "gcov"])
def test_a_sound_sample_profile_comes_through_whole(folder):
    for path in sorted((CORPUS / folder).iterdir()):
        assert "nothing was dropped" in profvet("repair", path, "-o", "out").stderr
        assert as_text("out") == as_text(path), path


def test_sample_text_keeps_the_functions_before_a_cut():
    done = profvet("repair", write("cut.prof", "a:30:1\n 1: 30\nb:2000:2\n 1: 20"), "-o", "out")
    assert "warning[salvaged]" in done.stderr
    assert Path("out").read_text() == "a:30:1\n 1: 30\n"


def test_many_drops_are_counted_on_the_terminal_and_listed_in_the_report():
    text = "kept\n1\n1\n5\n\n" + "".join(f"f{i}\n1\n1\n{2**60}\n\n" for i in range(50))
    done = profvet("repair", write("in.proftext", text), "-o", "out", "--report", "-")
    assert done.stderr.count("warning[salvaged]") == 21
    assert "30 more like the above" in done.stderr
    findings = json.loads(done.stdout)["files"][0]["findings"]
    assert [f["function"] for f in findings if f["rule"] == "salvaged"] == [f"f{i}" for i in range(50)]


@pytest.mark.parametrize(("budget", "status"), [("2", 0), ("1", 1), ("50%", 0), ("49.9%", 1), ("0", 1)])
def test_max_bad_counts_bad_and_empty_inputs(budget, status):
    other = FIELD / "names-plain.profraw"
    done = profvet("merge", CUT, WHOLE, EMPTY, other, "--max-bad", budget, "-o", "out", status=status)
    assert CUT.name in done.stderr
    assert EMPTY.name in done.stderr
    if status:
        assert "error[too-many-bad]: nothing was written: 2 of 4" in done.stderr
        assert not Path("out").exists()
    else:
        assert "2 of 4 inputs lost" in done.stderr
        assert counters("out")["classify"] == [20, 8]


@pytest.mark.parametrize("budget", ["", "-1", "x", "101%", "1.5", "%"])
def test_a_malformed_budget_is_refused(budget):
    assert "--max-bad" in profvet("merge", WHOLE, f"--max-bad={budget}", "-o", "out", status=1).stderr


def test_no_budget_allows_a_merge_of_nothing():
    profvet("merge", CUT, EMPTY, "--max-bad", "100%", "-o", "out", status=1)


def test_salvage_finds_names_in_a_later_input_and_keeps_weights():
    done = profvet("merge", "--salvage", f"--weighted-input=3,{CUT}", f"--weighted-input=1,{WHOLE}", "-o", "out")
    assert "1 of 2 inputs used only in part" in done.stderr
    assert counters("out") == {**TALLY, "classify": [40, 16]}


def test_salvage_takes_a_pipe():
    profvet("merge", "--salvage", "-", WHOLE, "-o", "out", stdin=CUT.read_bytes())
    assert counters("out")["classify"] == [20, 8]


def test_salvage_takes_no_names_from_another_binary():
    done = profvet("merge", "--salvage", CUT, FIELD / "program-a.profraw", "-o", "out", status=1)
    assert "another binary" in done.stderr


def test_a_salvaged_input_counts_against_the_budget():
    profvet("merge", "--salvage", "--max-bad=0", CUT, WHOLE, "-o", "out", status=1)


@pytest.mark.parametrize(("budget", "uses"), [(2, ["salvaged", "none", "whole"]), (1, ["none"] * 3)])
def test_the_report_lists_every_input_in_order(budget, uses):
    words = ["merge", CUT, EMPTY, WHOLE, "--salvage", "--max-bad", budget, "--report", "report.json", "-o", "out"]
    profvet(*words, status=2 - budget)
    report = json.loads(Path("report.json").read_text())
    assert report["passed"] == (budget == 2)
    assert [file["path"] for file in report["files"]] == [str(CUT), str(EMPTY), str(WHOLE)]
    assert [file["valid"] for file in report["files"]] == [False, False, True]
    assert [file["used"] for file in report["files"]] == uses
    first = report["files"][0]["findings"][0]
    assert (first["rule"], first["severity"], first["offset"]) == ("truncated", "error", 392)


def test_a_sparse_profile_of_the_same_build_supplies_names():
    profvet("merge", "--sparse", WHOLE, "-o", "sparse")
    profvet("repair", CUT, "--like", "sparse", "-o", "out")
    assert counters("out") == {"classify": [10, 4]}


def test_zeros_over_the_last_record_spoil_the_counters_that_they_reach():
    data = bytearray(WHOLE.read_bytes())
    data[288:360] = bytes(72)
    profvet("repair", write("wiped", bytes(data)), "-o", "out")
    assert counters("out") == {"idle": [0]}


@pytest.mark.parametrize("path", [CORPUS / "raw" / "v10-correlated.profraw", FIELD / "sample-no-functions.extbin"])
def test_repair_writes_no_profile_without_functions(path):
    profvet("repair", path, "-o", "out", status=1)
    assert not Path("out").exists()


def test_a_loss_in_writing_is_not_called_nothing():
    done = profvet("repair", CORPUS / "indexed" / "v13-memprof.profdata", "--format-version=7", "-o", "out")
    assert "[lost-data]" in done.stderr
    assert "nothing was" not in done.stderr


def test_a_wrapped_counter_is_damage_in_any_format():
    wrapped = FIELD / "wrapped-counter.profdata"
    profvet("merge", wrapped, WHOLE, "--max-bad", 0, "-o", "out", status=1)
    profvet("merge", CORPUS / "raw" / "v10-correlated.profraw", WHOLE, "--max-bad", 0, "-o", "out", status=1)
    profvet("merge", wrapped, WHOLE, "--salvage", "-o", "out")
    assert counters("out") == {**TALLY, "main": [2, 20, 0, 0, 0, 0]}


@pytest.mark.parametrize("command", ["merge", "repair"])
@pytest.mark.parametrize("report", ["in", "./out", "missing/report"])
def test_a_report_never_replaces_a_profile(command, report):
    write("in", WHOLE.read_bytes())
    assert "report" in profvet(command, "in", "-o", "out", "--report", report, status=None).stderr
    assert Path("in").read_bytes() == WHOLE.read_bytes()
    assert not Path("out").exists()
