"""Runs profvet, its generator and llvm-profdata, for the scripts in this folder."""

import argparse
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INSTR_FORMATS = ("raw", "indexed", "instr-text")
FORMATS = (*INSTR_FORMATS, "sample-text", "binary", "compact", "extbinary", "gcov")
FILES_PER_CHECK = 1000

# llvm-profdata gets 5 s of CPU time and 2 GiB.
CAPS = ("prlimit", "--cpu=5", f"--as={2 << 30}", "--core=0")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder (default: build)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy each input that fails to DIR")
    return parser


def keep(path: Path, folder: Path | None) -> None:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder)


def family_option(format_name: str) -> str:
    return "--instr" if format_name in INSTR_FORMATS else "--sample"


def has_several_modules(path: Path) -> bool:
    """Of such a raw file, llvm-profdata keeps only the last module's vtable names."""
    data = path.read_bytes()
    return data[:1] in (b"\x81", b"\xff") and data.count(data[:8]) > 1


@dataclass
class Reading:
    """What a tool made of one file."""

    status: int
    text: bytes
    complaint: str


@dataclass
class Tools:
    build: Path
    release: int

    def __post_init__(self) -> None:
        for program in (self.build / "profvet", self.build / "profvet-generate", f"llvm-profdata-{self.release}"):
            if not shutil.which(str(program)):
                sys.exit(f"{program} is missing; ci/test builds the project's programs")

    def generate(self, format_name: str, count: int, seed: int, folder: Path) -> list[Path]:
        """Makes `count` profiles for each version of the format, in a new folder."""
        options = [f"--out={folder}", f"--count={count}", f"--seed={seed}", format_name]
        subprocess.run([self.build / "profvet-generate", *options], check=True)
        return sorted(folder.iterdir())

    def passing(self, format_name: str, paths: list[Path]) -> list[Path]:
        """Those that pass `profvet check --llvm N`."""
        passed: list[Path] = []
        for start in range(0, len(paths), FILES_PER_CHECK):
            batch = paths[start : start + FILES_PER_CHECK]
            options = ["--format=json", f"--llvm={self.release}", family_option(format_name)]
            done = subprocess.run([self.build / "profvet", "check", *options, *batch], capture_output=True, check=False)
            if done.returncode not in (0, 1):
                sys.exit(f"profvet check ended with status {done.returncode}: {done.stderr.decode(errors='replace')}")
            reports = json.loads(done.stdout)["files"]
            passed += [path for path, report in zip(batch, reports, strict=True) if report["valid"]]
        return passed

    def _read(self, program: list[str], format_name: str, path: Path) -> Reading:
        options = [family_option(format_name), "--text", "-o", "-"]
        if format_name not in INSTR_FORMATS:
            options.append("--drop-profile-symbol-list")  # or each warns that text cannot hold it
        elif self.release >= 19 and not has_several_modules(path):
            options.append("--keep-vtable-symbols")
        done = subprocess.run([*program, "merge", *options, path], capture_output=True, check=False)
        return Reading(done.returncode, done.stdout, done.stderr.decode(errors="replace").partition("\n")[0])

    def read_with_llvm(self, format_name: str, path: Path) -> Reading:
        return self._read([*CAPS, f"llvm-profdata-{self.release}"], format_name, path)

    def read_with_profvet(self, format_name: str, path: Path) -> Reading:
        return self._read([str(self.build / "profvet")], format_name, path)
