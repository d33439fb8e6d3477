"""A file appears whole or not at all; devices, FIFOs and links are written through."""

import os
import resource
import signal
import stat
import subprocess
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, profvet, run, write
from support.instr import as_text, counters_of, merged

RAW = CORPUS / "raw/v10-ir.profraw"


def indexed_bytes():
    return profvet("merge", RAW, "-o", "-", binary=True).stdout


def test_an_indexed_profile_can_go_through_pipes():
    assert merged("-", stdin=indexed_bytes()) == counters_of(RAW)
    assert profvet("merge", RAW, "-o", "/dev/stdout", binary=True).stdout == indexed_bytes()


def test_a_fifo_is_written_in_place():
    os.mkfifo("fifo")
    with open(os.open("fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        profvet("merge", RAW, "-o", "fifo")
        assert reader.read() == indexed_bytes()
    assert Path("fifo").is_fifo()


@pytest.mark.parametrize("target_exists", [True, False])
def test_a_symbolic_link_is_followed(target_exists):
    os.mkdir("real")
    if target_exists:
        write("real/profile", "older")
    os.symlink("profile", "real/inner")
    os.symlink("real/inner", "link")
    profvet("merge", RAW, "-o", "link")
    assert Path("link").is_symlink()
    assert Path("real/profile").read_bytes() == indexed_bytes()


def test_modes_follow_the_older_file_or_the_umask():
    write("older", "").chmod(0o604)
    for name, mode in {"older": 0o604, "new": 0o640}.items():
        profvet("merge", RAW, "-o", name, umask=0o027)
        assert stat.S_IMODE(os.stat(name).st_mode) == mode


def test_a_full_standard_output_is_an_error():
    done = run("sh", "-c", '"$0" convert "$1" --to json >/dev/full', PROFVET, RAW, status=2)
    assert "No space left" in done.stderr


@pytest.mark.parametrize(
    ("command", "status"),
    [(("merge",), 1), (("merge", "--text"), 1), (("convert", "--to", "raw"), 2), (("convert", "--to", "json"), 2)],
)
def test_a_write_that_fails_leaves_the_older_file(command, status):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    write("out", "older")
    assert "File too large" in profvet(*command, RAW, "-o", "out", status=status, preexec_fn=limit_file_size).stderr
    assert Path("out").read_text() == "older"
    assert os.listdir() == ["out"]


def stop_while_writing(process, folder):
    """Lets the process run in short steps, and leaves it stopped once a second file in the folder has bytes."""
    while True:
        process.send_signal(signal.SIGSTOP)
        state = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        if state.si_code != os.CLD_STOPPED:
            return False
        if any(path.name != "out" and path.stat().st_size for path in Path(folder).iterdir()):
            return True
        process.send_signal(signal.SIGCONT)
        try:
            process.wait(timeout=0.001)
            return False
        except subprocess.TimeoutExpired:
            pass


def signal_a_merge_while_it_writes(number):
    # Each value repeats the long name, so a small input gives some megabytes of text.
    name = "n" * 2000
    site = f"1\n{name}:1\n"
    write("text", as_text({name: [1]}) + "1\n0\n4000\n" + site * 4000)
    profvet("merge", "text", "-o", "input")
    for _ in range(50):
        write("folder/out", as_text({"older": [1]}))
        with subprocess.Popen([PROFVET, "merge", "--text", "input", "-o", "folder/out"]) as process:
            if stop_while_writing(process, "folder"):
                process.send_signal(number)
                process.send_signal(signal.SIGCONT)
                return process.wait()
    return pytest.fail("the merge was never caught writing")


def test_a_merge_that_is_killed_while_it_writes_leaves_the_older_file():
    assert signal_a_merge_while_it_writes(signal.SIGKILL) == -signal.SIGKILL
    assert len(os.listdir("folder")) == 2
    # What the kill left behind is not taken for an input.
    assert merged("folder") == {"older": [1]}


def test_a_merge_that_is_terminated_also_cleans_up():
    assert signal_a_merge_while_it_writes(signal.SIGTERM) == -signal.SIGTERM
    assert os.listdir("folder") == ["out"]
    assert counters_of("folder/out") == {"older": [1]}
