"""Renamed functions in diff and in the staleness gate, and rows that stay distinct."""

import json
import random
import re
import shlex
from pathlib import Path

import pytest
from support.command import ROOT, profvet, write
from support.reports import instr, only, rules
from test_names import costly

WITH_EDGES = (1 << 48) | (12 << 32) | 77  # a probe checksum


def report(*args):
    return json.loads(profvet("diff", "--format", "json", *args).stdout)


def pairs(base="a", new="b"):
    return {each["base"]["name"]: (each["new"]["name"], each["paired_by"]) for each in report(base, new)["renamed"]}


def of_names(old, new, counters=(1,)):
    return pairs(instr("a", dict.fromkeys(old, counters)), instr("b", dict.fromkeys(new, counters)))


def mended(to="indexed"):
    profvet("diff", "a", "b", "--write-remapping", "r")
    assert profvet("convert", "a", "--to", to, "-r", "r", "-o", "mended").stderr == ""
    return report("mended", "b")


def legacy(name, digit):
    return f"_ZN1m{len(name)}{name}17h0123456789abcde{digit}E"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("ci/a.c;f", "home/a.c;f", "symbol"),
        ("ci/a.c:f", "C:\\my work\\a.c;f", "symbol"),
        ("a.c;f", "f", "symbol"),
        ("f", "a.c;f", "symbol"),
        ("a.c;_ZL1fv.__uniq.1", "a.c;_ZL1fv.__uniq.2", "symbol"),
        ("a.cc;_ZL1fv", "_Z1fv", "demangled"),
        ("a.cc;_ZN12_GLOBAL__N_11fEv", "_Z1fv", "demangled"),
        (legacy("f", 1), legacy("f", 2), "demangled"),
        ("_RNvCs1_1m1f", "_RNvCs2_1m1f", "demangled"),
    ],
)
def test_a_name_is_paired_and_mended(old, new, reason):
    assert of_names([old], [new]) == {old: (new, reason)}
    assert mended()["stale_count"] == "0"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["f"], ["g"]),
        (["_Z1fi"], ["_Z1fl"]),
        (["a::f"], ["b::f"]),
        (["a.c;f", "b.c;f"], ["c.c;f"]),
        (["a.c;f"], ["x/b.c;f", "x/c.c;f"]),
        (["a.c;f"], ["x/a.c;f", "y/a.c;f"]),
        ([legacy("f", 1), legacy("f", 2)], [legacy("f", 3), legacy("f", 4)]),
    ],
)
def test_nothing_is_paired_on_a_guess(old, new):
    assert of_names(old, new) == {}


def test_namesakes_are_told_apart_by_their_paths():
    tails = ["net/util.c;f", "disk/util.c;f", "main.c;f"]
    found = of_names([f"ci/{tail}" for tail in tails], [f"/home/me/{tail}" for tail in tails])
    assert found == {f"ci/{tail}": (f"/home/me/{tail}", "symbol") for tail in tails}


def test_copies_follow_the_other_functions_of_their_unit():
    old = [f"u1;{legacy('copy', 1)}", f"u2;{legacy('copy', 1)}", "u1;one", "u2;two"]
    new = [f"v2;{legacy('copy', 2)}", f"v1;{legacy('copy', 2)}", "v2;one", "v1;two"]
    assert {name: to for name, (to, _) in of_names(old, new).items()} == dict(zip(old, new, strict=False))


def test_code_pairs_only_if_it_is_unique_and_has_a_branch():
    assert of_names(["f"], ["g"], (1, 2)) == {"f": ("g", "hash")}
    assert of_names(["f", "kept"], ["g", "kept"], (1, 2)) == {}
    assert of_names(["f", "ci/a.c;moved"], ["g", "a.c;moved"], (1, 2)).keys() == {"ci/a.c;moved"}
    assert of_names(["f"], ["g", "h"], (1, 2)) == {}
    assert of_names([("f", 0)], [("g", 0)], (1, 2)) == {}
    assert pairs(instr("a", {"f": [1, 2]}), instr("b", {"g": [1, 2, 3]})) == {}


def test_a_function_that_was_edited_too_stays_stale():
    instr("a", {"ci/a.c;f": [6], "ci/a.c;g": [3], "ci/a.c;h": [1]})
    instr("b", {("a.c;f", 2): [6], "a.c;g": [3], ("other.c;h", 2): [1]})
    found = report("a", "b")
    assert [(each["new"]["name"], each["edited"]) for each in found["renamed"]] == [("a.c;f", True), ("a.c;g", False)]
    assert (found["mended_count"], found["stale_after_renaming_percent"]) == ("3", 70)
    assert mended()["stale_percent"] == 70
    message = only("stale-profile", "b", "--baseline", "a", "--max-stale", 5)
    assert "still 70% would be stale; replace a" in message
    assert "a remapping would mend a" in only("stale-profile", "b", "--baseline", "a", "--max-stale", 70)


def test_every_format_lists_them():
    instr("a", {"ci/a.c;f": [3], "gone": [1]})
    instr("b", {"a.c;f": [4]})
    text = profvet("diff", "a", "b").stdout
    assert "Renamed (1)\n   3 (75%) -> 4 (100%)  ci/a.c;f => a.c;f  (other path or linkage)\n" in text
    assert "Lost (1)" in text
    assert "Gained" not in text
    assert "| `ci/a.c;f` to `a.c;f` (other" in profvet("diff", "a", "b", "--format", "markdown").stdout
    found = report("a", "b")
    assert [(each["name"], "renamed" in each) for each in found["lost"]] == [("ci/a.c;f", True), ("gone", False)]
    assert found["stale_count"] == "4"


