"""The tools that read lcov and Cobertura take ours."""

import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from covered_builds import build_and_run
from random_programs import cxx_program
from support.command import CORPUS, PROFVET, ROOT, profvet, run
from toolchain import missing

DTD = ROOT / "build-tools" / "cobertura" / "coverage-04.dtd"


@pytest.fixture
def genhtml():
    return shutil.which("genhtml") or missing("genhtml")


@pytest.fixture
def lcov(neutral_environment):
    build_and_run(22, cxx_program(2))
    profvet("export", "--format", "lcov", "--instr-profile", "raw", "app", "-o", "coverage.info")
    return Path("coverage.info").read_text()


def covered_and_total(lcov, key):
    counts = re.findall(rf"^{key}:.*,(\d+|-)$", lcov, re.MULTILINE)
    covered = sum(count not in ("0", "-") for count in counts)
    assert 0 < covered < len(counts)
    return covered, len(counts)


def test_genhtml_takes_our_lcov(genhtml, lcov):
    done = run(genhtml, "--branch-coverage", "coverage.info", "-o", "html")
    assert done.stderr == ""
    assert "({} of {} lines)".format(*covered_and_total(lcov, "DA")) in done.stdout
    assert "({} of {} branches)".format(*covered_and_total(lcov, "BRDA")) in done.stdout
    assert "first.cpp" in "".join(page.read_text() for page in Path("html").rglob("index.html"))


def test_cobertura_is_valid_and_has_the_totals_of_lcov(lcov):
    if not DTD.exists():
        missing("Cobertura's DTD (ci/cobertura-dtd fetches it)")
    xmllint = shutil.which("xmllint") or missing("xmllint")
    for options in (["--ignore-filename-regex=."], ["--skip-functions", "--skip-branches"], []):
        profvet("export", "--format", "cobertura", *options, "--instr-profile", "raw", "app", "-o", "coverage.xml")
        run(xmllint, "--noout", "--nonet", "--dtdvalid", DTD, "coverage.xml")

    root = ElementTree.parse("coverage.xml").getroot()
    for measure, key in (("lines", "DA"), ("branches", "BRDA")):
        assert (int(root.get(f"{measure}-covered")), int(root.get(f"{measure}-valid"))) == covered_and_total(lcov, key)
    assert [f"{root.findtext('sources/source')}/{file.get('filename')}" for file in root.iter("class")] == re.findall(
        r"^SF:(.*)", lcov, re.MULTILINE
    )
    assert [(line.get("number"), line.get("hits")) for line in root.findall(".//class/lines/line")] == re.findall(
        r"^DA:(\d+),(\d+)", lcov, re.MULTILINE
    )


@pytest.mark.usefixtures("genhtml")
def test_the_commands_of_the_manual(monkeypatch):
    page = (ROOT / "docs/coverage.md").read_text()
    build_and_run(22, {name: (CORPUS / "sources" / name).read_text() for name in ("gate.c", "gate.h")})
    Path("raw").rename("profiles")
    monkeypatch.setenv("PATH", f"{PROFVET.parent}{os.pathsep}{os.environ['PATH']}")
    (script,) = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    assert "TOTAL" in run("sh", "-ec", script).stdout
    assert Path("html/index.html").exists()
    assert f"$ profvet check app\n{profvet('check', 'app').stdout}```" in page
