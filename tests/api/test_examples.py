"""The programs in docs/examples, linked with the shared library, and the header in each language."""

import re

import pytest
from support.command import CORPUS, PROFVET, ROOT, SYSTEM, profvet, run, write

LIBRARIES = (PROFVET.parent / "lib").resolve()
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (LIBRARIES.parent / "CMakeCache.txt").read_text(), re.MULTILINE))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror", f"-I{ROOT}/lib/include"]


def example(name, *args, **options):
    emulator = CACHE.get("CMAKE_CROSSCOMPILING_EMULATOR", "").replace(";", " ").split()
    if SYSTEM != "Windows":
        return run(*emulator, LIBRARIES / f"example-{name}", *args, **options)
    done = run(*emulator, LIBRARIES / f"example-{name}.exe", *args, **options)
    done.stdout = done.stdout.replace("\r\n", "\n")  # the examples leave their streams in text mode
    return done


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        ("f\n1\n1\n5\n", 0, ""),
        ("f\n1\n1\n0\n", 0, "in: warning[all-zero]: "),
        ("f\n1\n1\n1152921504606846976\n", 1, "in:4: error[implausible-count]: f: "),
        ("f\u00e9\\\n1\n1\nx\n", 1, r"in:4: error[bad-number]: f\xc3\xa9\x5c: "),
        ("", 1, "error[empty-file]"),
        ((CORPUS / "raw/v10-ir.profraw").read_bytes()[:200], 1, "error[truncated]"),
    ],
    ids=["sound", "warning", "content error", "escaped", "empty", "cut"],
)
def test_validate_judges_as_check_does(content, status, words):
    path = write("in", content)
    said = example("validate", path, status=status).stderr
    assert words in said
    assert bool(said) == bool(words)
    profvet("check", path, status=status)


@pytest.mark.parametrize("name", ["raw/v10-ir.profraw", "sample-text/plain.txt"])
def test_merge_gives_what_the_command_does(name):
    path = next(CORPUS.glob(name.partition(".")[0] + ".*"))
    example("merge", "ours", path, path)
    profvet("merge", "-o", "theirs", path, path)
    assert profvet("convert", "ours", "--to", "text").stdout == profvet("convert", "theirs", "--to", "text").stdout
    assert "none: io: cannot read" in example("merge", "ours", path, "none", status=1).stderr


@pytest.mark.parametrize(("percent", "status", "names"), [("50", 0, ""), ("49.5", 1, "edited\ngone\\x1b\n")])
def test_gate_judges_as_check_does(percent, status, names):
    old = write("old", "main\n1\n1\n50\n\nedited\n2\n1\n30\n\ngone\x1b\n3\n1\n20\n")
    new = write("new", "main\n1\n1\n50\n\nedited\n7\n1\n30\n")
    assert example("gate", old, new, percent, status=status).stdout == names
    profvet("check", new, "--baseline", old, "--max-stale", percent, status=status)


def test_gate_tells_trouble_from_staleness():
    old = write("old", "f\n1\n1\n5\n")
    assert "usage" in example("gate", old, old, "5x", status=2).stderr
    assert "cannot read" in example("gate", old, "none", "5", status=2).stderr
    assert "mixed-kinds" in example("gate", old, write("new", ":ir\nf\n1\n1\n5\n"), "5", status=2).stderr


def test_uncovered_prints_the_lines_that_never_ran():
    profile, binary = CORPUS / "runs/llvm22.profraw", CORPUS / "mapping/llvm22.elf"
    assert example("uncovered", profile, binary).stdout == "/project/gate.c:16-16\n/project/gate.h:6-6\n"
    assert "cannot read" in example("uncovered", profile, binary, "none", status=1).stderr


def test_build_prints_what_the_manual_shows():
    text = example("build").stdout
    assert text == "main:130:1\n 2: 100 parse:100\n 3: square:30\n  1: 30\n"
    assert text in (ROOT / "docs/library.md").read_text()


@pytest.mark.parametrize("standard", ["c99", "c11", "c++11", "c++20"])
def test_the_header_stands_alone(standard):
    source = "#include <profvet.h>\n#include <profvet.h>\n"
    run("c++", "-x", standard[:-2], f"-std={standard}", *STRICT, "-fsyntax-only", "-", stdin=source)
