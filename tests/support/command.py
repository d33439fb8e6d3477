"""Runs the profvet that $PROFVET names, and says where the test inputs are."""

import contextlib
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "corpus"
FIELD = ROOT / "tests" / "data" / "field"
PROFVET = Path(os.environ.get("PROFVET", ROOT / "build" / "profvet")).resolve()


def run(*argv, status=0, stdin=b"", binary=False, timeout=120, **options):
    """Runs a command and requires that exit status, or any if it is None. `stdin` is text or bytes. The result's
    stderr is text, and so is its stdout unless `binary` is set. Other options go to subprocess.run."""
    words = [str(word) for word in argv]
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(words, capture_output=True, input=data, timeout=timeout, check=False, **options)
    done.stderr = done.stderr.decode(errors="surrogateescape")
    if not binary:
        done.stdout = done.stdout.decode(errors="surrogateescape")
    if status is not None and done.returncode != status:
        pytest.fail(f"exit {done.returncode}, not {status}: {' '.join(words)}\n{done.stdout}{done.stderr}")
    return done


def profvet(*args, **options):
    return run(PROFVET, *args, **options)


def read_terminal(reader):
    """All that was written to a pseudo-terminal whose other end is closed. It comes in pieces."""
    text = b""
    with open(reader, "rb", buffering=0) as screen, contextlib.suppress(OSError):  # how a terminal ends
        while piece := screen.read(4096):
            text += piece
    return text


def write(name, content):
    """Makes a file of text or bytes, with its folders, and returns its path."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
