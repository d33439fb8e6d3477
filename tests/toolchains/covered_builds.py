"""Builds the programs of random_programs for coverage, and runs them."""

import os

from support.command import run, write
from toolchain import llvm, require_profile_runtime

# For a longer search, give others: PROFVET_SEEDS="$(seq 100)".
SEEDS = [int(seed) for seed in os.environ.get("PROFVET_SEEDS", "0").split()]
COVERED = ("-w", "-fprofile-instr-generate", "-fcoverage-mapping")
FIRST_WITH_MCDC = 18


def build_and_run(release, files, *flags):
    """Leaves the program `app`, its runs in `raw` and their sum in `theirs.profdata`."""
    require_profile_runtime(release)
    sources = [path for path in (write(f"src/{name}", text) for name, text in files.items()) if path.suffix[1] == "c"]
    is_cxx = sources[0].suffix == ".cpp"
    language = ("clang++", "-std=c++17") if is_cxx else ("clang",)
    mcdc = ["-fcoverage-mcdc"] * (release >= FIRST_WITH_MCDC)
    llvm(release, *language, *COVERED, *mcdc, *flags, *sources, "-o", "app")
    for number in range(2):
        run("./app", *["word"] * number, env={"LLVM_PROFILE_FILE": f"raw/{number}.profraw"})
    llvm(release, "llvm-profdata", "merge", "raw", "-o", "theirs.profdata")
