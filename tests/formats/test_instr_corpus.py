"""Real files read as the release that wrote them reads them."""

import json
import re

import pytest
from support.command import CORPUS, profvet
from support.instr import FILES, content, counters_of, stored_text

CORRELATED = "raw/v10-correlated.profraw"  # its records are in its binary


@pytest.mark.parametrize("file", [file for file in FILES if stored_text(file).exists()])
def test_text_equals_that_of_its_own_release(file):
    ours = profvet("convert", CORPUS / file, "--to", "text", "--allow-loss").stdout
    assert content(ours) == content(stored_text(file).read_text())


def test_check_names_the_version_and_finds_nothing():
    whole = [file for file in FILES if file != CORRELATED]
    reports = json.loads(profvet("check", "--format", "json", *whole, cwd=CORPUS).stdout)["files"]
    for file, report in zip(whole, reports, strict=True):
        named = re.match(r"(raw|indexed)/v(\d+)", file)
        assert report["findings"] == []
        assert report["format"] == (named[1] if named else "text")
        assert not named or report["version"] == int(named[2])


def test_what_is_not_read_is_never_dropped_in_silence():
    path = CORPUS / CORRELATED
    assert "[needs-binary]" in profvet("check", path, status=None).stdout
    for target in ("text", "indexed", "raw", "json"):
        assert "[would-lose-data]" in profvet("convert", path, "--to", target, "-o", "out", status=1).stderr
    assert "[lost-data]" in profvet("merge", path, "-o", "out").stderr


@pytest.mark.parametrize("kind", ["fe", "ir", "mcdc", "vtables"])
def test_release_23_counts_what_release_22_counts_in_the_same_run(kind):
    """There is no llvm-profdata 23 to ask."""
    assert counters_of(CORPUS / f"raw/v11-{kind}.profraw") == counters_of(CORPUS / f"raw/v10-{kind}.profraw") != {}
