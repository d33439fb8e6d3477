"""Tells findings apart, minimises them and keeps them."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from driver.builds import LLVM
from driver.targets import name_for, store

CPU_SECONDS_FOR_AN_INPUT = 10
SECONDS_TO_MINIMISE = 20
TIMEOUT = "timeout"
UNREPRODUCED = "a crash that its input alone does not repeat"

FRAME = re.compile(r"^ +#\d+ 0x[0-9a-f]+ +(?:in (\S+)|\(\S+\+(0x[0-9a-f]+)\))", re.MULTILINE)
RUNTIME_FRAME = re.compile(r"__|fuzzer::|(abort|raise|mem\w+|str\w+|\w*alloc|free|\w*printf\w*)$")


def sanitizer_environment(*, symbols: bool, asan: str = "") -> dict[str, str]:
    common = f"abort_on_error=1:symbolize={int(symbols)}"
    symbolizer = shutil.which(f"llvm-symbolizer-{LLVM}")
    if symbols and symbolizer:
        common += f":external_symbolizer_path={symbolizer}"
    return os.environ | {"ASAN_OPTIONS": f"{common}:{asan}", "UBSAN_OPTIONS": f"{common}:print_stacktrace=1"}


def signature(report: str, status: int) -> str:
    """What went wrong and where, without the addresses and values that differ between inputs with one cause."""
    if status == -signal.SIGXCPU:
        return TIMEOUT
    if failed := re.search(r"^property failed: (.*)(?:\nlast error: (\[.*?\]))?", report, re.MULTILINE):
        return " ".join(filter(None, ["property:", *failed.groups()]))
    if undefined := re.search(r"([^/\s]+:\d+):\d+: runtime error: ", report):
        return f"undefined behaviour at {undefined[1]}"
    error = re.search(r"ERROR: (?:\w+Sanitizer|libFuzzer): (detected memory leaks|deadly signal|[\w-]+)", report)
    if not error:
        return f"signal {-status}" if status < 0 else f"exit status {status}"
    first_stack = report[error.end() :].split("\n\n")[1 if "leaks" in error[1] else 0]
    frames = [name or offset for name, offset in FRAME.findall(first_stack) if not RUNTIME_FRAME.match(name)]
    return f"{error[1]} in {' < '.join(frames[:3])}" if frames else error[1]


def minimise(content: bytes, still_fails: Callable[[bytes], bool], seconds: float) -> bytes:
    """Removes ever smaller pieces, from the end, for as long as the failure stays the same."""
    deadline = time.monotonic() + seconds
    piece = 1 << len(content).bit_length()
    while piece > 0:
        size_before = len(content)
        for start in reversed(range(0, len(content), piece)):
            if time.monotonic() > deadline:
                return content
            shorter = content[:start] + content[start + piece :]
            if still_fails(shorter):
                content = shorter
        if piece > 1 or len(content) == size_before:
            piece //= 2
    return content


@dataclass(frozen=True)
class Failure:
    signature: str
    report: str


def replay(program: Path, paths: Sequence[Path], *, symbols: bool = False) -> Failure | None:
    """The limit is on CPU time, so that a busy machine makes no timeouts."""
    seconds = CPU_SECONDS_FOR_AN_INPUT + len(paths) // 20
    done = subprocess.run(
        ["sh", "-c", f'ulimit -c 0; ulimit -S -t {seconds}; exec "$@"', "sh", program, *paths],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=sanitizer_environment(symbols=symbols),
        check=False,
    )
    report = done.stderr.decode(errors="replace")
    return Failure(signature(report, done.returncode), report) if done.returncode else None


def failing_inputs(program: Path, paths: Sequence[Path]) -> Iterator[Path]:
    """Replays many inputs at once, and halves the lot only where it fails."""
    if not paths or (len(paths) <= 2000 and not replay(program, paths)):
        return
    if len(paths) == 1:
        yield paths[0]
        return
    half = len(paths) // 2
    yield from failing_inputs(program, paths[:half])
    yield from failing_inputs(program, paths[half:])


@dataclass(frozen=True)
class Finding:
    folder: Path  # holds input, original and report

    @property
    def signature(self) -> str:
        return (self.folder / "report").read_text().splitlines()[0]

    @property
    def input(self) -> Path:
        return self.folder / "input"


class Findings:
    """The findings of one target: a folder for each signature."""

    def __init__(self, program: Path, folder: Path, minimises: bool = True) -> None:
        self.program = program
        self.folder = folder
        self.seconds_to_minimise = SECONDS_TO_MINIMISE if minimises else 0
        self.lock = threading.Lock()

    def all(self) -> list[Finding]:
        return [Finding(report.parent) for report in sorted(self.folder.glob("*/report"))]

    def command(self, finding: Finding) -> str:
        return shlex.join([str(self.program), str(finding.input)])

    def run(self, content: bytes, *, symbols: bool) -> Failure | None:
        with tempfile.TemporaryDirectory() as scratch:
            return replay(self.program, [store([content], Path(scratch)) / name_for(content)], symbols=symbols)

    def shrink(self, content: bytes) -> bytes:
        """Compares offsets in place of function names, which are slow to look up."""
        wanted = self.run(content, symbols=False)

        def still_fails(shorter: bytes) -> bool:
            failure = self.run(shorter, symbols=False)
            return bool(failure and wanted and failure.signature == wanted.signature)

        return minimise(content, still_fails, self.seconds_to_minimise)

    def add(self, content: bytes, *, crashed: bool = True, log: str = "") -> Finding | None:
        """Returns the finding if it is new. An input that was only slow for the engine must be slow again."""
        failure = self.run(content, symbols=True) or (Failure(UNREPRODUCED, log) if crashed else None)
        if not failure:
            return None
        finding = Finding(self.folder / name_for(failure.signature.encode())[:10])
        with self.lock:
            if (finding.folder / "report").exists():
                return None
            store([], finding.folder)
            (finding.folder / "original").write_bytes(content)
            finding.input.write_bytes(content if failure.signature in (TIMEOUT, UNREPRODUCED) else self.shrink(content))
            report = (self.run(finding.input.read_bytes(), symbols=True) or failure).report
            (finding.folder / "report").write_text(f"{failure.signature}\n{self.command(finding)}\n\n{report}")
        return finding

    def retire_fixed(self) -> list[Finding]:
        """Moves the findings that no longer fail to the folder "fixed", and returns them."""
        fixed = []
        for finding in self.all():
            if replay(self.program, [finding.input, finding.folder / "original"]):
                continue
            destination = store([], self.folder.with_name("fixed")) / finding.folder.name
            shutil.rmtree(destination, ignore_errors=True)
            fixed.append(Finding(finding.folder.rename(destination)))
        return fixed
