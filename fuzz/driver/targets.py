"""The fuzz targets, as fuzz/targets.txt lists them, and their inputs in corpus/."""

import contextlib
import hashlib
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "corpus"
# The cursor, and every file that takes input apart. Some of these also hold the writing half of their structure.
READERS = re.compile(
    r"lib/(core/(cur|lines|parse|zlib_stream)|api/(read|format_table)|formats/[\w/]+/(?!\w*(write|choose))\w+)\.[ch]"
)


class CampaignError(Exception):
    """The campaign cannot go on. This is no finding."""


@dataclass(frozen=True)
class Target:
    name: str
    dictionary: Path
    seed_folders: tuple[Path, ...]

    @property
    def program(self) -> str:
        return f"fuzz-{self.name}"

    @property
    def archive(self) -> Path:
        return CORPUS / "fuzzed" / f"{self.name}.zip"

    def seeds(self) -> list[bytes]:
        """Valid inputs, none of them from a fuzzer."""
        return [content for folder in self.seed_folders for content in contents(folder)]

    def regressions(self) -> list[bytes]:
        return contents(CORPUS / "regressions" / self.name)

    def fuzzed(self) -> list[bytes]:
        if not self.archive.exists():
            return []
        with zipfile.ZipFile(self.archive) as archive:
            return [archive.read(name) for name in archive.namelist()]

    def corpus(self) -> list[bytes]:
        return self.seeds() + self.regressions() + self.fuzzed()


def all_targets() -> dict[str, Target]:
    lines = (ROOT / "fuzz" / "targets.txt").read_text().splitlines()
    rows = [line.split() for line in lines if line[:1].isalpha()]
    return {
        name: Target(name, ROOT / "fuzz" / "dictionaries" / f"{dictionary}.dict", tuple(CORPUS / f for f in folders))
        for name, _source, dictionary, *folders in rows
    }


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_file())


def contents(folder: Path) -> list[bytes]:
    found = []
    for path in files_in(folder):
        with contextlib.suppress(FileNotFoundError):  # a running libFuzzer has replaced it with a shorter one
            found.append(path.read_bytes())
    return found


def name_for(content: bytes) -> str:
    """The name that libFuzzer would give it, so that no input is stored twice."""
    return hashlib.sha1(content, usedforsecurity=False).hexdigest()


def store(inputs: Iterable[bytes], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for content in inputs:
        path = folder / name_for(content)
        if not path.exists():
            path.write_bytes(content)
    return folder


def pack(inputs: Iterable[bytes], path: Path) -> None:
    """The same inputs give the same archive."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    with zipfile.ZipFile(unfinished, "w") as archive:
        for name, content in sorted({name_for(content)[:10]: content for content in inputs}.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, 9)
    unfinished.replace(path)
