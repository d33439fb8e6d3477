"""Faults, as fuzz/checks.ini states them, and programs that have one."""

import configparser
import json
import re
import shlex
import subprocess
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from driver import builds
from driver.builds import run_tool
from driver.targets import ROOT, CampaignError, Target, all_targets, store

CHECKS = ROOT / "fuzz" / "checks.ini"


@dataclass(frozen=True)
class Fault:
    name: str
    target: str
    file: str
    check: str
    without: str

    def source(self) -> str:
        """The file with the fault in it."""
        intact = (ROOT / self.file).read_text()
        if intact.count(self.check) != 1:
            raise CampaignError(f"the fault [{self.name}]: {self.file} must hold `{self.check}` exactly once")
        return intact.replace(self.check, self.without)


def read_faults(path: Path = CHECKS) -> list[Fault]:
    table = configparser.ConfigParser(interpolation=None)
    try:
        table.read_string(path.read_text(), str(path))
        faults = [Fault(name, **table[name]) for name in table.sections()]
    except configparser.Error as error:
        raise CampaignError(str(error)) from None
    except TypeError:
        raise CampaignError(f"{path}: each section needs just the keys target, file, check and without") from None
    known = all_targets()
    for fault in faults:
        if fault.target not in known:
            raise CampaignError(f"the fault [{fault.name}]: there is no target {fault.target!r}")
        fault.source()
    return faults


def write_faults(faults: Iterable[Fault], path: Path) -> None:
    table = configparser.ConfigParser(interpolation=None)
    table.read_dict({fault.name: {k: v for k, v in asdict(fault).items() if k != "name"} for fault in faults})
    with path.open("w") as file:
        table.write(file)


def sources_with(file: str) -> list[Path]:
    """The file itself, or for a header the sources that include it, also through other headers."""
    if file.endswith(".c"):
        return [ROOT / file]
    top, _, name = file.partition("/")
    includes = {path: set(re.findall(r'#include "(.*)"', path.read_text())) for path in (ROOT / top).rglob("*.[ch]")}
    reached = {name}
    while more := {str(p.relative_to(ROOT / top)) for p, names in includes.items() if names & reached} - reached:
        reached |= more
    return [ROOT / top / name for name in sorted(reached) if name.endswith(".c")]


class Workshop:
    """Compiles only what a fault touches, as a finished build did. The linker gets those objects first, and so leaves
    the intact ones in their archive."""

    def __init__(self, targets: list[Target], out: Path, jobs: int) -> None:
        build = builds.libfuzzer_build()
        self.intact = builds.make(build, [target.program for target in targets], out, jobs)
        self.build = builds.folder_of(build)
        entries = json.loads((self.build / "compile_commands.json").read_text())
        self.compilations = {Path(entry["file"]): entry for entry in entries}

    def compile(self, fault: Fault, folder: Path) -> list[Path] | None:
        """Returns None if the fault does not compile."""
        top = folder / fault.file.partition("/")[0]
        store([], (folder / fault.file).parent)
        (folder / fault.file).write_text(fault.source())
        objects: list[Path] = []
        for source in filter(self.compilations.__contains__, sources_with(fault.file)):
            entry = self.compilations[source]
            words = shlex.split(entry["command"])
            objects.append(folder / f"{len(objects)}.o")
            changed = folder / fault.file if source == ROOT / fault.file else source
            argv: list[str | Path] = [*words[: words.index("-o")], "-w", "-iquote", top]
            argv += ["-o", objects[-1], "-c", changed]
            if subprocess.run(argv, cwd=entry["directory"], capture_output=True, check=False).returncode != 0:
                return None
        return objects or None

    def link(self, objects: list[Path], target: Target, folder: Path) -> Path:
        directory, linker, *words = (self.build / "fuzz" / f"{target.program}.link").read_text().splitlines()
        words[words.index("-o") + 1] = str(folder / target.program)
        run_tool("env", "-C", directory, linker, *objects, *(word for word in words if "dependency-file" not in word))
        return folder / target.program
