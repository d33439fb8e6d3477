"""Files that other releases and producers write, or leave unfinished, and text as people type it."""

from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, profvet, write
from support.counts import counters
from support.reports import only, rules


def as_text(path):
    return profvet("convert", path, "--to", "text").stdout


def test_the_placeholder_for_vtable_names():
    path = FIELD / "vtable-placeholder.profdata"
    assert rules(path) == []
    assert rules(write("in", path.read_bytes().replace(b"VTableNames", b"VTableNamez")), status=1) == ["overrun"]


def test_vtable_targets_in_v11_are_for_19_and_later():
    path = FIELD / "vtables-in-v11.profdata"
    assert rules("--llvm", 19, path) == []
    assert "vtable targets" in only("llvm-release", "--llvm", 18, path)
    profvet("merge", path, "-o", "out")
    assert "IPVK_VTableTarget" in as_text("out")


def test_a_killed_merge_keeps_its_whole_records():
    assert "killed" in only("unfinished-file", FIELD / "merge-killed.profdata")
    profvet("repair", FIELD / "merge-killed.profdata", "-o", "out")
    assert rules("out") == []
    assert len(counters("out")) == 94
    assert counters("out")["step_66"] == [0x47, 0x42]


@pytest.mark.parametrize(
    ("name", "offsets", "summaries"), [("v5-ir", 1, 1), ("v9-ir", 3, 1), ("v13-csir", 5, 2), ("v13-temporal", 5, 1)]
)
@pytest.mark.parametrize("offsets_filled_in", [False, True])
def test_every_version_can_be_unfinished(name, offsets, summaries, offsets_filled_in):
    path = CORPUS / "indexed" / f"{name}.profdata"
    data = bytearray(path.read_bytes())
    start, end = 32 + 8 * offsets * offsets_filled_in, 32 + 8 * offsets + 448 * summaries
    data[start:end] = bytes(end - start)
    only("unfinished-file", write("in", data))
    profvet("repair", "in", "-o", "out")
    assert counters("out") == counters(path)


def test_a_zeroed_block_is_not_an_unfinished_file():
    data = (CORPUS / "indexed/v13-ir.profdata").read_bytes()
    only("bad-field", write("in", data[:16] + bytes(600) + data[616:]))


def test_gcov_with_the_other_versions_strings():
    path = FIELD / "gcov-v2-old-strings.afdo"
    assert "version 1" in only("wrong-version", path)
    profvet("repair", path, "-o", "out")
    data = Path("out").read_bytes()
    assert data[4] == 2
    assert as_text("out") == as_text(write("v1", b"adcg\1" + path.read_bytes()[5:]))
    assert "layout of version 2" in only("wrong-version", write("in", b"adcg\1" + data[5:]))


def test_the_sample_formats_of_9_and_10():
    assert rules("--llvm", 9, FIELD / "llvm9-compact.prof") == []
    source = CORPUS / "sample-text/plain.txt"
    for option, first in [("--use-md5", 11), ("--split-layout", 12)]:
        profvet("convert", source, "--to", "extbinary", "--llvm", first, option, "-o", "out")
        assert rules("--llvm", first, "out") == []
        only("llvm-release", "--llvm", first - 1, "out")
    words = ["convert", "out", "--to", "extbinary", "--llvm", 10, "-o", "10"]
    assert "partial flag" in profvet(*words, "--gen-partial-profile").stderr
    assert rules("--llvm", 10, "10") == []
    assert "GUID" in profvet("convert", FIELD / "sample-md5.extbin", *words[2:], status=1).stderr


# Each line, and whether LLVM trips over a space after it.
INSTR = [(":ir", True), (":temporal_prof_traces", True), ("1", True), ("1", True), ("1", True), ("f,", False),
    ("f", None), ("# Func Hash:", False), ("0x1f", True), ("2", True), ("7", True), ("3", True), ("$1", False),
    ("0x3", True), ("1", True), ("0", True), ("1", True), ("1", True), ("f:3", True)]  # fmt: skip
SAMPLE = [("f:10:1", True), (" 1: 4", True), (" 2: 3 g:3", True), (" 2: vtables A:1", False), (" 3: h:3", True),
    ("  1: 3", True), (" !Attributes: 1", False)]  # fmt: skip


@pytest.mark.parametrize("lines", [INSTR, SAMPLE], ids=["instr", "sample"])
def test_white_space_at_the_end_of_each_line(lines):
    clean = as_text(write("clean", "".join(f"{line}\n" for line, _ in lines)))
    for spaced, (_, trips) in enumerate(lines):
        if trips is None:  # a name, which keeps its white space
            continue
        write("in", "".join(f"{line}{' ' * (at == spaced)}\n" for at, (line, _) in enumerate(lines)))
        report = profvet("check", "in", status=int(trips)).stdout
        assert (f"in:{spaced + 1}: error[trailing-space]" in report) == trips
        assert as_text("in") == clean
    write("in", "".join(f"{line}\r\n" if trips is None else f"{line} \t\r\n" for line, trips in lines))
    profvet("merge", "in", "--text", "-o", "out")
    assert as_text("out") == clean
