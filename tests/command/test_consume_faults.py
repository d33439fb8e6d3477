"""Whatever happens to merge --consume at any of its calls on files, running it again gives the exact sum."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from support.command import not_on_windows, profvet, run, write
from support.consuming import RUN, TRACED, add_runs, disturbing, file_calls, files_below, runs_in, under_strace

pytestmark = not_on_windows("--consume works only on Linux")

LOG = "strace.log"
MERGE = ("work/runs", "--weighted-input=10,work/heavy", "--max-bad=1", "-o", "work/sum")
STAYS = ["runs/bad", "sum"]
ALL_RUNS = 113


@pytest.fixture(autouse=True)
def in_memory(neutral_environment, monkeypatch):
    """Thousands of merges sync their files here, which on a disk takes minutes."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        monkeypatch.chdir(folder)
        yield


def lay_out(older_sum=True):
    shutil.rmtree("work", ignore_errors=True)
    add_runs("work/runs/a", "work/runs/b", "work/runs/deeper/c", "work/heavy/d")
    write("work/runs/bad", RUN[:200])
    if older_sum:
        write("work/sum", RUN * 100)


def disturb(call, effect, arguments=MERGE):
    done = run(*under_strace(LOG, disturbing(call, effect), arguments), status=None, env=TRACED)
    assert re.search(r"INJECTED|killed by SIG", Path(LOG).read_text()), call
    return done


def expect_exact_sum(runs, context):
    profvet("merge", "--consume", *MERGE)
    assert (runs_in("work/sum"), files_below("work")) == (runs, STAYS), context


def calls_of_a_merge():
    lay_out()
    return file_calls(LOG, MERGE)


def changes_among(calls):
    return [call for call in calls if re.match("rename|link|unlink|rmdir|mkdir|ftruncate|p?write|fsync", call[0])]


def first(calls, pattern):
    return next(call for call in calls if re.search(pattern, call[2]))


COMMIT = r"^rename.*profvet-unfinished"
FIRST_DELETION = r"^unlink.*profvet-claimed"


@pytest.mark.parametrize(
    ("effect", "older_sum"), [("signal=KILL", True), ("error=ENOSPC", True), ("signal=KILL", False)]
)
def test_each_call_in_turn(effect, older_sum):
    lay_out(older_sum)
    calls = file_calls(LOG, MERGE)
    names = {name.removesuffix("64") for name, _, _ in calls}  # as 32-bit systems have them
    assert {"flock", "fsync", "renameat2", "linkat", "ftruncate"} <= names
    for call in calls if older_sum else changes_among(calls):
        lay_out(older_sum)
        assert disturb(call, effect).returncode in ((-signal.SIGKILL,) if "KILL" in effect else (0, 1)), call
        add_runs("work/runs/later")
        expect_exact_sum(ALL_RUNS + 1 - (0 if older_sum else 100), call)


@pytest.mark.parametrize("effect", ["signal=KILL", "error=EIO"])
@pytest.mark.parametrize("killed_at", [COMMIT, FIRST_DELETION])
def test_each_change_of_a_recovery_with_names_used_again(killed_at, effect):
    kill = first(calls_of_a_merge(), killed_at)
    lay_out()
    disturb(kill, "signal=KILL")
    add_runs("work/runs/a")
    shutil.move("work", "killed")
    shutil.copytree("killed", "work")
    calls = file_calls(LOG, MERGE)
    for call in changes_among(calls[: calls.index(first(calls, COMMIT))]):
        shutil.rmtree("work")
        shutil.copytree("killed", "work")
        disturb(call, effect)
        expect_exact_sum(ALL_RUNS + 1, call)


@pytest.mark.parametrize("name", ["write", "pwrite64", "fsync", "renameat2"])
def test_a_disk_that_stays_full(name):
    for call in [call for call in calls_of_a_merge() if call[0] == name and not call[2].startswith("write(2")]:
        lay_out()
        assert disturb((name, f"{call[1]}+", ""), "error=ENOSPC").returncode == 1
        expect_exact_sum(ALL_RUNS, call)


