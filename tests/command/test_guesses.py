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
