"""Exit codes, option syntax and the environment."""

import os
import re
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, PROFVET, profvet, run, write
from support.instr import as_text, counters_of

GOOD = CORPUS / "raw/v10-ir.profraw"
BAD = FIELD / "cut-in-counters.profraw"
LLVM_COMMANDS = ["merge", "show", "overlap", "order"]
COMMANDS = ["check", "convert", "diff", "explain", "repair", "rules", *LLVM_COMMANDS]


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        ((), 2, "Usage"),
        (("chekc",), 2, "did you mean check?"),
        (("check",), 2, "no input files"),
        (("check", "absent"), 2, "absent"),
        (("check", GOOD, BAD, "absent"), 2, "No such file"),
        (("check", "--lvm=16", GOOD), 2, "did you mean --llvm?"),
        (("check", "--llvm=8", GOOD), 2, "from 9 to 23"),
        (("check", GOOD, "--llvm"), 2, "needs a value"),
        (("check", "--sample", "--instr", GOOD), 2, "exclude each other"),
        (("check", "--max-memory=1X", GOOD), 2, "K, M, G or T"),
        (("convert", GOOD, "-o", "out"), 2, "--to"),
        (("convert", GOOD, "--to", "toml", "-o", "out"), 2, "one of raw|indexed"),
        (("convert", GOOD, "--to", "indexed"), 2, "-o OUT"),
        (("convert", GOOD, GOOD, "--to", "text", "-o", "out"), 2, "one input"),
        (("convert", GOOD, "--to", "text", "--byte-order", "big"), 2, "for --to raw"),
        (("convert", GOOD, "--to", "raw", "--format-version", 3, "-o", "out"), 2, "no raw version 3"),
        (("convert", "absent", "--to", "text", "-o", "out"), 2, "No such file"),
        (("convert", GOOD, "--to", "text", "-o", "absent/out"), 2, "No such file"),
        (("convert", BAD, "--to", "text", "-o", "out"), 1, "[truncated]"),
        (("convert", GOOD, "--to", "gcov", "-o", "out"), 1, "[cannot-write]"),
        (("convert", GOOD, "--sample", "--to", "text", "-o", "out"), 1, "[mixed-kinds]"),
        (("convert", GOOD, "--max-input-size", 100, "--to", "text", "-o", "out"), 1, "max-input-size"),
        (("merge", "-o", "out"), 1, "no input files"),
        (("merge", GOOD), 1, "-o OUT"),
        (("merge", GOOD, "absent", "-o", "out"), 1, "No such file"),
        (("merge", GOOD, "-o", "absent/out"), 1, "No such file"),
        (("merge", GOOD, "--bogus", "-o", "out"), 1, "no option --bogus"),
        (("merge", GOOD, "--text", "--binary", "-o", "out"), 1, "exclude each other"),
        (("merge", GOOD, "--function", "(", "-o", "out"), 1, "expected a regular expression"),
        (("merge", GOOD, "--debuginfod", "-o", "out"), 1, "does not support"),
    ],
)
def test_failure_has_its_exit_code_and_leaves_nothing(args, status, words):
    assert words in profvet(*args, status=status).stderr
    assert os.listdir() == []


def test_check_goes_on_after_a_bad_file():
    report = profvet("check", BAD, GOOD, status=1).stdout
    assert f"{BAD}: invalid" in report
    assert f"{GOOD}: ok" in report


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(command):
    assert command in profvet("--help").stdout
    assert f"Examples:\n  profvet {command}" in profvet(command, "--help").stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_a_mistyped_option_gets_a_suggestion(command):
    status = 1 if command in LLVM_COMMANDS else 2
    assert "did you mean --help?" in profvet(command, "--hlep", status=status).stderr


@pytest.mark.parametrize("words", [[], *([command] for command in COMMANDS)])
def test_version(words):
    assert re.fullmatch(r"profvet version [\d.]+, for LLVM 9 to \d+\n", profvet(*words, "--version").stdout)


@pytest.mark.parametrize("name", ["llvm-profdata", "llvm-profdata-22"])
def test_through_a_link_with_llvms_name(name):
    link = Path(name).absolute()
    link.symlink_to(PROFVET)
    for words in (["--version"], ["show", GOOD], ["merge", "--text", GOOD]):
        assert run(link, *words).stdout == profvet(*words).stdout
    assert "Usage" in run(link, status=1).stderr
    assert "did you mean merge?" in run(link, "mrege", status=1).stderr


@pytest.mark.parametrize(
    "words",
    [
        "-sparse -f list -o out -failure-mode=all",
        "-f - -sparse -o out --num-threads 2",
        "-o out --sparse in",
        "-o out -sparse=true -f list",
        "-j=1 -sparse in -o out",
        "-j2 -output out in -sparse",
        "--instr -output=out --sparse -- in",
        "--sparse --output out --failure-mode=any @list",
    ],
)
def test_merge_as_clients_call_it(words):
    write("in", as_text({"ran": [3], "idle": [0]}))
    write("list", "in")
    profvet("merge", *words.split(), stdin="in\n")
    assert counters_of("out") == {"ran": [3]}


@pytest.mark.parametrize(
    ("options", "version"),
    [((), 9), (("--llvm", 14), 7), (("--format-version", 12), 12)],
)
def test_the_release_may_come_from_the_environment(monkeypatch, options, version):
    monkeypatch.setenv("PROFVET_LLVM", "16")
    profvet("merge", *options, GOOD, "-o", "out")
    assert Path("out").read_bytes()[8] == version


def test_a_bad_release_in_the_environment_is_named(monkeypatch):
    monkeypatch.setenv("PROFVET_LLVM", "sixteen")
    assert "PROFVET_LLVM" in profvet("merge", GOOD, "-o", "out", status=1).stderr


@pytest.mark.parametrize(
    ("options", "magic"),
    [
        ((), b"\x81rforpl\xff"),
        (("--pointer-bits", 32), b"\x81Rforpl\xff"),
        (("--byte-order", "big", "--plain-names"), b"\xfflprofr\x81"),
    ],
)
def test_raw_layout_options(options, magic):
    profvet("convert", GOOD, "--to", "raw", *options, "-o", "out")
    assert Path("out").read_bytes().startswith(magic)
    assert (b"needs_customs" in Path("out").read_bytes()) == ("--plain-names" in options)
    assert counters_of("out") == counters_of(GOOD)
