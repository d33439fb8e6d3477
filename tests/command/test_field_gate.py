"""What check and diff say of the situations that users report."""

import json

import pytest
from support.command import FIELD, profvet
from support.reports import check, findings, only, rules

# The files of each situation, and the rule that each breaks.
CASES = {
    "older raw versions": {"tally-v7.profraw": None, "tally-v8.profraw": None},
    "two versions in one file": {"two-versions-one-file.profraw": None},
    "objects of two releases": {"mixed-objects.profraw": "mixed-objects"},
    "indexed v13": {"tally-indexed-v13.profdata": None},
    "indexed v12": {"tally-indexed-v12.profdata": None},
    "cut write": {"cut-in-counters.profraw": "truncated", "tally-v10.profraw": None},
    "thin profile": {"baseline.proftext": None, "thin.proftext": None},
    "killed process": {"killed-empty.profraw": "empty-file", "tally-v10.profraw": None},
    "torn names": {"names-overwritten-long.profraw": "overrun"},
    "continuous mode": {"continuous-value-sites.profraw": "missing-value-data"},
    "counter mismatch": {"mismatch-a.proftext": None, "mismatch-b.proftext": None},
    "wrapped raw counter": {"wrapped-counter.profraw": "implausible-count"},
    "wrapped indexed counter": {"wrapped-counter.profdata": "implausible-count"},
    "overflow": {"overflow-a.proftext": "implausible-count", "overflow-b.proftext": None},
    "plain names": {"tally-v10.profraw": None, "names-plain.profraw": None},
    "single byte": {"tally-ir.profraw": None, "tally-single-byte.profraw": None},
    "front end and IR": {"tally-ir.profraw": None, "tally-v10.profraw": None},
    "two programs": {"program-a.profraw": None, "program-b.profraw": None},
    "Swift names": {"swift-names.profdata": None, "swift-names.proftext": None},
    "byte order mark": {"instr-bom.proftext": "byte-order-mark", "sample-bom.prof": "byte-order-mark"},
    "empty sample file": {"sample-empty.prof": "empty-file"},
    "no samples": {"sample-no-functions.extbin": None},
    "two workloads": {"sample.prof": None, "sample-second.prof": None},
    "named and MD5": {"sample.prof": None, "sample-md5.extbin": None},
    "MD5 as text": {"sample-md5-as-text.prof": None, "sample-md5.extbin": None},
    "edited source": {"tally-ir.profraw": None, "tally-ir-edited.profraw": None},
    "compact binary": {"sample-compact.afdo": None},
    "symbol list": {"sample-symlist-partial.extbin": None},
}


@pytest.fixture(autouse=True)
def in_the_field(neutral_environment, monkeypatch):
    monkeypatch.chdir(FIELD)


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_verdict(files):
    report = check(*files, status=int(any(files.values())))
    for file, rule in zip(report["files"], files.values(), strict=True):
        assert file["valid"] == (rule is None)
        assert [each["rule"] for each in file["findings"] if each["severity"] == "error"] == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("name", "place", "words"),
    [
        ("mixed-objects.profraw", {"offset": 224}, ["compiler"]),
        ("cut-in-counters.profraw", {"offset": 392}, ["counters", "392 of 456 bytes"]),
        ("names-overwritten-long.profraw", {}, ["266338304"]),
        ("continuous-value-sites.profraw", {}, ["value data", "continuous mode"]),
        ("wrapped-counter.profraw", {"offset": 360, "function": "classify"}, ["counter 1", "18446744073709551611"]),
        ("wrapped-counter.profdata", {"function": "classify"}, ["counter 1", "18446744073709551611"]),
        ("overflow-a.proftext", {"function": "spin"}, ["18446744073709551000"]),
        ("instr-bom.proftext", {"line": 1}, ["BOM", "byte 0"]),
        ("sample-bom.prof", {"line": 1}, ["BOM", "byte 0"]),
        ("sample-empty.prof", {}, ["empty"]),
    ],
)
def test_the_fault_is_placed_and_named(name, place, words):
    (finding,) = findings(check(name, status=1))
    assert {key: finding.get(key) for key in place} == place
    for word in words:
        assert word in finding["message"]


@pytest.mark.parametrize("lost", ["cut-in-counters.profraw", "killed-empty.profraw"])
def test_a_lost_input_is_counted(lost):
    report = check(lost, "tally-v10.profraw", "--expect-files", 2, status=1)
    assert "1 valid profile in 2 inputs" in report["findings"][0]["message"]


def test_an_older_release_gets_the_mending_command():
    message = only("llvm-release", "--llvm", 19, "tally-indexed-v13.profdata")
    assert "profvet convert tally-indexed-v13.profdata --to indexed --llvm 19 -o " in message


def test_a_thin_profile_names_what_it_lost():
    message = only("thin-profile", "thin.proftext", "--baseline", "baseline.proftext", "--min-total", 50)
    assert "1600, 16% of the 10000" in message
    assert "layout (from 8400 to 0)" in message


def test_a_stale_profile_names_what_changed():
    message = only("stale-profile", "tally-ir-edited.profraw", "--baseline", "tally-ir.profraw", "--max-stale", 10)
    assert "47.6% of its counts (10 of 21, in 1 of 3 functions)" in message
    assert "classify (47.6%, hash changed from 146835647075900052 to 1124680653747245318)" in message
    diff = json.loads(profvet("diff", "--format", "json", "tally-ir.profraw", "tally-ir-edited.profraw").stdout)
    assert [(each["name"], each["base"]["hash"], each["new"]["hash"]) for each in diff["changed"]] == [
        ("classify", "146835647075900052", "1124680653747245318")
    ]
    assert diff["stale_percent"] == pytest.approx(1000 / 21)


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        (("mismatch-a.proftext", "mismatch-b.proftext"), "count-conflict", ["[5,3]", "[900,400,100]"]),
        (("tally-ir.profraw", "tally-single-byte.profraw"), "mixed-inputs", ["IR-level (", "single-byte"]),
        (("tally-ir.profraw", "tally-v10.profraw"), "mixed-inputs", ["IR-level", "front-end"]),
        (("program-a.profraw", "program-b.profraw"), "several-builds", ["two different build IDs"]),
    ],
)
def test_valid_files_that_do_not_go_together(files, rule, words):
    for ordered in (files, files[::-1]):
        message = only(rule, *ordered, status=0)
        assert [word for word in (*files, *words) if word not in message] == []


def test_a_profile_with_no_samples_fails_a_minimum():
    assert "0 functions, 0 samples" in only("empty-profile", "sample-no-functions.extbin", status=0)
    assert rules("sample-no-functions.extbin", "--min-functions", 1, status=1) == ["empty-profile", "too-few-functions"]


@pytest.mark.parametrize(
    "pair",
    [
        ("tally-v7.profraw", "tally-v8.profraw"),
        ("tally-v10.profraw", "names-plain.profraw"),
        ("swift-names.profdata", "swift-names.proftext"),
        ("sample.prof", "sample-md5.extbin"),
        ("sample-md5-as-text.prof", "sample-md5.extbin"),
        ("sample.prof", "sample-compact.afdo"),
    ],
)
def test_one_profile_in_two_forms_does_not_differ(pair):
    assert "Overlap 100%. Total 100% of the base's. Stale 0%.\n\nNo function changed" in profvet("diff", *pair).stdout
