"""profvet show. tests/toolchains compares its reports with llvm-profdata's."""

import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, PROFVET, ROOT, profvet, read_terminal, write
from support.instr import as_text

sys.path.insert(0, str(ROOT / "fuzz" / "evidence"))
from encoding import MIB, Budget
from worst import INPUTS

RAW = CORPUS / "raw/v10-ir.profraw"
SAMPLES = CORPUS / "sample-text/plain.txt"


def show(*args, **options):
    return profvet("show", *args, **options)


def test_counts_totals_and_the_hottest():
    write("in", as_text({"cold": [1, 0], "hot": [5, 90], "tied": [90]}))
    assert show("in", "--function=ho", "--counts", "--topn=2").stdout.splitlines() == [
        "Counters:",
        "  hot:",
        "    Hash: 0x0000000000000001",
        "    Counters: 2",
        "    Block counts: [5, 90]",
        "Instrumentation level: IR  entry_first = 0  instrument_loop_entries = 0",
        "Functions shown: 1",
        "Total functions: 3",
        "Maximum function count: 90",
        "Maximum internal block count: 90",
        "Total number of blocks: 5",
        "Total count: 186",
        "Top 2 functions with the largest internal block counts: ",
        "  hot, max count = 90",
        "  tied, max count = 90",
    ]


def test_a_total_stops_and_does_not_wrap():
    write("in", as_text({"f": [2**63, 2**63, 7]}))
    assert f"Total count: {2**64 - 1}\n" in show("in").stdout


def test_a_wrapped_raw_counter_is_shown_with_a_warning():
    done = show(FIELD / "wrapped-counter.profraw", "--function=classify", "--counts")
    assert f"Block counts: [{2**64 - 5}]" in done.stdout
    assert "warning[implausible-count]" in done.stderr


def test_a_directory_is_the_sum_of_its_files():
    write("all/a", as_text({"f": [2]}))
    write("all/b", as_text({"f": [3], "g": [1]}))
    assert "Total functions: 2\nMaximum function count: 5\n" in show("all").stdout


def test_standard_input_and_an_output_file():
    assert show("-", "-o", "out", stdin=RAW.read_bytes()).stdout == ""
    assert Path("out").read_text() == show(RAW).stdout


def test_only_ids_follow_their_heading_on_either_stream():
    words = [PROFVET, "show", "--binary-ids", "--show-prof-sym-list", CORPUS / "raw/v10-correlated.profraw"]
    joined = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True).stdout
    before, ids = joined.split("Binary IDs: \n")
    assert before.count("warning") == 2
    assert re.fullmatch(r"([0-9a-f]+\n)+", ids)


def test_samples_are_told_by_content_and_json_holds_64_bits():
    write("in", f'a"b:{2**64 - 2}:3\n 1.2: 7 g:5\n 4: h:2\n  1: 2\n')
    callee = {"name": "h", "total": 2, "body": [{"line": 1, "samples": 2}]}
    line = {"line": 1, "discriminator": 2, "samples": 7, "calls": [{"function": "g", "samples": 5}]}
    assert json.loads(show("in", "--json").stdout) == [
        {"name": 'a"b', "total": 2**64 - 2, "head": 3, "body": [line], "callsites": [{"line": 4, "samples": [callee]}]}
    ]


@pytest.mark.parametrize(
    ("file", "name", "heading"),
    [
        ("extbinary/llvm22-md5.prof", "main", "15822663052811949562"),
        ("extbinary/llvm22-md5.prof", "15822663052811949562", "15822663052811949562"),
        ("extbinary/llvm12-contexts.prof", "[main:6 @ by_air]", "main:6 @ by_air"),
    ],
)
def test_one_sampled_function(file, name, heading):
    done = show(CORPUS / file, "--function", name)
    assert re.findall(r"^Function: (.*): \d+, ", done.stdout, re.MULTILINE) == [heading]
    assert done.stderr == ""


