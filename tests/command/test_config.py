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
    ],
    ids=["clean", "CRLF", "BOM", "no last newline", "no section", "indented", "comments", "colons", "long comment"],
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
    ],
)
def test_each_key_acts_and_paths_start_at_the_file(setting, rule):
    write("ci/policy.ini", setting)
    shutil.copy(GOOD, "ci/base")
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
        ("\nmin_functions = 1", ':2: there is no key "min_functions"; did you mean min-functions?'),
        ("--llvm = 14", ':1: there is no key "--llvm"; did you mean llvm?'),
        ("min-functions = 1,000", ':1: min-functions is "1,000", expected a whole number'),
        ("max-stale = 5 # five", 'a comment after a value starts with " ;"'),
        ("llvm = 14\nllvm = 15", ":2: llvm is set a second time"),
        ("ignore = al-zero", ':1: ignore is "al-zero", expected names of rules'),
        ("require-hot = (", ':1: require-hot is "(", expected a regular expression'),
        ("ignore =\n  all-zero", ":1: ignore has no value"),
        ("ignore = all-zero\n  same-input\nbogus = 1", ":2: expected KEY = VALUE"),
        ("[merge]\nllvm = 14", ":2: llvm stands under [merge]"),
        ("\nrequire-hot = " + "x" * 186, ":2: the line is longer than 199 bytes"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.replace("\n", "\r"), "LF or CRLF"),
    ],
    ids=range(13),
)
def test_a_fault_stops_the_check_and_is_placed(text, complaint):
    write(".profvet.ini", text)
    done = profvet("check", GOOD, status=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert complaint in done.stderr


def test_the_longest_line_is_read_whole():
    write(".profvet.ini", "require-hot = " + "x" * 184 + "y")
    assert "x" * 184 + 'y"' in only("not-hot", GOOD)


def test_a_named_file_must_exist():
    assert "absent.ini" in profvet("check", GOOD, "--config", "absent.ini", status=2).stderr


def test_the_example_in_the_manual():
    write(".profvet.ini", re.search("```ini\n(.*?)```", (ROOT / "docs/check.md").read_text(), re.DOTALL)[1])
    write("pgo/app.profdata", GOOD.read_bytes())
    assert rules(GOOD) == []
    assert rules(EDITED, status=1) == ["stale-profile"]
