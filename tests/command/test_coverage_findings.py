"""What export, report and check --binary say of stale functions, counts below zero and damaged binaries."""

import json
import re
from pathlib import Path

import pytest
from support.command import profvet, write
from support.coverage import CODE, IF_ELSE, cover, lcov, on_line, profile, values
from support.mapping import (
    MAPPINGS,
    RUNS,
    ZERO,
    Unit,
    archive,
    branch,
    condition,
    counter,
    decision,
    difference,
    elf,
    file_table,
    mapping,
    region,
    total,
    universal,
)

TWO = Unit({"f": on_line(1), "g": on_line(7)})
BOTH_RAN = profile({"f": [3], "g": [4]})


def named(done, rule):
    """The functions that the warnings of a rule name."""
    return re.findall(rf"warning\[{rule}\]: (\w+): ", done.stderr)


# ---- Stale functions ----


def test_a_function_with_another_hash_is_named_and_left_out():
    done = lcov(profile({"f": [3], "g": [4]}, {"g": 2}), [TWO])
    assert values(done, "FNDA") == ["3,f"]
    warning, summary = done.stderr.splitlines()
    assert warning.startswith("bin0: warning[stale-function]: g: the function at /project/a.c:7 has the hash 0x")
    assert "0001, but the profile has 0x0000000000000002; it changed after the profile was taken" in warning
    assert summary.endswith("1 function has mismatched data")


def test_a_function_that_the_profile_lacks_never_ran():
    done = lcov(profile({"f": [3]}), [TWO])
    assert (values(done, "FNDA"), done.stderr) == (["3,f", "0,g"], "")


def test_too_few_counters():
    done = lcov(profile({"f": [3]}), [Unit({"f": IF_ELSE, "g": on_line(7)})])
    assert values(done, "FNDA") == ["0,g"]
    assert "f: the function at /project/a.c:1 needs 2 counters, but the profile has 1" in done.stderr


def test_a_missing_bitmap_costs_only_the_conditions():
    either = [
        region(decision(3, 2), 0, 2),
        region(condition(0, None, 1), 0, 2, 0, 3),
        region(condition(1, None, None), 0, 4),
    ]
    done = cover("export", profile({"f": [3, 1]}), [Unit({"f": mapping([CODE, *either])})])
    totals = json.loads(done.stdout)["data"][0]["totals"]
    assert (totals["lines"]["covered"], totals["mcdc"]["count"], totals["mcdc"]["covered"]) == (1, 2, 0)
    assert "needs 1 MC/DC bitmap byte, but the profile has 0" in done.stderr


def test_an_ir_profile_is_given_as_the_cause():
    assert "the profile is IR-level" in lcov(":ir\n" + profile({"f": [3]}, {"f": 2}), [TWO]).stderr


def test_the_older_of_two_builds_is_told_from_a_stale_profile():
    done = lcov(BOTH_RAN, [Unit(hashes={"f": 2}), TWO])
    assert values(done, "FNDA") == ["3,f", "4,g"]
    assert re.match(r"bin0: .* f: .* This one is of an older build", done.stderr)


def test_a_function_that_many_binaries_share_is_named_once():
    assert named(lcov(profile({"g": [4]}, {"g": 2}), [TWO] * 3), "stale-function") == ["g"]


def test_verbose_lists_every_stale_function():
    names = [f"f{i}" for i in range(25)]
    stale = profile({name: [1] for name in names}, dict.fromkeys(names, 2))
    unit = Unit({name: on_line(1 + i) for i, name in enumerate(names)})
    done = lcov(stale, [unit])
    assert named(done, "stale-function") == names[:10]
    assert done.stderr.endswith("25 functions have mismatched data; --verbose lists all\n")
    assert (
        re.findall(r"note\[stale-function\]: (\w+): the profile does not fit", lcov(stale, [unit], "--verbose").stderr)
        == names
    )
    assert lcov(stale, [unit], "--no-warn").stderr == ""


@pytest.mark.parametrize("regions", [1, 3], ids=["clang", "rustc"])
@pytest.mark.parametrize("order", [1, -1], ids=["first", "last"])
def test_a_placeholder_is_no_stale_function(regions, order):
    placeholder = Unit({"f": mapping([region(ZERO)] * regions)}, hashes={"f": 0})
    done = lcov(BOTH_RAN, [placeholder, TWO][::order])
    assert (values(done, "FNDA"), done.stderr) == (["3,f", "4,g"], "")