def test_hot_functions_with_equal_totals_go_by_name():
    write("in", "".join(f"{name}:9:0\n 1: 9\n" for name in "cab"))
    assert [line[-1] for line in show("in", "--hot-func-list").stdout.splitlines()[-3:]] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((SAMPLES, "--covered"), "--covered is for instrumentation"),
        ((SAMPLES, "--memop-sizes"), "--memop-sizes is for instrumentation"),
        ((SAMPLES, "--detailed-summary-cutoffs=5"), "--detailed-summary-cutoffs is for instrumentation"),
        ((SAMPLES, "--show-sec-info-only"), "is for extbinary"),
        ((SAMPLES, "--function=mai"), 'no function is called "mai"'),
        ((RAW, "--show-sec-info-only"), "is for sample profiles"),
        ((RAW, "--counts"), "--counts is for --all-functions"),
        ((RAW, "--function=f", "--all-functions"), "--function is for"),
        ((CORPUS / "raw/v10-fe.profraw", "--showcs"), "is for IR-level"),
    ],
)
def test_an_option_without_effect_is_named(args, words):
    assert words in show(*args).stderr


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((), "no input"),
        ((RAW, RAW), "one input"),
        (("absent",), "No such file"),
        ((os.devnull,), "[empty-file]"),
        ((FIELD / "cut-in-counters.profraw",), "[truncated]"),
        ((RAW, "--sample"), "[mixed-kinds]"),
        ((SAMPLES, "--instr"), "[mixed-kinds]"),
        ((RAW, "--show-format=json"), "convert --to json"),
        ((SAMPLES, "--show-format=yaml"), "only for --debug-info"),
        ((SAMPLES, "--json", "--function=main"), "leave out --function"),
        ((RAW, "--detailed-summary-cutoffs=1,1000001"), '"1000001"'),
        ((RAW, "--detailed-summary-cutoffs=1", "--hot-func-list"), "990000"),
        ((RAW, "--memory"), "--memory needs a memory profile"),
        ((RAW, "--debug-info", RAW), "not both"),
        (("--debug-info", RAW), "ELF"),
        (("out",), "would replace it"),
        (("--debug-info=out",), "would replace it"),
    ],
)
def test_a_failure_exits_with_1_and_keeps_the_older_output(args, words):
    write("out", "older")
    assert words in show(*args, "-o", "out", status=1).stderr
    assert os.listdir() == ["out"]
    assert Path("out").read_text() == "older"


@pytest.mark.parametrize(
    ("text", "option"),
    [
        (":ir\nNAME\n1\n1\n1\n", "--topn=1"),
        (":ir\nNAME\n1\n1\n1\n", "--text"),
        ("NAME:1:1\n 1: 1 NAME:1\n 2: NAME:1\n  1: 1\n", "--hot-func-list"),
        ("NAME:1:1\n 1: 1 NAME:1\n", "--json"),
    ],
)
def test_names_are_escaped_on_a_terminal_only(text, option):
    name = "long_enough_name\u202e"
    args = [write("in", text.replace("NAME", name)), "--all-functions", option]
    assert name in show(*args).stdout
    reader, terminal = pty.openpty()
    subprocess.run([PROFVET, "show", *args], stdout=terminal, check=True)
    os.close(terminal)
    seen = read_terminal(reader)
    assert b"long_enough_name\\" in seen
    assert seen.isascii()


@pytest.mark.parametrize("option", ["--hot-func-list", "--json"])
def test_the_deepest_inlining(option):
    depth = 4095
    write("in", "f:1:1\n" + "".join(f"{' ' * level}1: g:1\n" for level in range(1, depth + 1)))
    show("in", option, "--max-depth=4096", "-o", os.devnull)


@pytest.mark.parametrize("name", ["raw-long-target", "indexed-long-trace", "binary-one-name"])
def test_one_long_name_in_many_places_meets_the_limit(name):
    write("in", INPUTS[name](Budget(MIB // 8)))
    done = show(
        "in",
        "--all-functions",
        "--ic-targets",
        "--temporal-profile-traces",
        "--max-expansion=200",
        "-o",
        "out",
        status=1,
    )
    assert "(limit max-expansion)" in done.stderr
    assert os.listdir() == ["in"]
