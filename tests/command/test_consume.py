"""What merge --consume takes, leaves and refuses. test_consume_faults.py disturbs it."""

import ctypes
import gzip
import json
import mmap
import os
import subprocess
import tarfile
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, not_on_windows, profvet, run, write
from support.consuming import RUN, add_runs, files_below, runs_in
from support.instr import as_text, counters_of

pytestmark = not_on_windows("--consume works only on Linux")


def consume(*args, **options):
    return profvet("merge", "--consume", *args, "-o", "sum", **options).stderr


@pytest.mark.parametrize("options", [(), ("--text",), ("--sparse",), ("--llvm=14",), ("--report=report",)])
def test_batches_give_the_bytes_of_one_merge(options):
    for _ in range(3):
        add_runs("runs/a", "runs/line\nend/b", "runs/" + "n" * 255)
        assert consume("runs", *options) == ""
        assert files_below("runs") == []
    profvet("merge", write("all", RUN * 9), *options, "-o", "at-once")
    assert Path("sum").read_bytes() == Path("at-once").read_bytes()


def test_samples_add_up():
    for _ in range(2):
        consume(write("in", "f:3:1\n 1: 3\n"), "--text")
    assert (Path("sum").read_text(), files_below()) == ("f:6:2\n 1: 6\n", ["sum"])


def test_no_inputs_is_no_error_and_changes_nothing():
    os.mkdir("runs")
    assert consume("runs", "--report=report") == ""
    assert json.loads(Path("report").read_text())["passed"]
    assert "no such file" in consume("runs/*.profraw", "gone")
    assert files_below() == ["report"]
    add_runs("sum")
    consume("runs")
    assert Path("sum").read_bytes() == RUN


def test_the_output_may_lie_among_the_inputs_or_behind_a_link():
    write("real", "")
    os.symlink("real", "sum")
    for runs in (1, 2, 3):
        add_runs("a")
        assert consume(".", "sum") == ""
        assert (runs_in("real"), files_below()) == (runs, ["real", "sum"])


def test_a_file_that_is_named_twice_counts_once():
    add_runs("runs/a")
    os.symlink("runs", "link")
    consume("runs", "runs/a", "link", "./runs//a")
    assert (runs_in("sum"), files_below("runs")) == (1, [])


@pytest.mark.parametrize("mode", ["rb", "ab"])
def test_an_open_file_waits(mode):
    add_runs("runs/a", "runs/open")
    with open("runs/open", mode):
        assert "runs/open: warning[left-in-place]" in consume("runs")
    assert (runs_in("sum"), files_below("runs")) == (1, ["open"])
    consume("runs")
    assert runs_in("sum") == 2


def test_a_mapped_file_waits_though_its_descriptor_is_closed():
    add_runs("mapped")
    libc = ctypes.CDLL(None)  # Python's own mmap keeps a descriptor
    libc.mmap.restype = ctypes.c_void_p
    with open("mapped", "r+b") as file:
        address = libc.mmap(None, len(RUN), mmap.PROT_WRITE, mmap.MAP_SHARED, file.fileno(), ctypes.c_long(0))
    assert "open or mapped" in consume("mapped")
    libc.munmap(ctypes.c_void_p(address), len(RUN))
    consume("mapped")
    assert runs_in("sum") == 1


def test_empty_files_and_links_stay():
    add_runs("runs/a", "outside", "shared")
    write("runs/empty", "")
    os.symlink("a", "runs/inner")
    os.symlink("../outside", "runs/outer")
    os.link("shared", "runs/hard")
    for _ in range(2):
        assert consume("runs").count("left-in-place") == 4
        assert (runs_in("sum"), files_below("runs")) == (1, ["empty", "hard", "inner", "outer"])


@pytest.mark.parametrize("text", ["# Profiles go here\n", "#!/bin/sh\n# to do\n", "\n"])
def test_text_without_a_function_stays(text):
    write("runs/notes", text)
    assert "runs/notes: warning[left-in-place]" in consume("runs")
    assert files_below() == ["runs/notes"]
    add_runs("runs/a")
    consume("runs")
    assert (runs_in("sum"), files_below("runs")) == (1, ["notes"])


def test_an_output_of_text_without_a_function_is_added_to():
    write("sum", ":ir\n")
    add_runs("a")
    consume("a", "--text")
    assert (runs_in("sum"), files_below()) == (1, ["sum"])


