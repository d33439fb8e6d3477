"""What code scanning needs of each result in SARIF."""

import json
import os

from support.command import CORPUS, profvet, write

RAW = (CORPUS / "raw/v10-ir.profraw").read_bytes()


def results(*args):
    return json.loads(profvet("check", "--format", "sarif", *args, status=1).stdout)["runs"][0]["results"]


def fingerprints(*args):
    return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results(*args)]


def uris(*args):
    return [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results(*args)]


def test_a_result_has_a_location_even_with_no_input():
    os.mkdir("none")
    assert uris("none", "--expect-files=2") == ["."]
    write(".profvet.ini", "expect-files = 2")
    assert uris("none") == [".profvet.ini"]


def test_fingerprints_differ_between_results_and_not_between_runs():
    args = ("folder", "--expect-files=3", "--require-hot=x1", "--require-hot=x2")
    runs = []
    for size in (200, 210):
        write("folder/a", RAW[:size])
        write("folder/b", RAW[:size])
        write("folder/c", RAW)
        runs.append(fingerprints(*args))
    assert runs[0] == runs[1]
    assert len(set(runs[0])) == len(runs[0]) >= 5
