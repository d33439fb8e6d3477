"""Installs tools, and builds the targets in each of the ways that a campaign needs."""

import fcntl
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from driver.targets import ROOT, CampaignError

LLVM = "22"
CLANG = f"clang-{LLVM}"
SANITIZED = "-O2 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
COUNTING_STEPS = ("-DPROFVET_COUNT_STEPS=ON",)


@dataclass(frozen=True)
class Build:
    name: str
    compiler: str
    flags: str
    engine: str = ""
    packages: str = ""  # a purpose in ci/common.sh
    options: tuple[str, ...] = ()


def libfuzzer_build() -> Build:
    return Build(
        "libfuzzer",
        os.environ.get("CC") or CLANG,
        f"{SANITIZED} -fsanitize=fuzzer-no-link {os.environ.get('CFLAGS', '')}",
        os.environ.get("LIB_FUZZING_ENGINE") or "-fsanitize=fuzzer",
        options=COUNTING_STEPS,
    )


def afl_build() -> Build:
    """AFL++'s wrappers turn -fsanitize=fuzzer into their own driver, which runs in persistent mode."""
    compiler = os.environ.get("CC", "")
    return Build(
        "afl",
        compiler if Path(compiler).name.startswith("afl-") else "afl-clang-fast",
        f"{SANITIZED} {os.environ.get('CFLAGS', '')}",
        os.environ.get("LIB_FUZZING_ENGINE") or "-fsanitize=fuzzer",
        "afl",
        COUNTING_STEPS,
    )


MUTATOR = Build("mutator", "cc", "-O2", options=("-DCMAKE_POSITION_INDEPENDENT_CODE=ON",))
# Without optimisation each branch of the source is an edge, so minimising loses none.
EDGES = Build("edges", CLANG, "-O0 -fsanitize=fuzzer-no-link", "-fsanitize=fuzzer")
COVERAGE = Build("coverage", CLANG, "-O0 -fprofile-instr-generate -fcoverage-mapping")
COMMAND = Build("command", "cc", "-O1", packages="genhtml")
MEMCHECK = Build("memcheck", "cc", "-O1 -gdwarf-4", packages="memcheck")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_tool(*argv: str | Path, env: dict[str, str] | None = None) -> str:
    """Returns the command's output, which is shown only if it fails."""
    done = subprocess.run(argv, capture_output=True, text=True, errors="replace", env=env, check=False)
    if done.returncode != 0:
        last_lines = "\n".join((done.stdout + done.stderr).splitlines()[-30:])
        raise CampaignError(f"{Path(argv[0]).name} exited with {done.returncode}:\n{last_lines}")
    return done.stdout


def install(purpose: str) -> None:
    script = f'set -euo pipefail; source "$0"; install_for build fuzz {purpose}'
    if subprocess.run(["bash", "-c", script, ROOT / "ci" / "common.sh"], check=False).returncode != 0:
        raise CampaignError("the packages that a campaign needs could not be installed")


def configure(build: Build, folder: Path) -> None:
    """CMake keeps a folder's first compiler, so other settings get a fresh folder. Make would not find a new target by
    itself, so this runs every time."""
    settings = folder / "settings"
    if not settings.exists() or settings.read_text() != repr(build):
        shutil.rmtree(folder, ignore_errors=True)
    env = os.environ | {"CC": build.compiler, "CFLAGS": build.flags, "LIB_FUZZING_ENGINE": build.engine}
    options = ["-DCMAKE_BUILD_TYPE=None", "-DPROFVET_FUZZ=ON", *build.options]
    run_tool("cmake", "-S", ROOT, "-B", folder, *options, env=env)
    settings.write_text(repr(build))


def folder_of(build: Build) -> Path:
    return ROOT / "build-fuzz" / build.name


def make(build: Build, programs: list[str], out: Path, jobs: int, built_in: str = "fuzz") -> Path:
    """Returns a folder in `out` with copies of the programs, which no later build elsewhere disturbs."""
    install(build.packages)
    folder = folder_of(build)
    copies = out / "bin" / build.name
    folder.parent.mkdir(exist_ok=True)
    copies.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        say(f"Building in {os.path.relpath(folder)} with {build.compiler}")
        configure(build, folder)
        run_tool("cmake", "--build", folder, "--parallel", str(jobs), "--target", *(Path(p).stem for p in programs))
        for program in programs:
            shutil.copy(folder / built_in / program, copies / "unfinished")
            (copies / "unfinished").replace(copies / program)
    return copies


def make_mutator(out: Path, jobs: int) -> Path:
    return make(MUTATOR, ["profvet-mutator.so"], out, jobs) / "profvet-mutator.so"


def make_command(out: Path, jobs: int) -> Path:
    return make(COMMAND, ["profvet"], out, jobs, built_in=".") / "profvet"
