"""Each llvm-profdata release against the corpus, and against what profvet writes for that release."""

import re
from pathlib import Path

import pytest
from support.command import CORPUS, profvet
from support.instr import FILES, content, stored_text
from toolchain import RELEASES, llvm

# The first release whose formats have a place for these measurements.
FIRST_TO_HOLD = {"mcdc": 18, "continuous": 18, "temporal": 17, "vtables": 19}


def convertible(file):
    """Leaves out memory profiles and release 18's bitmaps, which none of the releases here takes unchanged."""
    return stored_text(file).exists() and not re.search("memprof|v9-mcdc|indexed/v11-mcdc", file)


def first_to_hold(file):
    return max((release for word, release in FIRST_TO_HOLD.items() if word in file), default=0)


def read_with(release, path, status=0):
    options = ["--keep-vtable-symbols"] if release >= 19 else []
    return llvm(release, "llvm-profdata", "merge", "--text", *options, path, "-o", "-", status=status)


def text_for(file, release):
    """Before release 18, a static function of an IR-level profile is FILE:NAME."""
    text = stored_text(file).read_text()
    return text.replace(";", ":") if release < 18 else text


CONVERSIONS = [(file, release) for file in FILES if convertible(file) for release in RELEASES]


@pytest.mark.parametrize("target", ["raw", "indexed"])
@pytest.mark.parametrize(("file", "release"), [pair for pair in CONVERSIONS if pair[1] >= first_to_hold(pair[0])])
def test_release_reads_what_was_written_for_it(file, release, target):
    # Older releases do not swap function addresses, and so lose the call targets of a file in the other byte order.
    order = ("--byte-order", "little") if target == "raw" and release < 19 else ()
    profvet("convert", CORPUS / file, "--to", target, "--llvm", release, *order, "-o", "out")
    done = read_with(release, "out")
    assert done.stderr == ""
    assert content(done.stdout, release) == content(text_for(file, release), release)
    profvet("check", "--llvm", release, "out")


@pytest.mark.parametrize("target", ["raw", "indexed"])
@pytest.mark.parametrize(("file", "release"), [pair for pair in CONVERSIONS if pair[1] < first_to_hold(pair[0])])
def test_release_reads_what_is_left_after_an_allowed_loss(file, release, target):
    command = ("convert", CORPUS / file, "--to", target, "--llvm", release, "-o", "out")
    profvet(*command, status=1)
    assert not Path("out").exists()
    profvet(*command, "--allow-loss")
    done = read_with(release, "out")
    assert done.stderr == ""
    counters = re.compile(r"^(.+)\n# Func Hash:\n(\d+)\n# Num Counters:\n\d+\n# Counter Values:\n((?:\d+\n)+)", re.M)
    kept = sorted(counters.findall(done.stdout))
    assert kept
    assert kept == sorted(counters.findall(text_for(file, release)))


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("file", FILES)
def test_check_agrees_with_the_release(file, release):
    done = read_with(release, CORPUS / file, status=None)
    readable = done.returncode == 0 and done.stderr == ""
    if readable and stored_text(file).exists():
        # A release may also take a file and misread it.
        readable = content(done.stdout, release) == content(stored_text(file).read_text(), release)
    profvet("check", "--llvm", release, CORPUS / file, status=0 if readable else 1)


@pytest.mark.parametrize("options", [(), ("--keep-vtable-symbols",), ("--sparse",)], ids=["plain", "vtables", "sparse"])
@pytest.mark.parametrize("file", [file for file in FILES if not re.search(r"raw/v(\d|11)-|v14-|correlated", file)])
def test_text_equals_release_22_line_for_line(file, options):
    command = ("merge", "--text", *options, CORPUS / file, "-o", "-")
    theirs = llvm(22, "llvm-profdata", *command).stdout
    assert "# Func Hash:" in theirs
    assert profvet(*command).stdout == theirs
