"""check --max-bad and --report, and the reports of a run that stops early."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.command import profvet, write

GOOD = "f\n1\n1\n4\n"
CUT = "f\n1\n2\n4\n"
ALL = ["--report", "json=r.json", "--report", "sarif=r.sarif", "--report=junit=r.xml"]


@pytest.fixture(autouse=True)
def runs(neutral_environment):
    for name, content in {"1": GOOD, "2": GOOD, "cut": CUT, "empty": ""}.items():
        write(f"runs/{name}", content)


def load(path):
    return json.loads(Path(path).read_text())


def junit_failures():
    return int(ElementTree.parse("r.xml").getroot().get("failures"))


@pytest.mark.parametrize(("budget", "status"), [("2", 0), ("50%", 0), ("1", 1), ("49.9%", 1), ("0", 1), ("x", 2)])
def test_budget(budget, status):
    done = profvet("check", "runs", "--max-bad", budget, "--fail-on", "warning", *ALL, status=status)
    assert ("too-many-bad" in done.stdout) == (status == 1)
    assert load("r.json")["passed"] == (junit_failures() == 0) == (status == 0)
    assert [file["valid"] for file in load("r.json")["files"]] == ([] if status == 2 else [True, True, False, False])
    write(".profvet.ini", f"max-bad = {budget}\n")
    profvet("check", "runs", status=status)


def test_what_no_budget_excuses():
    profvet("check", "runs/cut", "--max-bad", "100%", status=1)
    profvet("check", "runs", "missing", "--max-bad", "9", status=2)
    profvet("check", "runs", "--max-bad", "9", "--expect-files", "3", status=1)
    profvet("check", "runs", "--max-bad", "9", "--min-total-count", "9", status=1)


def test_one_run_gives_every_report():
    assert profvet("check", "runs", *ALL, status=1).stdout == profvet("check", "runs", status=1).stdout
    for kind, path in (("json", "r.json"), ("sarif", "r.sarif"), ("junit", "r.xml")):
        assert Path(path).read_text() == profvet("check", "runs", "--format", kind, status=1).stdout
    assert profvet("check", "runs", "--report", "json=-", status=1).stdout == Path("r.json").read_text()


@pytest.mark.parametrize(
    "options",
    ["r.json", "json=", "yaml=r", "json=none/r", "json=/dev/full", "json=r --report junit=./r", "json=- --format text"],
)
def test_a_report_that_cannot_be_written(options):
    assert profvet("check", "runs/1", "--report", *options.split(), status=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        "check runs --report json=runs/1",
        "check runs/2 --baseline runs/1 --min-total 1 --report json=runs/1",
        "check -f missing --report json=runs/1",
        "merge --raw -f missing -o sum --report runs/1",
    ],
)
def test_a_report_replaces_no_profile(command):
    assert profvet(*command.split(), status=None).returncode
    assert Path("runs/1").read_text() == GOOD


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--min-total 1 --baseline missing", 2),
        ("--min-total 1 --baseline runs/cut", 1),
        ("--binary missing", 2),
        ("--binary runs/cut", 2),
        ("-f missing", 2),
        ("--config missing", 2),
    ],
)
def test_a_check_that_stops_early_reports_why(options, status):
    write("r.json", "stale")
    done = profvet("check", "runs/1", *options.split(), "--format", "json", *ALL, status=status)
    found = load("r.json")
    assert found == json.loads(done.stdout)
    assert not found["passed"]
    assert found["findings"][-1]["rule"] == "stopped-early"
    assert options.split()[-1] in found["findings"][-1]["message"]
    assert junit_failures() == 1
    assert load("r.sarif")["runs"][0]["results"][-1]["ruleId"] == "stopped-early"


@pytest.mark.parametrize("command", ["merge", "merge --raw", "repair"])
def test_no_stale_report_is_left(command):
    write("r.json", '{"passed": true}')
    assert profvet(*command.split(), "-f", "missing", "-o", "sum", "--report", "r.json", status=None).returncode
    assert not load("r.json")["passed"]
    assert "missing" in load("r.json")["findings"][0]["message"]
