"""Each threshold, on both sides of its edge and for both families."""

import pytest
from support.command import FIELD, profvet, write
from support.reports import check, findings, instr, only, rules

GOOD = FIELD / "tally-v10.profraw"
EMPTY = FIELD / "killed-empty.profraw"


@pytest.fixture(params=["instr", "sample"])
def make(request):
    """Writes functions, given as for `instr`, in each family. A hash becomes a probe checksum."""

    def sample(path, functions):
        text = ""
        for key, counts in functions.items():
            name, checksum = key if isinstance(key, tuple) else (key, 1)
            lines = "".join(f" {line}: {count}\n" for line, count in enumerate(counts, 1))
            text += f"{name}:{sum(counts)}:0\n{lines} !CFGChecksum: {checksum}\n"
        return write(path, text)

    return instr if request.param == "instr" else sample


@pytest.mark.parametrize(
    ("option", "edge", "rule"),
    [("--expect-files", 2, "too-few-files"), ("--min-functions", 3, "too-few-functions"),
     ("--min-total-count", 10, "too-few-counts")],
)  # fmt: skip
def test_minimums_apply_to_the_sum(make, option, edge, rule):
    make("runs/a", {"f": [1], "g": [2]})
    make("runs/b", {"f": [3], "h": [4]})
    assert rules("runs", option, edge) == []
    message = only(rule, "runs", option, edge + 1)
    assert f"asks for {edge + 1}" in message
    assert option in message


def test_a_wrapped_counter_meets_no_threshold():
    assert rules(FIELD / "wrapped-counter.profdata", GOOD, "--min-total-count", 26, status=1) == [
        "implausible-count",
        "too-few-counts",
    ]


def test_hot_means_within_99_percent_of_the_counts(make):
    make("p", {"top": [9800], "edge": [100], "below": [99], "rest": [1], "never": [0]})
    assert rules("p", "--require-hot", "^top$", "--require-hot", "edge|never") == []
    message = only("not-hot", "p", "--require-hot", "top", "--require-hot", "below|never")
    assert "the largest count is 99, in below, and hot starts at 100" in message
    assert "no function matches" in only("not-hot", "p", "--require-hot", "absent")


def test_nothing_is_hot_if_nothing_ran(make):
    assert rules(make("p", {"f": [0]}), "--require-hot", "f", status=1) == ["all-zero", "not-hot"]


@pytest.mark.parametrize(
    "pattern", [r"^ui::layout\(int\)$", "^_ZN2ui6layoutEi$", "^helper$", "^a.c;helper$", "^marked$"]
)
def test_a_pattern_matches_each_spelling(pattern):
    instr("p", {"_ZN2ui6layoutEi": [100], "a.c;helper": [100], "marked": [2**64 - 1]})
    assert rules("p", "--require-hot", pattern) == []


def test_inlined_and_md5_functions_can_be_hot():
    write("p", "outer:1001:1\n 1: 1\n 2: inner:1000\n  1: 1000\n")
    profvet("merge", "--extbinary", "--use-md5", "p", "-o", "md5")
    for profile in ("p", "md5"):
        assert rules(profile, "--require-hot", "^inner$") == []
        assert "the largest count is 1," in only("not-hot", profile, "--require-hot", "^outer$")
    assert "MD5" in only("not-hot", "md5", "--require-hot", "inn.*")


@pytest.mark.parametrize(
    ("option", "edge", "past", "rule", "named"),
    [
        ("--min-total", "80", "80.1", "thin-profile", "gone (from 10 to 0, gone), same (from 70 to 60)"),
        (
            "--max-stale",
            "30%",
            "29.9%",
            "stale-profile",
            "ui::layout(int) (20%, hash changed from 1 to 2), gone (10%, gone)",
        ),
        (
            "--min-overlap",
            "62.5",
            "62.6",
            "low-overlap",
            "ui::layout(int) (from 20% to 25%, hash changed), gone (from 10%",
        ),
    ],
)
def test_baseline_thresholds(make, option, edge, past, rule, named):
    make("base", {"same": [50, 20], "_ZN2ui6layoutEi": [20], "gone": [10]})
    make("new", {"same": [34, 26], ("_ZN2ui6layoutEi", 2): [20]})
    assert rules("new", "--baseline", "base", option, edge) == []
    assert named in only(rule, "new", "--baseline", "base", option, past)


def test_a_profile_meets_the_strictest_thresholds_against_itself(make):
    make("p", {f"f{i}": [i * i, 7] for i in range(500)})
    assert rules("p", "--baseline", "p", "--min-overlap", 100, "--min-total", 100, "--max-stale", 0) == []


def test_the_heaviest_five_are_named(make):
    make("base", {f"f{i}": [i] for i in range(1, 9)})
    message = only("stale-profile", make("new", {"g": [1]}), "--baseline", "base", "--max-stale", 0)
    assert sorted(range(4, 9), key=lambda i: message.index(f"f{i} (")) == [8, 7, 6, 5, 4]
    assert "and 3 more" in message


def test_a_baseline_of_no_use_never_passes():
    asked = (GOOD, "--max-stale", 100, "--baseline")
    assert "cannot be compared" in only("mixed-kinds", *asked, FIELD / "sample.prof", "--ignore", "mixed-kinds")
    assert "cannot be compared" in only("mixed-kinds", *asked, FIELD / "tally-ir.profraw")
    assert "error[truncated]" in profvet("check", *asked, FIELD / "cut-in-counters.profraw", status=1).stderr
    assert "no counts" in profvet("check", *asked, instr("zero", {"f": [0]}), status=1).stderr
    assert "baseline absent" in profvet("check", *asked, "absent", status=2).stderr


def test_fail_on_and_ignore():
    instr("p", {"f": [0]})
    assert check("p", "--fail-on", "warning", status=1)["files"][0]["valid"]
    assert profvet("check", "p", "--fail-on", "warning", status=1).stdout.endswith("1 warning (--fail-on warning)\n")
    assert rules("p", "--fail-on", "warning", "--min-functions", 2, "--ignore", "all-zero,too-few-functions") == []
    for name in ("wrapped-counter.profraw", "wrapped-counter.profdata"):
        assert check(FIELD / name, "--ignore", "implausible-count")["files"][0]["valid"]


def test_an_unreadable_file_stays_invalid_when_ignored():
    report = check(FIELD / "cut-in-counters.profraw", GOOD, "--ignore", "truncated", status=1)
    assert [file["valid"] for file in report["files"]] == [False, True]
    assert findings(report)[0]["message"].count("--ignore cannot drop") == 1


def test_empty_files_can_be_ignored_but_never_count():
    assert [file["valid"] for file in check(EMPTY, GOOD, "--ignore", "empty-file")["files"]] == [False, True]
    assert rules(EMPTY, GOOD, "--ignore", "empty-file", "--expect-files", 2, status=1) == ["too-few-files"]
    assert rules(EMPTY, "--ignore", "empty-file", status=1) == ["empty-file"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (("--max-stale", 5), "need --baseline"),
        (("--baseline", GOOD), "needs a threshold"),
        (("--baseline", GOOD, "--max-stale", 101), "from 0 to 100"),
        (("--ignore", "all-zero,al-zero"), "did you mean all-zero?"),
        (("--require-hot", "("), "regular expression"),
        (("--require-hot", ""), "not empty"),
        (("--format", "xml"), "text|json|sarif|github|junit"),
    ],
)
def test_wrong_usage(options, complaint):
    assert complaint in profvet("check", GOOD, *options, status=2).stderr