@contextlib.contextmanager
def stopped_after(call, arguments=MERGE):
    log = write(LOG, "")
    argv = under_strace(LOG, disturbing(call, "signal=STOP"), arguments)
    with subprocess.Popen(argv, env=TRACED, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            while "stopped by SIGSTOP" not in log.read_text():
                assert process.poll() is None, call
                time.sleep(0.001)
            yield process
        finally:
            os.killpg(process.pid, signal.SIGCONT)


@pytest.mark.parametrize("lingers", [False, True])
def test_a_program_opens_its_file_between_any_two_steps(lingers):
    calls = calls_of_a_merge()
    for call in changes_among(calls) + [call for call in calls if re.search(r'/a[">]', call[2])]:
        lay_out()
        with contextlib.ExitStack() as files:
            with stopped_after(call):
                try:
                    descriptor = os.open("work/runs/a", os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NONBLOCK)
                except BlockingIOError:
                    continue  # a program would wait until the lease ends, which is a later call
                file = files.enter_context(open(descriptor, "ab"))
                if not lingers:
                    file.write(RUN)
                    file.close()
            if lingers:
                file.write(RUN)
        expect_exact_sum(ALL_RUNS + 1, call)


def test_each_step_is_durable_before_the_next_depends_on_it():
    trace = "\n".join(line for _, _, line in calls_of_a_merge())
    journal = [r"pwrite64\(.*journal>", r"fsync\(.*journal>", r"fsync\(.*/work>"]
    steps = [
        *journal,
        r"^mkdir.*claimed",
        r"renameat2\(.*runs/a.*claimed",
        r"renameat2\(.*claimed.*/bad.*runs/bad",
        r"fsync\(.*/work/(#|\.\d)",
        r"fsync\(.*/work/runs>",
        r"fsync\(.*/work/runs/.profvet-claimed",
        r"fsync\(.*/work/heavy/.profvet-claimed",
        *journal,
        COMMIT,
        r"fsync\(.*/work>",
        FIRST_DELETION,
        r"fsync\(.*/work/heavy>",
        r"ftruncate(64)?\(.*journal>, 0\)",
        r"^unlink.*journal",
    ]
    for step in steps:
        match = re.search(step, trace, re.MULTILINE)
        assert match, step
        assert step == FIRST_DELETION or not re.search(FIRST_DELETION + '.*/a"', trace[: match.start()], re.MULTILINE)
        trace = trace[match.end() :]


def killed_at(pattern):
    kill = first(calls_of_a_merge(), pattern)
    lay_out()
    disturb(kill, "signal=KILL")


@pytest.mark.parametrize("pattern", [COMMIT, FIRST_DELETION])
def test_a_copy_is_finished_from_another_folder_with_other_paths(pattern):
    killed_at(pattern)
    before = files_below("work")
    shutil.copytree("work", "copy")
    profvet("merge", "--consume", "*.profraw", "-o", "../sum", cwd="copy/heavy")
    assert (runs_in("copy/sum"), files_below("copy")) == (ALL_RUNS, STAYS)
    assert files_below("work") == before


@pytest.mark.parametrize("zeros", [0, 50])
def test_a_journal_that_a_power_cut_tore(zeros):
    for cut in (1, 2, 30):
        killed_at(r"^linkat")
        journal = Path("work/.sum.profvet-journal")
        journal.write_bytes(journal.read_bytes()[:-cut] + bytes(zeros))
        expect_exact_sum(ALL_RUNS, cut)


@pytest.mark.parametrize("pattern", [COMMIT, FIRST_DELETION])
def test_an_output_that_was_replaced_meanwhile_is_refused(pattern):
    killed_at(pattern)
    add_runs("work/sum")
    before = files_below("work")
    assert "nothing tells whether" in profvet("merge", "--consume", *MERGE, status=1).stderr
    assert files_below("work") == before


def test_a_claimed_file_that_changes_after_the_commit_is_not_deleted():
    killed_at(FIRST_DELETION)
    (claimed,) = Path("work/runs").glob(".profvet-claimed-*/a")
    with claimed.open("ab") as file:
        assert "while a process has it open" in profvet("merge", "--consume", *MERGE, status=1).stderr
        file.write(RUN)
    assert "was changed after" in profvet("merge", "--consume", *MERGE, status=1).stderr
    assert claimed.read_bytes() == RUN * 2


@pytest.mark.parametrize("pattern", [COMMIT, FIRST_DELETION])
def test_a_merge_into_another_output_leaves_an_unfinished_one_alone(pattern):
    killed_at(pattern)
    said = profvet("merge", "--consume", "work", "--failure-mode=warn", "-o", "other").stderr
    assert "another output has claimed it" in said
    assert "output of an unfinished merge" in said
    assert not Path("other").exists()
    expect_exact_sum(ALL_RUNS, pattern)


def test_an_output_whose_merge_begins_after_it_was_chosen_is_left_alone():
    gather = ("work/sum", "-o", "total")
    commit = first(calls_of_a_merge(), COMMIT)
    lay_out()
    chosen = first(file_calls(LOG, gather), "^mkdir")
    os.remove("total")
    lay_out()
    with stopped_after(chosen, gather):
        run(*under_strace("other.log", disturbing(commit, "signal=KILL"), MERGE), status=None, env=TRACED)
    assert not Path("total").exists()
    expect_exact_sum(ALL_RUNS, chosen)


def test_an_output_that_changes_during_the_merge_is_not_replaced():
    call = first(calls_of_a_merge(), r"fsync\(.*claimed")
    lay_out()
    with stopped_after(call) as process:
        add_runs("work/sum")
    assert (process.returncode, runs_in("work/sum")) == (1, 1)
    expect_exact_sum(ALL_RUNS - 99, call)


@pytest.mark.parametrize(("error", "cause"), [("EACCES", "another user"), ("EINVAL", "no reliable leases")])
def test_without_a_lease_the_option_is_refused(error, cause):
    call = first(calls_of_a_merge(), "F_SETLEASE")
    lay_out()
    before = files_below("work")
    done = disturb(call, f"error={error}")
    assert (done.returncode, files_below("work")) == (1, before)
    assert re.search(f"--consume cannot see .*{cause}", done.stderr)
