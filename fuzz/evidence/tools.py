"""Runs profvet, its generator and LLVM's tools, for the scripts in this folder."""

import argparse
import functools
import json
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INSTR_FORMATS = ("raw", "indexed", "instr-text")
SAMPLE_FORMATS = ("sample-text", "binary", "compact", "extbinary", "gcov")
FORMATS = (*INSTR_FORMATS, *SAMPLE_FORMATS, "memprof-raw", "memprof-section", "memprof-yaml", "mapping")
# The generator makes no binaries, without which LLVM reads neither of these.
NOT_GENERATED = ("memprof-raw", "mapping")
CORPUS = ROOT / "corpus"
FILES_PER_CHECK = 1000

# LLVM's tools get 5 s of CPU time and 2 GiB.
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


def real_files(format_name: str) -> list[Path]:
    """Of the mappings, those that have a run."""
    return sorted((CORPUS / format_name).glob("*.elf" if format_name == "mapping" else "*"))


def original_of(path: Path) -> str:
    return path.stem.rpartition("+")[2]


def reading_options(format_name: str, path: Path) -> tuple[str, ...]:
    if format_name == "memprof-raw":
        program = original_of(path).removesuffix("-dumps")
        return (f"--profiled-binary={CORPUS / 'memprof-binaries' / program}.debug",)
    if format_name in INSTR_FORMATS + SAMPLE_FORMATS:
        return ("--instr" if format_name in INSTR_FORMATS else "--sample",)
    return ()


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


def reading_of(*words: str | Path) -> Reading:
    done = subprocess.run(words, capture_output=True, check=False)
    return Reading(done.returncode, done.stdout, done.stderr.decode(errors="replace").partition("\n")[0])


@functools.cache
def indexed_run(build: Path, program: str, release: int) -> bytes:
    run = CORPUS / "runs" / f"{program}.profraw"
    return reading_of(build / "profvet", "merge", f"--llvm={release}", run, "-o", "-").text


@dataclass
class Tools:
    build: Path
    release: int

    def __post_init__(self) -> None:
        theirs = (f"llvm-profdata-{self.release}", f"llvm-cov-{self.release}")
        for program in (self.build / "profvet", self.build / "profvet-generate", *theirs):
            if not shutil.which(str(program)):
                sys.exit(f"{program} is missing; ci/test builds the project's programs")

    def generate(self, format_name: str, count: int, seed: int, folder: Path) -> list[Path]:
        """Makes `count` profiles for each version of the format, in a new folder."""
        options = [f"--out={folder}", f"--count={count}", f"--seed={seed}", format_name]
        subprocess.run([self.build / "profvet-generate", *options], check=True)
        return sorted(folder.iterdir())

    def _passing(self, options: tuple[str, ...], paths: list[Path]) -> list[Path]:
        passed: list[Path] = []
        for start in range(0, len(paths), FILES_PER_CHECK):
            batch = paths[start : start + FILES_PER_CHECK]
            words = ["check", "--format=json", f"--llvm={self.release}", *options]
            done = subprocess.run([self.build / "profvet", *words, *batch], capture_output=True, check=False)
            if done.returncode not in (0, 1):
                sys.exit(f"profvet check ended with status {done.returncode}: {done.stderr.decode(errors='replace')}")
            reports = json.loads(done.stdout)["files"]
            passed += [path for path, report in zip(batch, reports, strict=True) if report["valid"]]
        return passed

    def passing(self, format_name: str, paths: list[Path]) -> list[Path]:
        """Those that pass `profvet check --llvm N`."""
        groups: dict[tuple[str, ...], list[Path]] = {}
        for path in paths:
            groups.setdefault(reading_options(format_name, path), []).append(path)
        return [path for options, group in groups.items() for path in self._passing(options, group)]

    def _read_counts(self, program: list[str], format_name: str, path: Path) -> Reading:
        options = [*reading_options(format_name, path), "--text", "-o", "-"]
        if format_name in SAMPLE_FORMATS:
            options.append("--drop-profile-symbol-list")  # or each warns that text cannot hold it
        elif self.release >= 19 and not has_several_modules(path):
            options.append("--keep-vtable-symbols")
        return reading_of(*program, "merge", *options, path)

    def _read_memory(self, program: list[str], format_name: str, path: Path) -> Reading:
        """llvm-profdata shows no YAML input, and its merge empties an indexed input's section."""
        if format_name == "memprof-section":
            return reading_of(*program, "show", "--memory", path)
        options = [*reading_options(format_name, path), "--memprof-version=4", "--memprof-full-schema"]
        with tempfile.TemporaryDirectory() as folder:
            merged = reading_of(*program, "merge", *options, path, "-o", f"{folder}/sum")
            if merged.status == 0:
                merged.text = reading_of(self.build / "profvet", "show", "--memory", f"{folder}/sum").text
        return merged

    def _read_mapping(self, program: list[str], path: Path) -> Reading:
        with tempfile.NamedTemporaryFile() as counts:
            counts.write(indexed_run(self.build, original_of(path), self.release))
            counts.flush()
            reading = reading_of(*program, "export", "--format=lcov", f"--instr-profile={counts.name}", path)
        # This is about the profile, and the mapping was read.
        reading.complaint = re.sub(r"warning: \d+ functions have mismatched data", "", reading.complaint)
        return reading

    def _read(self, program: list[str], format_name: str, path: Path) -> Reading:
        if format_name == "mapping":
            return self._read_mapping(program, path)
        read = self._read_memory if format_name.startswith("memprof") else self._read_counts
        return read(program, format_name, path)

    def read_with_llvm(self, format_name: str, path: Path) -> Reading:
        tool = "llvm-cov" if format_name == "mapping" else "llvm-profdata"
        return self._read([*CAPS, f"{tool}-{self.release}"], format_name, path)

    def read_with_profvet(self, format_name: str, path: Path) -> Reading:
        return self._read([str(self.build / "profvet")], format_name, path)
