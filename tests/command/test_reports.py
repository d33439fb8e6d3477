"""Names and paths stay text in every report."""

import json
import os
import re
import shutil
from urllib.parse import unquote, unquote_to_bytes
from xml.etree import ElementTree

import pytest
from support.command import FIELD, ROOT, SYSTEM, profvet, write
from support.reports import check

# Each name, and how a line of text shows it.
NAMES = {
    "markup": (b"a\"'<b>&amp;]]> {0} [x](y),`|\\", "a\"'<b>&amp;]]> {0} [x](y),`|\\"),
    "commands": (b"a\n::error::b%0A%s\r", "a\\x0a::error::b%0A%s\\x0d"),
    "escapes": (
        b"a\x1b[2J\x07\xc2\x9b\xe2\x80\xae\xef\xbf\xbf",
        "a\\x1b[2J\\x07\\xc2\\x9b\\xe2\\x80\\xae\\xef\\xbf\\xbf",
    ),
    "broken": (b"a\xff\xc3(\xed\xa0\x80", "a\\xff\\xc3(\\xed\\xa0\\x80"),
    "letters": ("größe_函数".encode(), "größe_函数"),
}


def sample_profile(name):
    """In the plain binary format, which holds any name: one function, whose one count is huge."""

    def uleb(*numbers):
        out = bytearray()
        for number in numbers:
            rest = number
            while rest > 127:
                out.append(rest & 127 | 128)
                rest >>= 7
            out.append(rest)
        return bytes(out)

    huge = 2**60
    header = uleb(int.from_bytes(b"SPROF42\xff", "big"), 103, huge, huge, 0, 1, 1, 0)
    return header + uleb(1) + name + b"\0" + uleb(0, 0, huge, 1, 1, 0, huge, 0, 0)


@pytest.fixture(params=NAMES.values(), ids=NAMES)
def hostile(request):
    """A file that has the name as its path too, and the name as shown."""
    name, shown = request.param
    if SYSTEM == "Windows" and request.param != NAMES["letters"]:
        pytest.skip("not on Windows: no file can have this name")
    write(os.fsdecode(name), sample_profile(name))
    return name, shown


def report(name, form):
    options = ("--ignore", "summary-mismatch,garbled-name", "--fail-on", "warning", "--format", form)
    return profvet("check", *options, os.fsdecode(name), status=1, binary=True).stdout.decode()


def test_text(hostile):
    name, shown = hostile
    *found, verdict, _ = report(name, "text").splitlines()
    assert found
    for line in found:
        assert re.match(rf"{re.escape(shown)}(:0x\w+)?: warning\[huge-count\]: {re.escape(shown)}: ", line)
    assert verdict.startswith(f"{shown}: ok: binary")


def test_json(hostile):
    name, _ = hostile
    text = report(name, "json")
    assert text.isascii()
    (file,) = json.loads(text)["files"]
    for holder, key in ((file, "path"), (file["findings"][0], "function")):
        assert (bytes.fromhex(holder[f"{key}_hex"]) if f"{key}_hex" in holder else holder[key].encode()) == name


def test_sarif(hostile):
    name, shown = hostile
    log = json.loads(report(name, "sarif"))
    (run,) = log["runs"]
    result = run["results"][0]
    assert (log["version"], result["ruleId"], result["level"]) == ("2.1.0", "huge-count", "warning")
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["huge-count"]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w%.~/-]+", uri, re.ASCII)
    assert unquote_to_bytes(uri) == name
    message = result["message"]["text"]
    if "](" in shown:
        assert "\\[x\\](y)" in message
        message = re.sub(r"\\(.)", r"\1", message)
    assert message.format().startswith(f"{shown}: ")  # Python doubles braces as SARIF does


def test_github(hostile):
    name, shown = hostile
    *annotations, summary = report(name, "github").splitlines()
    assert annotations
    assert summary.startswith("failed: ")
    for line in annotations:
        _, head, message = line.split("::", 2)
        level, properties = head.split(" ", 1)
        values = dict(each.split("=", 1) for each in properties.split(","))
        assert (level, unquote(values["file"]), values["title"]) == ("warning", shown, "profvet huge-count")
        assert f"warning[huge-count]: {shown}: " in unquote(message)


def test_junit(hostile):
    name, shown = hostile
    (suite,) = ElementTree.fromstring(report(name, "junit").encode())
    (case,) = suite
    (failure,) = case
    assert (suite.get("tests"), suite.get("failures"), case.get("name")) == ("1", "1", shown)
    assert (failure.tag, failure.get("type")) == ("failure", "huge-count")
    assert f": {shown}: " in failure.get("message")
    assert f": {shown}: " in failure.text


def test_diff(hostile):
    name, shown = hostile
    pair = (os.fsdecode(name), write("other", "f:1:1\n 1: 1\n"))
    assert f"  {shown}\n" in profvet("diff", *pair).stdout
    assert len(json.loads(profvet("diff", "--format", "json", *pair).stdout)["lost"]) == 1
    rows = [
        line
        for line in profvet("diff", "--format", "markdown", *pair).stdout.splitlines()
        if "`a" in line or "`g" in line
    ]
    assert len(rows) == 2
    for row in rows:
        (cell,) = [each for each in re.split(r"(?<!\\)\|", row) if "`" in each]
        assert cell.replace("\\|", "|") == " `" + shown.replace("`", "\\x60") + "` "


def test_places_and_findings_about_the_sum():
    shutil.copy(FIELD / "cut-in-counters.profraw", "cut")
    shutil.copy(FIELD / "instr-bom.proftext", "bom")
    shutil.copy(FIELD / "sample-no-functions.extbin", "none")

    def printed(form):
        return profvet("check", "cut", "bom", "none", "--expect-files", 3, "--format", form, status=1).stdout

    results = json.loads(printed("sarif"))["runs"][0]["results"]
    regions = [result["locations"][0]["physicalLocation"].get("region") for result in results]
    assert regions == [{"byteOffset": 392}, {"startLine": 1}, None, None]
    assert re.findall("^::(.*?),?title", printed("github"), re.MULTILINE) == [
        "error ",
        "error file=cut",
        "error file=bom,line=1",
        "warning file=none",
    ]
    (suite,) = ElementTree.fromstring(printed("junit").encode())
    assert (suite.get("tests"), suite.get("failures")) == ("4", "3")
    assert [(case.get("name"), case[0].tag) for case in suite] == [
        ("cut", "failure"),
        ("bom", "failure"),
        ("none", "system-out"),
        ("all inputs", "failure"),
    ]


def test_the_json_in_the_manual():
    shutil.copy(FIELD / "cut-in-counters.profraw", "a.profraw")
    shutil.copy(FIELD / "tally-v10.profraw", "b.profraw")
    example = re.search("```json\n(.*?)```", (ROOT / "docs/check.md").read_text(), re.DOTALL)[1]
    assert check("a.profraw", "b.profraw", status=1) == json.loads(example)
