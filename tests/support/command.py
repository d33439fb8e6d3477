"""Runs the profvet that $PROFVET names, and says where the test inputs are."""

import contextlib
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "corpus"
FIELD = ROOT / "tests" / "data" / "field"
PROFVET = Path(os.environ.get("PROFVET", ROOT / "build" / "profvet")).resolve()
SYSTEM = os.environ.get("PROFVET_SYSTEM", "Linux")  # what it is built for, by CMake's name
WINE = ROOT / "ci/windows/wine"
LACKS_FEATURE = re.compile(r"this profvet cannot read DWARF[^;]*|--consume works only on Linux")


def not_on_windows(reason):
    """Marks a test that cannot apply to profvet.exe under wine."""
    return pytest.mark.skipif(SYSTEM == "Windows", reason=f"not on Windows: {reason}")


def is_built_with(*sanitizers):
    """Whether the command has one of these, such as "asan"."""
    return any(f"__{name}_init".encode() in PROFVET.read_bytes() for name in sanitizers)


def require_status(done, status):
    if status is not None and done.returncode != status:
        pytest.fail(f"exit {done.returncode}, not {status}: {' '.join(done.args)}\n{done.stdout}{done.stderr}")
    return done


def run(*argv, status=0, stdin=b"", binary=False, timeout=120, **options):
    """Runs a command and requires that exit status, or any if it is None. `stdin` is text or bytes. The result's
    stderr is text, and so is its stdout unless `binary` is set. Other options go to subprocess.run."""
    words = [str(word) for word in argv]
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(words, capture_output=True, input=data, timeout=timeout, check=False, **options)
    done.stderr = done.stderr.decode(errors="surrogateescape")
    if not binary:
        done.stdout = done.stdout.decode(errors="surrogateescape")
    return require_status(done, status)


def profvet(*args, status=0, **options):
    """As run. On a system that lacks a feature, profvet's refusal of it skips the test."""
    done = run(PROFVET, *args, status=None, **options)
    said = f"{done.stderr}{done.stdout if done.returncode else ''}"
    if SYSTEM != "Linux" and (refusal := LACKS_FEATURE.search(said)):
        pytest.skip(f"not on {SYSTEM}: {refusal[0]}")
    return require_status(done, status)


def words_of(command):
    """Splits a command that profvet suggests. On Windows it is for PowerShell, which doubles a quoted quote."""
    return shlex.split(command.replace("''", "'\\''") if SYSTEM == "Windows" else command)


def read_terminal(reader):
    """All that was written to a pseudo-terminal whose other end is closed. It comes in pieces."""
    text = b""
    with open(reader, "rb", buffering=0) as screen, contextlib.suppress(OSError):  # how a terminal ends
        while piece := screen.read(4096):
            text += piece
    if SYSTEM == "Windows":  # wine's console hides the cursor, clears the ends of lines, and adds a CR of its own
        return re.sub(rb"\x1b\[(\?25[hl]|K)|\r(?=\r\n)", b"", text)
    return text


def write(name, content):
    """Makes a file of text or bytes, with its folders, and returns its path."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
