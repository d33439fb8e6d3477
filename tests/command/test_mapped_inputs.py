"""A large input is mapped under a lease, which must give the result of a copy."""

import json
import os
import signal
import subprocess
import tarfile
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


MERGE = ("merge", "large", "-o", "sum")


def traced(*options, words=MERGE):
    return ["strace", "-o", "log", "-e", "trace=fcntl,madvise", *options, PROFVET, *words, "-j1"]


def log():
    return Path("log").read_text()


def injection(name, word, effect, words=MERGE):
    """The options for an effect on the first call of that name which has the word."""
    run(*traced(words=words), env=TRACED)
    Path("sum").unlink(missing_ok=True)
    calls = [line for line in log().splitlines() if line.startswith(name)]
    number = next(number for number, line in enumerate(calls, 1) if word in line)
    write("log", "")
    return "-e", f"inject={name}:{effect}:when={number}"


def disturbing(name, word, effect, words=MERGE):
    return traced(*injection(name, word, effect, words), words=words)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.001)


def is_awaited(path):
    inode = f":{Path(path).stat().st_ino} "
    return any("BREAKING" in line and inode in line for line in Path("/proc/locks").read_text().splitlines())


def test_it_is_not_copied():
    run(*traced(), env=TRACED)
    assert runs_in("sum") == RUNS
    assert "MADV_POPULATE_READ) = 0" in log()


def test_one_that_is_open_for_writing_is_copied():
    with Path("large").open("ab"):
        run(*traced(), env=TRACED)
    assert runs_in("sum") == RUNS
    assert "MADV_POPULATE_READ" not in log()


def test_no_writer_has_to_wait_for_a_pipe():
    run(*traced(words=(*MERGE, "-")), env=TRACED, stdin=RUN)
    assert runs_in("sum") == RUNS + 1
    assert "F_SETLEASE" not in log()


@pytest.mark.parametrize(
    "fault", [("fcntl", "F_SETLEASE, F_RDLCK", "error=EACCES"), ("madvise", "POPULATE_READ", "error=EFAULT")]
)
def test_it_is_copied_without_a_lease_or_its_pages(fault):
    run(*disturbing(*fault), env=TRACED)
    assert runs_in("sum") == RUNS
    assert "F_OFD_SETLK" in log().partition("INJECTED")[2]


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ((*MERGE, "--report=report"), 1),
        ((*MERGE, "--max-bad=9", "--salvage", "--report=report"), 1),
        (("check", "large", "--report=json=report"), 2),
        (("diff", "large", "large"), 2),
    ],
)
def test_a_lease_that_was_lost_fails_the_command(words, status):
    done = run(*disturbing("fcntl", "F_SETLEASE, F_UNLCK", "error=EAGAIN", words), env=TRACED, status=status)
    assert "large: error[io]: another process got to write the file while it was read" in done.stderr
    assert not Path("sum").exists()
    if words[0] != "diff":
        report = json.loads(Path("report").read_text())
        assert not report["passed"]
        assert [(file["path"], file["valid"]) for file in report["files"]] == [("large", False)]


def test_a_writer_waits_and_the_earlier_content_counts():
    argv = disturbing("madvise", "POPULATE_READ", "signal=STOP")
    with subprocess.Popen(argv, env=TRACED, start_new_session=True) as merge:
        try:
            wait_until(lambda: "stopped by SIGSTOP" in log(), merge)
            writer = subprocess.Popen(["sh", "-c", ": >large"])
            wait_until(lambda: is_awaited("large"), writer)
        finally:
            os.killpg(merge.pid, signal.SIGCONT)
    assert (merge.returncode, writer.wait(), runs_in("sum"), Path("large").stat().st_size) == (0, 0, RUNS, 0)


def test_a_file_that_is_emptied_after_the_lease_ends_the_command():
    no_lease = injection("fcntl", "F_SETLEASE, F_RDLCK", "retval=0")
    argv = traced(*no_lease, *injection("madvise", "POPULATE_READ", "signal=STOP"))
    with subprocess.Popen(argv, env=TRACED, start_new_session=True, stderr=subprocess.PIPE, text=True) as merge:
        try:
            wait_until(lambda: "stopped by SIGSTOP" in log(), merge)
            os.truncate("large", 0)
        finally:
            os.killpg(merge.pid, signal.SIGCONT)
        assert "an input shrank while it was read" in merge.stderr.read()
    assert (merge.returncode, sorted(os.listdir())) == (2, ["large", "log"])


def test_those_around_an_archive_count_once():
    add_runs("member")
    with tarfile.open("runs.tar", "w") as archive:
        archive.add("member")
    others = [write(f"other-{number}", RUN * RUNS) for number in range(4)]
    profvet("merge", "-j4", "large", "runs.tar", *others, "-o", "sum")
    assert runs_in("sum") == (5 * RUNS) + 1


def test_a_damaged_one_is_salvaged():
    write("large", (RUN * RUNS) + RUN[:100])
    profvet("merge", "--salvage", "large", "-o", "sum")
    assert runs_in("sum") == RUNS


def test_the_limit_on_size_holds():
    assert "max-input-size" in profvet("merge", "--max-input-size=1M", "large", "-o", "sum", status=1).stderr
