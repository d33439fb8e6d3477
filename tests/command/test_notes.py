"""What the user cannot act on is a note, and repeated findings are cut short."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.command import CORPUS, FIELD, ROOT, profvet, write
from support.reports import check, findings, instr, rules

PROGRAMS = (FIELD / "program-a.profraw", FIELD / "program-b.profraw")
MANY_SIZES = "f\n1\n1\n1\n1\n1\n1\n300\n" + "".join(f"{size}:{size}\n" for size in range(1, 301))


def raw(path, functions):
    profvet("convert", instr("text", functions), "--to", "raw", "-o", path)
    return path


@pytest.fixture
def modules():
    return raw("program", {"main": [1]}), raw("library", {"idle": [0]})


@pytest.mark.parametrize(
    ("command", "note"),
    [
        (("merge", "--text", FIELD / "program-a.profraw"), "note[lost-description]: text cannot hold binary IDs"),
        (("convert", "--to", "text", FIELD / "program-a.profraw"), "note[lost-description]"),
        (("merge", CORPUS / "raw/v10-vtables.profraw"), "note[lost-description]: the vtable names"),
        (("merge", "sizes"), "note[lost-data]"),
        (("convert", "--to", "indexed", "sizes"), "note[lost-data]"),
        (("merge", *PROGRAMS), "note[several-builds]"),
    ],
)
def test_only_verbose_shows_a_note(command, note):
    write("sizes", MANY_SIZES)
    assert profvet(*command, "-o", "out").stderr == ""
    assert note in profvet(*command, "-o", "out", "--verbose").stderr


def test_a_lost_flag_or_symbol_list_is_a_warning():
    lost = "warning[lost-description]"
    assert lost in profvet("merge", "--text", CORPUS / "raw/v10-entry-coverage.profraw").stderr
    assert lost in profvet("merge", "--text", CORPUS / "extbinary/llvm22-symbol-list.prof").stderr


@pytest.mark.parametrize(
    "command", ["check", "convert", "merge", "show", "overlap", "order", "diff", "explain", "repair", "rules"]
)
def test_every_command_takes_verbose(command):
    profvet(command, "--verbose", "--help")


def test_the_report_of_a_merge_has_its_notes():
    assert profvet("merge", *PROGRAMS, "-o", "out", "--report", "report").stderr == ""
    report = json.loads(Path("report").read_text())
    assert ("several-builds", "note") in [(finding["rule"], finding["severity"]) for finding in findings(report)]
    assert report["summary"]["warnings"] == 0


def test_a_note_is_in_every_report_and_fails_none(modules):
    def printed(*options):
        return profvet("check", "--fail-on", "warning", *modules, *options).stdout

    assert "all-zero" not in printed()
    assert "library: note[all-zero]" in printed("--verbose")
    assert printed("--format", "github").startswith("::notice file=library,")
    assert json.loads(printed("--format", "json"))["summary"]["notes"] == 1
    assert [result["level"] for result in json.loads(printed("--format", "sarif"))["runs"][0]["results"]] == ["note"]
    suites = ElementTree.fromstring(printed("--format", "junit").encode())
    assert suites.get("failures") == "0"
    assert "note[all-zero]" in suites.findtext(".//system-out")


def test_zeros_are_a_warning_unless_a_library_idles_among_modules_that_ran(modules):
    def severities(*paths):
        return [finding["severity"] for finding in findings(check(*paths))]

    program, library = modules
    assert severities(library, program) == ["note"]
    assert severities(library) == ["warning"]
    assert severities(library, raw("other", {"g": [0]})) == ["warning", "warning"]
    assert severities(program, raw("reset", {"main": [0]})) == ["warning"]


def test_a_rule_is_listed_with_its_highest_severity(modules):
    (tally,) = check(raw("reset", {"main": [0]}), *modules)["summary"]["rules"]
    assert (tally["severity"], tally["findings"]) == ("warning", 2)


@pytest.mark.parametrize(("options", "status", "severity"), [((), 1, "error"), (("--max-bad", 25), 0, "warning")])
def test_merge_cuts_repeated_findings_short(options, status, severity):
    for number in range(25):
        write(f"in/{number}", (FIELD / "cut-in-counters.profraw").read_bytes())
    shutil.copy(FIELD / "tally-v10.profraw", "in")
    command = ("merge", "in", "-o", "out", *options)
    *shown, rest, outcome = profvet(*command, "--report", "report", status=status).stderr.splitlines()
    assert len(shown) == 20
    assert rest == f"profvet: {severity}[truncated]: 5 more like the above; --verbose lists all"
    assert "25 of 26 inputs" in outcome
    assert Path("report").read_text().count('"offset"') == 25
    assert profvet(*command, "--verbose", status=status).stderr.count("[truncated]") == 25


def test_each_judges_unrelated_files_apart():
    files = (instr("a", {"f": [5]}), instr("b", {"f": [1, 1]}), FIELD / "sample.prof", *PROGRAMS)
    assert {"mixed-inputs", "count-conflict", "several-builds"} == set(rules(*files))
    assert rules("--each", *files) == []
    (hook,) = re.findall(r"entry: profvet (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())
    profvet(*hook.split(), "--fail-on", "warning", *files)
    report = check("--each", "a", "b", "--min-total-count", 3, status=1)
    assert [file["valid"] for file in report["files"]] == [True, False]


@pytest.mark.parametrize(
    ("later", "outcome", "counters"),
    [
        ("2\n1\n1\n", "the first is kept", "1\n# Counter Values:\n4\n"),
        ("1\n1\n1\n1\n1\n0\n", "the counters are added up, and the later sites", "1\n# Counter Values:\n5\n"),
        ("1\n1\n$1\n0x1\n", "the counters are added up, and the later bitmap", "1\n# Counter Values:\n5\n"),
    ],
)
def test_a_conflict_says_what_became_of_the_later_record(later, outcome, counters):
    first = "f\n1\n1\n4\n"
    for args in (
        (write("a", first), write("b", f"f\n1\n{later}")),
        (write("both", f"{first}f\n1\n{later}"),),
        (write("renamed", f"{first}g\n1\n{later}"), "-r", write("renames", "g f\n")),
    ):
        done = profvet("merge", "--text", *args)
        assert outcome in done.stderr
        assert counters in done.stdout