@pytest.mark.parametrize("option", ["--text", "--binary"])
@pytest.mark.parametrize("name", ["llvm22-symbol-list.prof", "llvm22-partial.prof"])
def test_a_format_that_would_drop_a_symbol_list_or_a_flag_is_refused(name, option):
    write("in", (CORPUS / "extbinary" / name).read_bytes())
    assert "this format cannot hold" in consume("in", option, status=1)
    assert files_below() == ["in"]
    consume("in")
    assert files_below() == ["sum"]


def test_a_bad_file_fails_the_merge_or_stays():
    add_runs("runs/a")
    write("runs/bad", RUN + RUN[:200])
    assert "runs/bad:0x" in consume("runs", status=1)
    assert files_below() == ["runs/a", "runs/bad"]
    for _ in range(2):
        consume("runs", "--max-bad=1")
        assert (runs_in("sum"), files_below("runs")) == (1, ["bad"])


def test_a_bad_output_is_never_left_out():
    add_runs("a")
    write("sum", RUN[:200])
    assert "cannot read all of this output" in consume("a", "--failure-mode=warn", status=1)
    assert (Path("sum").read_bytes(), files_below()) == (RUN[:200], ["a", "sum"])


def test_counts_that_the_sum_would_drop_are_not_deleted():
    consume(write("a", as_text({"f": [1, 2]})))
    assert "cannot hold" in consume(write("b", as_text({"f": [1]})), status=1)
    assert (counters_of("sum"), files_below()) == ({"f": [1, 2]}, ["b", "sum"])


def test_a_version_that_would_lose_measurements_is_refused():
    write("in", (CORPUS / "raw/v10-mcdc.profraw").read_bytes())
    assert "would-lose-data" in consume("in", "--llvm=14", status=1)
    assert files_below() == ["in"]


def pack(name, **members):
    with tarfile.open(name, "w:gz") as archive:
        for member, content in members.items():
            archive.add(write(member, content))
            os.remove(member)


@pytest.mark.parametrize("option", ["--max-bad=1", "--exclude=log"])
def test_an_archive_is_consumed_whole_or_not_at_all(option):
    write("runs/single.gz", gzip.compress(RUN))
    pack("runs/whole.tar.gz", a=RUN, b=RUN)
    pack("runs/mixed.tar.gz", a=RUN, log="no profile")
    for _ in range(2):
        assert "mixed.tar.gz: warning[left-in-place]" in consume("runs", option, "--report=report")
        assert (runs_in("sum"), files_below("runs")) == (3, ["mixed.tar.gz"])


def test_a_filter_can_choose_a_whole_archive():
    os.mkdir("runs")
    pack("runs/whole.tar.gz", a=RUN, b=RUN)
    assert consume("runs", "--include=*.tar.gz") == ""
    assert (runs_in("sum"), files_below("runs")) == (2, [])


def test_files_that_a_filter_passes_over_stay():
    add_runs("runs/a.profraw", "runs/b.other")
    assert consume("runs", "--include=*.profraw") == ""
    assert (runs_in("sum"), files_below("runs")) == (1, ["b.other"])


@pytest.mark.parametrize(
    "words",
    [
        "--function=f -o sum",
        "--no-function=f -o sum",
        "-r a -o sum",
        "--salvage -o sum",
        "--allow-loss -o sum",
        "--gcc -o sum",
        "--use-md5 -o sum",
        "--output-size-limit=100 -o sum",
        "--raw -o sum",
        "-o -",
        "--text",
        "-o /dev/null",
        "-o dangling",
        "- -o sum",
        "fifo -o sum",
    ],
)
def test_refusals_name_the_option(words):
    add_runs("a")
    os.mkfifo("fifo")
    os.symlink("nowhere", "dangling")
    assert "--consume" in profvet("merge", "--consume", "a", *words.split(), status=1).stderr
    assert files_below() == ["a", "dangling", "fifo"]


def test_standard_output_that_leads_to_the_sum_is_not_written():
    add_runs("a")
    run("sh", "-c", '"$0" merge --consume a -o /dev/stdout >>sum', PROFVET, status=1)
    assert (Path("sum").read_bytes(), files_below()) == (b"", ["a", "sum"])


@pytest.mark.parametrize("outputs", [["sum"] * 4, ["sum", "other"] * 2])
def test_several_at_once(outputs):
    for _ in range(10):
        add_runs(*(f"runs/{number}" for number in range(30)))
        merges = [subprocess.Popen([PROFVET, "merge", "--consume", "runs", "-o", name]) for name in outputs]
        assert [merge.wait() for merge in merges] == [0] * 4
        consume("runs")
    assert sum(runs_in(name) for name in set(outputs) if Path(name).exists()) == 300
    assert files_below("runs") == []