def test_a_real_function_can_have_the_hash_zero():
    assert named(lcov(BOTH_RAN, [Unit(hashes={"f": 0})]), "stale-function") == ["f"]


@pytest.mark.parametrize("order", [1, -1], ids=["first", "last"])
def test_within_an_object_a_real_record_beats_a_placeholder(order):
    units = [Unit({"f": mapping([region(ZERO)])}, hashes={"f": 0}), Unit()][::order]
    linked = elf({name: content + units[1].sections()[name] for name, content in units[0].sections().items()})
    done = lcov(BOTH_RAN, [linked])
    assert (values(done, "FNDA"), done.stderr) == (["3,f"], "")


# ---- Counts below zero ----

RACY = profile({"f": [5, 7]})


@pytest.mark.parametrize("command", ["export", "report"])
def test_a_count_below_zero_is_named_with_its_place_and_causes(command):
    (warning,) = cover(command, RACY, [Unit({"f": IF_ELSE})]).stderr.splitlines()
    assert warning.startswith("profile: warning[negative-count]: f: the count of the code at /project/a.c:3:1 is -2")
    assert "-fprofile-update=atomic" in warning
    assert "fork" in warning


def test_it_keeps_the_number_that_llvm_cov_prints():
    assert f"3,{2**64 - 2}" in values(lcov(RACY, [Unit({"f": IF_ELSE})]), "DA")


def test_a_branch_alone_can_be_below_zero():
    content = mapping([CODE, region(branch(counter(1), difference(0)), 0, 4)], expressions=[(counter(0), counter(1))])
    assert "the branch at /project/a.c:1:4 is -2" in lcov(RACY, [Unit({"f": content})]).stderr


def test_a_part_of_a_sum_may_be_below_zero():
    content = mapping([region(total(1))], expressions=[(counter(0), counter(1)), (difference(0), counter(1))])
    done = lcov(RACY, [Unit({"f": content})])
    assert (values(done, "DA"), done.stderr) == (["1,5"], "")


def check_with(binary, *args, status=0):
    done = profvet("check", "--format=json", "--binary", write("bin", bytes(binary)), *args, status=status)
    report = json.loads(done.stdout)
    findings = report["findings"] + [finding for file in report["files"] for finding in file["findings"]]
    return [finding["rule"] for finding in findings], findings


def test_check_warns_too():
    unit = Unit({"f": IF_ELSE})
    rules, (finding,) = check_with(unit, write("racy", RACY))
    assert (rules, finding["severity"], finding["function"]) == (["negative-count"], "warning", "f")
    check_with(unit, "racy", "--fail-on=warning", status=1)
    assert check_with(unit, "racy", "--fail-on=warning", "--ignore=negative-count")[0] == []
    assert check_with(unit, write("sound", profile({"f": [7, 5]})))[0] == []


def test_check_judges_the_sum_or_each_file():
    unit = Unit({"f": IF_ELSE})
    inputs = [write("racy", RACY), write("sound", profile({"f": [9, 1]}))]
    assert check_with(unit, *inputs)[0] == []
    assert check_with(unit, *inputs, "--each")[0] == ["negative-count"]


def test_check_does_not_blame_a_profile_for_another_builds_mapping():
    assert check_with(Unit({"f": IF_ELSE}), write("racy", RACY), "--max-stale=5")[0] == []


def test_check_looks_past_a_damaged_record():
    unit = Unit({"bad": mapping([]), "f": IF_ELSE})
    assert check_with(unit, write("racy", RACY))[0] == ["negative-count"]


def test_check_looks_into_every_slice():
    assert check_with(universal(Unit({"g": on_line(7)}), Unit({"f": IF_ELSE})), write("racy", RACY))[0] == [
        "negative-count"
    ]


@pytest.mark.parametrize("name", ["llvm13", "llvm18", "llvm22", "llvm23", "rust"])
def test_real_runs_get_no_warning(name):
    run, binary = RUNS / f"{name}.profraw", MAPPINGS / f"{name}.elf"
    assert profvet("report", "--instr-profile", run, binary).stderr == ""
    assert "negative-count" not in profvet("check", run, "--binary", binary).stdout


