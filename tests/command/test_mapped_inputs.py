"""A large input is mapped under a lease, which must give the result of a copy."""

import fcntl
import os
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from support.command import PROFVET, not_on_windows, profvet, run, write
from support.consuming import RUN, TRACED, add_runs, runs_in

pytestmark = not_on_windows("only Linux has leases")

RUNS = (1 << 20) // len(RUN) + 1


@pytest.fixture(autouse=True)
def with_leases(neutral_environment, monkeypatch):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        monkeypatch.chdir(folder)
        write("large", RUN * RUNS)
        yield


def traced_merge(*options, status=0):
    argv = ["strace", "-o", "log", "-e", "trace=fcntl,madvise", *options, PROFVET, "merge", "-j1", "large", "-o", "sum"]
    return run(*argv, env=TRACED, status=status)


def failing(name, word, effect):
    """Options of strace that disturb the first call of that name which has the word."""
    traced_merge()
    Path("sum").unlink()
    calls = [line for line in Path("log").read_text().splitlines() if line.startswith(name)]
    number = next(number for number, line in enumerate(calls, 1) if word in line)
    return "-e", f"inject={name}:{effect}:when={number}"


def is_leased(path):
    inode = f":{Path(path).stat().st_ino} "
    return any("LEASE" in line and inode in line for line in Path("/proc/locks").read_text().splitlines())


def test_it_is_not_copied():
    traced_merge()
    assert runs_in("sum") == RUNS
    assert "MADV_POPULATE_READ) = 0" in Path("log").read_text()


def test_one_that_is_open_for_writing_is_copied():
    with Path("large").open("ab"):
        traced_merge()
    assert runs_in("sum") == RUNS
    assert "MADV_POPULATE_READ" not in Path("log").read_text()


@pytest.mark.parametrize(
    "fault",
    [
        ("fcntl", "F_SETLEASE, F_RDLCK", "error=EACCES"),
        ("madvise", "POPULATE_READ", "error=EFAULT"),
        ("fcntl", "F_GETLEASE", f"retval={fcntl.F_UNLCK}"),
    ],
)
def test_it_is_copied_if_the_mapping_cannot_be_trusted(fault):
    traced_merge(*failing(*fault))
    assert runs_in("sum") == RUNS
    assert "F_OFD_SETLK" in Path("log").read_text().partition("INJECTED")[2]


def test_a_lease_that_was_lost_during_the_sum_leaves_no_output():
    done = traced_merge(*failing("fcntl", "F_SETLEASE, F_UNLCK", "error=EAGAIN"), status=2)
    assert "large: another process opened the file for writing while it was read" in done.stderr
    assert sorted(os.listdir()) == ["large", "log"]


def test_a_writer_is_kept_out_while_it_waits_for_its_turn():
    add_runs("first")
    os.mkfifo("slow")
    argv = [PROFVET, "merge", "-j2", "first", "slow", "large", "-o", "sum"]
    with subprocess.Popen(argv) as merge, Path("slow").open("wb") as slow:
        while not is_leased("large"):
            assert merge.poll() is None
            time.sleep(0.001)
        with pytest.raises(BlockingIOError):
            os.open("large", os.O_WRONLY | os.O_TRUNC | os.O_NONBLOCK)
        slow.write(RUN)
    assert (merge.returncode, runs_in("sum")) == (0, RUNS + 2)


def test_a_damaged_one_is_salvaged():
    write("large", (RUN * RUNS) + RUN[:100])
    profvet("merge", "--salvage", "large", "-o", "sum")
    assert runs_in("sum") == RUNS


def test_the_limit_on_size_holds():
    assert "max-input-size" in profvet("merge", "--max-input-size=1M", "large", "-o", "sum", status=1).stderr
