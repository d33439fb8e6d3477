"""A file appears whole or not at all; devices, FIFOs and links are written through."""

import json
import os
import resource
import signal
import stat
import subprocess
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, SYSTEM, not_on_windows, profvet, read_terminal, run, write
from support.instr import as_text, counters_of, merged

RAW = CORPUS / "raw/v10-ir.profraw"


def indexed_bytes():
    return profvet("merge", RAW, "-o", "-", binary=True).stdout


def test_an_indexed_profile_can_go_through_pipes():
    assert merged("-", stdin=indexed_bytes()) == counters_of(RAW)


@not_on_windows("/dev is POSIX's")
def test_the_standard_output_has_a_name():
    assert profvet("merge", RAW, "-o", "/dev/stdout", binary=True).stdout == indexed_bytes()


@not_on_windows("a FIFO is POSIX's")
def test_a_fifo_is_written_in_place():
    os.mkfifo("fifo")
    with open(os.open("fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        profvet("merge", RAW, "-o", "fifo")
        assert reader.read() == indexed_bytes()
    assert Path("fifo").is_fifo()


@not_on_windows("wine shows a link as the file that it leads to")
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


@not_on_windows("modes are POSIX's")
def test_modes_follow_the_older_file_or_the_umask():
    write("older", "").chmod(0o604)
    for name, mode in {"older": 0o604, "new": 0o640}.items():
        profvet("merge", RAW, "-o", name, umask=0o027)
        assert stat.S_IMODE(os.stat(name).st_mode) == mode


def test_a_full_standard_output_is_an_error():
    done = run("sh", "-c", '"$0" convert "$1" --to json >/dev/full', PROFVET, RAW, status=2)
    assert "No space left" in done.stderr


@not_on_windows("the limit on a file's size is POSIX's")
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
    """Lets the process run in short steps, and leaves it stopped once it is partway through a file in the folder."""
    while True:
        os.kill(process.pid, signal.SIGSTOP)  # send_signal would reap a process that has just ended
        state = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        if state.si_code != os.CLD_STOPPED:
            return False
        opened = Path(f"/proc/{process.pid}/fd").iterdir()
        sizes = [path.stat().st_size for path in opened if path.readlink().parent == Path(folder).resolve()]
        if any(0 < size < 7_000_000 for size in sizes):
            return True
        process.send_signal(signal.SIGCONT)
        try:
            process.wait(timeout=0.001)
            return False
        except subprocess.TimeoutExpired:
            pass


def signal_a_merge_while_it_writes(number):
    # Each value repeats the long name, so a small input gives 8 MB of text.
    name = "n" * 2000
    site = f"1\n{name}:1\n"
    write("text", as_text({name: [1]}) + "1\n0\n4000\n" + site * 4000)
    profvet("merge", "text", "-o", "input")
    for _ in range(50):
        write("folder/out", as_text({"older": [1]}))
        with subprocess.Popen([PROFVET, "merge", "--text", "input", "-o", "folder/out"]) as process:
            resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
            if stop_while_writing(process, "folder"):
                process.send_signal(number)
                process.send_signal(signal.SIGCONT)
                return process.wait()
    return pytest.fail("the merge was never caught writing")


@not_on_windows("signals are POSIX's")
def test_a_merge_that_is_killed_while_it_writes_leaves_the_older_file():
    assert signal_a_merge_while_it_writes(signal.SIGKILL) == -signal.SIGKILL
    assert merged("folder") == {"older": [1]}
    try:
        os.close(os.open("folder", os.O_TMPFILE | os.O_WRONLY))
        left_behind = 0
    except OSError:
        left_behind = 1
    assert len(os.listdir("folder")) == 1 + left_behind


def test_an_unfinished_file_is_not_taken_for_an_input():
    write("folder/a", as_text({"f": [1]}))
    write("folder/.1-0.profvet-unfinished", as_text({"f": [1]}))
    assert merged("folder") == {"f": [1]}


@not_on_windows("signals are POSIX's")
@pytest.mark.parametrize("name", ["TERM", "USR1", "ALRM", "XCPU", "PIPE", "ABRT", "RTMAX"])
def test_a_merge_that_is_terminated_also_cleans_up(name):
    number = signal.Signals["SIG" + name]
    assert signal_a_merge_while_it_writes(number) == -number
    assert os.listdir("folder") == ["out"]
    assert counters_of("folder/out") == {"older": [1]}


@pytest.mark.parametrize("report", ["folder", "/dev/full"])
@pytest.mark.parametrize("command", [("merge", "sum"), ("merge", "--raw", "sum"), ("repair",)])
def test_a_report_that_fails_leaves_the_profile(command, report):
    older = (CORPUS / ("raw/v10-ir.profraw" if "sum" in command else "raw/v8-ir.profraw")).read_bytes()
    write("sum", older)
    os.mkdir("folder")
    done = profvet(*command, RAW, "-o", "sum", "--report", report, status=2 if "repair" in command else 1)
    assert "cannot write" in done.stderr
    assert Path("sum").read_bytes() == older
    assert sorted(os.listdir()) == ["folder", "sum"]


def test_the_report_is_written_after_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    argv = [PROFVET, "merge", RAW, "-o", "-", "--report", "report"]
    assert subprocess.run(argv, stdout=writer, stderr=writer, check=False).returncode == 1
    os.close(writer)
    report = json.loads(Path("report").read_text())
    assert (report["passed"], report["findings"][0]["rule"]) == (False, "io")


def test_the_report_is_written_when_no_input_is_found():
    os.mkdir("none")
    assert "no input files" in profvet("merge", "none", "-o", "out", "--report", "report", status=1).stderr
    assert json.loads(Path("report").read_text())["passed"] is False
    assert not Path("out").exists()


def test_a_report_for_a_closed_stream_does_not_land_in_the_profile():
    run("sh", "-c", '"$0" merge "$1" -o out --report - >&-', PROFVET, RAW, status=1)
    assert os.listdir() == []


@pytest.mark.parametrize(
    "line",
    [
        "convert in --to json -o in",
        "convert in --to json -o soft",
        "convert hard --to json -o in",
        "convert - --to json -o in <in",
        "convert in --to json >>in",
        "show - -o in <in",
        "merge - -o out --report in <in",
        "merge in -o /dev/stdout >>in",
        "merge in --text --function=absent -o in",
        "merge @names -o names",
        "merge @names -o out --report names",
        "show @names -o names",
        "merge -f - -o names <names",
    ],
)
def test_only_a_readable_profile_replaces_an_input(line):
    if SYSTEM == "Windows" and ("<" in line or ">" in line):
        pytest.skip("not on Windows: wine knows no volume of what sh opens; command/conventions_windows uses cmd")
    files = {"in": "f:1:1\n 1: 1\n", "names": "in\n"}
    for name, text in files.items():
        write(name, text)
    os.symlink("in", "soft")
    os.link("in", "hard")
    done = run("sh", "-c", f'"$0" {line}', PROFVET, status=2 if line.startswith("convert") else 1)
    assert "an input" in done.stderr
    assert {name: Path(name).read_text() for name in files} == files
    assert not Path("out").exists()


@not_on_windows("these names of a terminal are POSIX's")
@pytest.mark.parametrize("command", [("merge",), ("merge", "--raw"), ("convert", "--to", "raw"), ("repair",)])
@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1", "its path"])
def test_binary_output_never_reaches_a_terminal(command, name):
    reader, writer = os.openpty()
    by_path = name == "its path"
    argv = [PROFVET, *command, RAW, "-o", os.ttyname(writer) if by_path else name]
    done = subprocess.run(argv, stdout=subprocess.DEVNULL if by_path else writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert done.returncode > 0
    assert b"not written to a terminal" in done.stderr
    assert read_terminal(reader) == b""