def test_samples_are_paired_wherever_a_name_stands():
    shape = "main:30:0\n 1: 10 t.__uniq.{0}:10\n 2: in.__uniq.{0}:20\n  1: 20\nf.__uniq.{0}{1}:5:0\n 1: 5\n"
    write("a", shape.format(1, ""))
    write("b", shape.format(2, ".llvm.7"))
    assert pairs() == {f"{name}.__uniq.1": (f"{name}.__uniq.2", "symbol") for name in ("t", "in", "f")}
    assert report("a", "b")["stale_after_renaming_percent"] == mended("text")["stale_percent"] == 0


def test_contexts_and_md5_names_are_paired_by_checksum():
    shape = "[main:1 @ {0}]:9:0\n 1: 9\n !CFGChecksum: {1}\n[main:2 @ {0}]:1:0\n 1: 1\n !CFGChecksum: {1}\n"
    write("a", shape.format("f", WITH_EDGES))
    write("b", shape.format("g", WITH_EDGES))
    assert pairs() == {"f": ("g", "hash")}
    profvet("merge", "--sample", "--extbinary", "--use-md5", "a", "-o", "a")
    assert mended("extbinary")["overlap_percent"] == 100
    assert pairs(write("a", shape.format("f", 1 << 48)), write("b", shape.format("g", 1 << 48))) == {}


@pytest.mark.parametrize("seed", range(8))
def test_each_pair_is_right_and_the_forecast_holds(seed):
    chance = random.Random(seed)
    truth, sides = {}, ({}, {})
    for i in range(60):
        tail = f"{chance.choice(['', 'x/', 'y/'])}{chance.choice('ab')}.c;f{i // 2}"
        code = chance.randrange(1, 4)
        truth[f"old dir/{tail}"] = f"new/{tail}"
        sides[0][f"old dir/{tail}", code] = [i, 1]
        sides[1][f"new/{tail}", code if chance.random() < 0.9 else 100 + i] = [1, i]
    found = pairs(instr("a", sides[0]), instr("b", sides[1]))
    assert len(found) > 40
    assert {old: new for old, (new, _) in found.items()}.items() <= truth.items()
    assert report("a", "b")["stale_after_renaming_percent"] == mended()["stale_percent"]


def test_a_name_that_the_file_cannot_hold_is_reported():
    instr("a", {"a\tb.c;f": [1], "old.c;g": [1]})
    instr("b", {"b.c;f": [1], "new.c;g": [1]})
    done = profvet("diff", "a", "b", "--write-remapping", "-")
    assert done.stdout == "# OLD NEW\nold.c;g new.c;g\n"
    assert re.search(r"warning\[lost-data\].*holds a tab", done.stderr)


@pytest.mark.parametrize("form", ["json", "markdown"])
def test_a_report_that_was_asked_for_is_not_displaced(form):
    of_names(["a.c;f"], ["f"])
    done = profvet("diff", "a", "b", "--format", form, "--write-remapping", "-", status=2)
    assert (done.stdout, "both need standard output" in done.stderr) == ("", True)


def test_the_file_replaces_no_input():
    of_names(["a.c;f"], ["f"])
    before = Path("a").read_bytes()
    profvet("diff", "a", "b", "--write-remapping", "a", status=2)
    assert Path("a").read_bytes() == before
    assert "error[io]" in profvet("diff", "a", "b", "--write-remapping", "absent/r", status=2).stderr


def test_the_commands_in_the_manual():
    instr("old.profdata", {"ci/a.c;f": [1]})
    instr("fresh.profdata", {"a.c;f": [1]})
    for line in re.search(r"```sh\n(.*?)\n```", (ROOT / "docs/diff.md").read_text(), re.DOTALL)[1].splitlines():
        profvet(*shlex.split(line)[1:])
    assert rules("fresh.profdata", "--baseline", "mended.profdata", "--max-stale", 0) == []


def lost_rows(names):
    text = profvet("diff", instr("a", dict.fromkeys(names, (1,))), instr("b", {"other": [1]})).stdout
    return re.findall(r"-> - +(.*)", text)


def test_shortened_rows_stay_distinct():
    overloads = lost_rows(["_Z1f" + "Pi" * 60 + last for last in "cs"])
    assert [row[-6:] for row in overloads] == [" char)", "short)"]
    assert [row[-4:] for row in lost_rows(["x" * 400 + "a" + "yyy", "x" * 400 + "b" + "yyy"])] == ["ayyy", "byyy"]
    assert max(map(len, overloads)) < 170
    twins = lost_rows([legacy("f", 1), legacy("f", 2)])
    assert len(set(twins)) == 2
    assert all(re.fullmatch("m::f #[0-9a-f]{16}", row) for row in twins)


def test_a_long_path_leaves_room_for_the_function():
    (row,) = lost_rows(["folder/" * 40 + "a.c;step"])
    assert re.fullmatch(r"\.\.\..{40}/a\.c;step", row)
    assert row in only("stale-profile", "b", "--baseline", "a", "--max-stale", 0)


def test_it_says_when_the_budget_runs_out():
    assert of_names([legacy("f", 1)], [legacy("f", 2)])
    assert not report("a", "b")["names_too_costly"]
    assert of_names([costly(f"f{i}") for i in range(12)] + [legacy("f", 1)], [legacy("f", 2)]) == {}
    assert report("a", "b")["names_too_costly"]
    for form in ("text", "markdown"):
        assert "budget ran out" in profvet("diff", "a", "b", "--format", form).stdout
