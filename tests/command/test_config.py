import re
import shutil

import pytest
from support.command import FIELD, ROOT, profvet, write
from support.reports import instr, only, rules

GOOD = FIELD / "tally-ir.profraw"
EDITED = FIELD / "tally-ir-edited.profraw"
CLEAN = "[check]\nmin-functions = 4\nmin-total-count = 22\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("[check]\n", ""),
        CLEAN.replace("\n", "  \n\n\t"),
        CLEAN.replace("\n", " ; why\n# more\n"),
        CLEAN.replace(" = ", ":"),
        "# " + "long " * 100 + "\n" + CLEAN,
        CLEAN.upper(),
        CLEAN.replace("= ", "=\u00a0"),
        CLEAN.replace("-", "_"),
        CLEAN.replace("4", '"4"').replace("22", "'22' # why"),
        CLEAN.replace("\n", "#why\n"),
        CLEAN.replace("]\n", "] "),
        CLEAN.replace("[check]", "[merge]\n[ check ]"),
        CLEAN.replace(" = ", " " * 300 + "=\t"),
    ],
)
def test_a_file_as_people_save_it(text):
    write(".profvet.ini", text)
    assert rules(GOOD, status=1) == ["too-few-functions", "too-few-counts"]


@pytest.mark.parametrize(
    ("setting", "rule"),
    [
        ("expect-files = 2", "too-few-files"),
        ("require-hot = idle\nrequire-hot = main", "not-hot"),
        ("baseline = base\nmax-stale = 10%", "stale-profile"),
        ("baseline = base\nmin-overlap = 90", "low-overlap"),
        ("baseline = more\nmin-total = 90", "thin-profile"),
        ("llvm = 13", "llvm-release"),
        ("max-input-size = 10", "limit"),
        ('baseline = "base"  # why\nmax-stale = "10%"', "stale-profile"),
        ("baseline = base # why\nmax-stale = 10", "stale-profile"),
        ("baseline = 'run' # 2 ; why\nmax-stale = 10", "stale-profile"),
        ("Ignore = 'Too_Few_Files', \"all-zero\"\nexpect-files = 2\nmin-functions = 9", "too-few-functions"),
        ("Fail-On = WARNING\nmax-memory = 1g\nexpect-files = 2", "too-few-files"),
    ],
)
def test_each_key_acts_and_paths_start_at_the_file(setting, rule):
    write("ci/policy.ini", setting)
    shutil.copy(GOOD, "ci/base")
    shutil.copy(GOOD, "ci/'run' # 2")
    instr("ci/more", {"f": [100]})
    assert rules(EDITED, "--config", "ci/policy.ini", status=1) == [rule]


def test_the_command_line_wins_and_adds_to_lists():
    write(".profvet.ini", "fail-on = warning\nmin-functions = 2\nmin-total-count = 1\nignore = too-few-counts\n")
    instr("p", {"f": [0]})
    assert rules("p", "--min-functions", 1, status=1) == ["all-zero"]
    assert rules("p", "--min-functions", 1, "--fail-on", "error") == ["all-zero"]
    assert rules("p", "--ignore", "all-zero", status=1) == ["too-few-functions"]
    assert rules("p", "--config", "/dev/null") == ["all-zero"]
    assert profvet("check", "p", status=1).stdout.endswith(", under the policy of .profvet.ini\n")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("\nmin_function = 1", ':2: there is no key "min-function"; did you mean min-functions?'),
        ("--llvm = 14", ':1: there is no key "--llvm"; did you mean llvm?'),
        ("min-functions = 1,000", ':1: min-functions is "1,000", expected a whole number'),
        ("max-stale = '5", ':1: max-stale is "\'5"'),
        ('llvm = "14" "15"', ":1: llvm is"),
        ('require-hot = ""', ":1: require-hot has no value"),
        ("[check] llvm 14", ":1: expected KEY = VALUE"),
        ("[check\nllvm = 14", ":1: expected KEY = VALUE"),
        ("[merge] llvm = 14", ":1: llvm stands under [merge]"),
        ("fail-on = error\nFAIL_ON = warning", ":2: fail-on is set a second time"),
        ("llvm = 14\nllvm = 15", ":2: llvm is set a second time"),
        ("ignore = al-zero", ':1: ignore is "al-zero", expected names of rules'),
        ("require-hot = (", ':1: require-hot is "(", expected a regular expression'),
        ("ignore =\n  all-zero", ":1: ignore has no value"),
        ("ignore = all-zero\n  same-input\nbogus = 1", ":2: expected KEY = VALUE"),
        ("[merge]\nllvm = 14", ":2: llvm stands under [merge]"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.replace("\n", "\r"), "LF or CRLF"),
    ],
)
def test_a_fault_stops_the_check_and_is_placed(text, complaint):
    write(".profvet.ini", text)
    done = profvet("check", GOOD, status=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert complaint in done.stderr


@pytest.mark.parametrize(
    ("written", "pattern"),
    [
        ("|".join(["x" * 50] * 100), "|".join(["x" * 50] * 100)),
        ('"^Idle$"  # why', "^Idle$"),
        ("'x ; y'", "x ; y"),
        ("x # why", "x"),
        ("x ;why", "x"),
        ("x.c;y", "x.c;y"),
        ("lambda..#1", "lambda..#1"),
        ("x #1", "x #1"),
        ("x[ # ]", "x[ # ]"),
        ("x # y|z", "x # y|z"),
        ('operator"" _x', 'operator"" _x'),
        ('"x"|"y"', '"x"|"y"'),
    ],
    ids=range(12),
)
def test_a_pattern_keeps_what_is_its_own(written, pattern):
    write(".profvet.ini", "require-hot = " + written)
    assert only("not-hot", GOOD) == only("not-hot", GOOD, "--config", "/dev/null", "--require-hot", pattern)


def test_a_named_file_must_exist():
    assert "absent.ini" in profvet("check", GOOD, "--config", "absent.ini", status=2).stderr


def test_the_example_in_the_manual():
    write(".profvet.ini", re.search("```ini\n(.*?)```", (ROOT / "docs/check.md").read_text(), re.DOTALL)[1])
    write("pgo/app.profdata", GOOD.read_bytes())
    assert rules(GOOD) == []
    assert rules(EDITED, status=1) == ["stale-profile"]
