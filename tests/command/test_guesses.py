"""Where profvet cannot be sure of what the user meant, it says so."""

import pytest
from support.command import FIELD, profvet, write


def test_one_hash_in_text_gives_a_version_that_every_compiler_reads():
    done = profvet("merge", write("in.proftext", "f\n198725635536772385\n1\n5\n"), "-o", "out")
    assert "warning[hash-meaning]: f: " in done.stderr
    assert "indexed v7" in profvet("check", "--llvm", 14, "out").stdout


def test_a_recent_run_among_older_ones_is_a_warning():
    done = profvet("merge", FIELD / "tally-v8.profraw", FIELD / "tally-v10.profraw", "-o", "out")
    assert "warning[hash-meaning]: main: " in done.stderr


def test_symbols_that_name_nothing_are_a_warning():
    words = ["convert", FIELD / "sample-md5.extbin", "--to", "text", "--symbols"]
    assert "warning[no-symbol-matched]" in profvet(*words, write("nm.txt", "0000000000001130 T work\n")).stderr
    assert "no-symbol-matched" not in profvet(*words, write("names.txt", "work\n")).stderr


@pytest.mark.parametrize("record", ["f\n1\n1\n3\n", "f:3:1\n 1: 3\n"])
def test_the_mark_of_a_joined_file_is_no_part_of_a_name(record):
    joined = write("joined", record + "\ufeff" + record)
    report = profvet("check", joined, status=1).stdout
    assert f"joined:{record.count(chr(10)) + 1}: error[byte-order-mark]" in report
    assert "\ufeff" not in profvet("convert", joined, "--to", "text").stdout


def test_llvm_does_not_read_a_last_line_that_ends_in_cr():
    path = write("in.proftext", "f\r\n1\r\n1\r\n3\r")
    profvet("check", path)
    profvet("check", "--llvm", 22, path, status=1)


CLEAR, USED, SHORT = 0x0349_83A4_0523_3281, 0x26DB_1438_8518_60C7, 1
RUST = {"_RNvCskK7mfDs1mzF_1m4main": USED}
LONG_C = {f"c{number}": CLEAR + number for number in range(6)}


@pytest.mark.parametrize(
    ("hashes", "version", "noted"),
    [
        (RUST | {"api": CLEAR}, 12, False),
        (RUST | {"api": CLEAR, "main": CLEAR}, 12, False),
        ({"api": CLEAR}, 12, True),
        (RUST | {"api": CLEAR, "short": SHORT}, 12, True),
        ({"main": CLEAR}, 13, False),
        ({"api": CLEAR, "short": SHORT}, 13, False),
        (RUST | {"_Z4workv": CLEAR, "api": USED}, 13, False),
        (RUST | {"a.c:helper": CLEAR}, 13, False),
        (RUST | LONG_C | {"api": USED}, 13, False),
        (LONG_C | {"api": USED}, 12, False),
    ],
)
def test_only_clangs_hashes_show_clang_22(hashes, version, noted):
    text = "".join(f"{name}\n{value}\n1\n5\n" for name, value in hashes.items())
    profvet("convert", write("text", text), "--to", "raw", "--format-version", 10, "-o", "in")
    assert profvet("merge", "in", "-o", "out").stderr == ""
    assert ("note[hash-meaning]" in profvet("merge", "in", "-o", "out", "--verbose").stderr) == noted
    assert f"indexed v{version}" in profvet("check", "out").stdout


def test_rustcs_own_output_suits_llvm_19():
    assert profvet("merge", FIELD / "rust-no-mangle.profraw", "-o", "out").stderr == ""
    profvet("check", "--llvm", 19, "out")


def test_hashes_of_zero_need_no_guess():
    profvet("convert", write("text", "f\n0\n1\n5\n"), "--to", "raw", "--llvm", 11, "-o", "in")
    assert profvet("merge", "in", "-o", "out").stderr == ""
    profvet("check", "--llvm", 10, "out")
