"""merge --raw takes merge's inputs and policies, and refuses what it cannot honour."""

import json
from pathlib import Path

import pytest
from support.command import CORPUS, profvet, write
from support.instr import counters_of

RUN = CORPUS / "raw" / "v10-fe.profraw"


def times(factor):
    return {name: [factor * count for count in counts] for name, counts in counters_of(RUN).items()}


def merge_raw(*args, **options):
    return profvet("merge", "--raw", *args, "-o", "sum.profraw", **options)


def test_inputs_come_in_every_way_with_their_weights(monkeypatch):
    monkeypatch.setenv("PROFVET_LLVM", "14")
    for name in ("folder/a", "b", "c"):
        write(name, RUN.read_bytes())
    done = merge_raw("folder", "-", "--weighted-input=3,b", "-f", write("list", "5,c"), "-j2", stdin=RUN.read_bytes())
    assert done.stderr == ""
    assert counters_of("sum.profraw") == times(10)
    assert Path("sum.profraw").stat().st_size == RUN.stat().st_size


def test_the_output_may_be_an_input():
    merge_raw(write("sum.profraw", RUN.read_bytes()), RUN)
    assert counters_of("sum.profraw") == times(2)


@pytest.mark.parametrize("policy", ["--failure-mode=all", "--failure-mode=warn", "--max-bad=2"])
def test_bad_inputs_are_left_out_on_request(policy):
    inputs = (write("cut", RUN.read_bytes()[:-20]), write("empty", b""), RUN)
    assert "error[truncated]" in merge_raw(*inputs, status=1).stderr
    assert "too-many-bad" in merge_raw(*inputs, "--max-bad=1", status=1).stderr
    assert not Path("sum.profraw").exists()
    assert "2 of 3 inputs lost" in merge_raw(*inputs, policy, "--report=report.json").stderr
    assert Path("sum.profraw").read_bytes() == RUN.read_bytes()
    assert [file["valid"] for file in json.loads(Path("report.json").read_text())["files"]] == [False, False, True]


def test_no_usable_input_gives_no_file():
    assert "no raw profile was added" in merge_raw(write("empty", b""), status=1).stderr
    assert not Path("sum.profraw").exists()


@pytest.mark.parametrize(
    ("first", "other", "words"),
    [
        ("v10-fe", "raw/v8-fe.profraw", "the raw version is 8, but 10 in "),
        ("v10-fe", "raw/v10-ir.profraw", "the kind is IR-level, but front-end in "),
        ("v10-ir", "raw/v10-32bit.profraw", "the pointer size is 4, but 8 in "),
        ("v10-ir", "raw/v10-big-endian.profraw", "the byte order is big-endian, but little-endian in "),
        ("v10-fe", "raw/v10-fe-clang19.profraw", "the build ID is "),
        ("v10-fe", "indexed/v13-fe.profdata", "the format is indexed, expected raw"),
        ("v10-fe", "sample-text/plain.txt", "the format is text, expected raw"),
    ],
)
def test_another_layout_fails_in_every_mode(first, other, words):
    write("sum.profraw", "older")
    done = merge_raw(CORPUS / "raw" / f"{first}.profraw", CORPUS / other, "--failure-mode=warn", status=1)
    assert f"error[other-layout]: {words}" in done.stderr
    assert Path("sum.profraw").read_text() == "older"


@pytest.mark.parametrize(
    "option",
    [
        "--sparse",
        "--text",
        "--sample",
        "--salvage",
        "--llvm=19",
        "--format-version=9",
        "--function=main",
        "--write-prev-version",
        "--temporal-profile-max-trace-length=5",
        "--temporal-profile-trace-reservoir-size=5",
    ],
)
def test_an_option_that_cannot_apply_is_refused_by_name(option):
    assert f"merge --raw has no option {option.partition('=')[0]};" in merge_raw(option, RUN, status=1).stderr
    assert not Path("sum.profraw").exists()