# ---- Damage ----

BAD_RECORD = Unit({"f": on_line(1), "bad": mapping([CODE], paths=[9]), "g": on_line(7)})
CUT_OBJECT = elf(
    {name: content[:20] if "fun" in name else content for name, content in Unit({"h": on_line(9)}).sections().items()}
)


@pytest.mark.parametrize("binary", [BAD_RECORD, CUT_OBJECT], ids=["record", "object"])
def test_without_a_budget_damage_leaves_the_older_report(binary):
    write("out", "older")
    done = lcov(BOTH_RAN, [TWO, binary], "-o", "out", status=1)
    assert re.match(r"bin1:0x\w+: error\[", done.stderr)
    assert "--max-bad" in done.stderr
    assert Path("out").read_text() == "older"


def test_a_bad_record_costs_only_itself():
    done = lcov(BOTH_RAN, [BAD_RECORD], "--max-bad=1")
    assert done.stdout == lcov(BOTH_RAN, [TWO]).stdout
    assert named(done, "bad-mapping") == named(done, "skipped-inputs")[:1] == ["bad"]
    assert "0 of 1 object, and 1 of 3 mapping records" in done.stderr


def test_a_record_without_a_name_costs_only_itself():
    sections = Unit({"f": on_line(1), "lost": on_line(4), "g": on_line(7)}).sections()
    binary = elf(sections | {"__llvm_prf_names": TWO.sections()["__llvm_prf_names"]})
    done = lcov(BOTH_RAN, [binary], "--max-bad=1")
    assert values(done, "FNDA") == ["3,f", "4,g"]
    assert "warning[missing-name]" in done.stderr


def test_a_bad_file_table_costs_the_functions_that_need_it():
    damaged = Unit({"h": on_line(1), "i": on_line(2)}, file_table(b"/project", b"b.c")[:-1]).sections()
    linked = elf({name: content + TWO.sections()[name] for name, content in damaged.items()})
    assert values(lcov(BOTH_RAN, [linked], "--max-bad=2"), "FNDA") == ["3,f", "4,g"]
    lcov(BOTH_RAN, [linked], "--max-bad=1", status=1)


@pytest.mark.parametrize(
    ("binaries", "label"),
    [
        ([CUT_OBJECT, TWO], "bin0"),
        ([b"no binary", TWO], "bin0"),
        ([archive({"a.o": CUT_OBJECT, "b.o": bytes(TWO)})], "bin0(a.o)"),
    ],
    ids=["cut", "foreign", "member"],
)
def test_a_bad_object_costs_only_itself(binaries, label):
    done = lcov(BOTH_RAN, binaries, "--max-bad=1")
    assert values(done, "FNDA") == ["3,f", "4,g"]
    assert f"{label}: warning[skipped-inputs]: the object is left out" in done.stderr


def test_a_sound_copy_stands_in_for_a_damaged_record():
    damaged = Unit({"f": mapping([CODE], paths=[9])})
    assert values(lcov(BOTH_RAN, [damaged, TWO], "--max-bad=1"), "FNDA") == ["3,f", "4,g"]


@pytest.mark.parametrize(("budget", "status"), [("1", 1), ("2", 0), ("49%", 1), ("50%", 0)])
def test_a_number_is_for_all_kinds_and_a_percentage_for_each(budget, status):
    done = lcov(BOTH_RAN, [BAD_RECORD, CUT_OBJECT], f"--max-bad={budget}", status=status)
    assert (done.stdout == "") == ("too-many-bad" in done.stderr) == bool(status)


def test_no_budget_makes_a_report_of_nothing():
    assert "no object is left" in lcov(BOTH_RAN, [CUT_OBJECT], "--max-bad=100%", status=1).stderr


def test_a_member_without_a_mapping_hides_no_other():
    members = {"plain.o": elf({".text": b"\xc3"}), "notes.txt": b"text", "a.o": bytes(TWO), "last.o": elf({})}
    done = lcov(BOTH_RAN, [archive(members)])
    assert (values(done, "FNDA"), done.stderr) == (["3,f", "4,g"], "")


def test_some_binary_must_have_a_mapping():
    assert "bin0: error[no-mapping]" in lcov(BOTH_RAN, [elf({".text": b"\xc3"})], status=1).stderr
