"""A default merge serves the compiler that made its inputs just as that release's llvm-profdata does."""

import re
import shutil
from typing import NamedTuple

import pytest
from support.command import CORPUS, profvet, run
from toolchain import RELEASES, compiled_with_profile, llvm, require_profile_runtime

SOURCE = "parcels.c"
RUNS = (100, 37)


class Mode(NamedTuple):
    flags: tuple[str, ...]
    generate: tuple[str, ...]
    use: str


IR = Mode(("-O1",), ("-fprofile-generate",), "-fprofile-use")
FRONT_END = Mode(
    ("-mllvm", "-enable-value-profiling"), ("-fprofile-instr-generate", "-fcoverage-mapping"), "-fprofile-instr-use"
)
MCDC = FRONT_END._replace(generate=(*FRONT_END.generate, "-fcoverage-mcdc"))


@pytest.fixture
def train(monkeypatch):
    """Builds and runs the program, and merges its profiles into ours.profdata and theirs.profdata."""

    def build_run_merge(release, mode):
        require_profile_runtime(release)
        shutil.copy(CORPUS / "sources" / SOURCE, SOURCE)
        llvm(release, "clang", *mode.flags, *mode.generate, SOURCE, "-o", "program")
        profiles = [f"{parcels}.profraw" for parcels in RUNS]
        for parcels, profile in zip(RUNS, profiles, strict=True):
            monkeypatch.setenv("LLVM_PROFILE_FILE", profile)
            run("./program", parcels)
        assert profvet("merge", *profiles, "-o", "ours.profdata").stderr == ""
        llvm(release, "llvm-profdata", "merge", *profiles, "-o", "theirs.profdata")

    return build_run_merge


def coverage(release, command, profile, *options):
    done = llvm(release, "llvm-cov", command, "program", f"-instr-profile={profile}.profdata", *options)
    assert done.stderr == ""
    return done.stdout


@pytest.mark.parametrize("mode", [IR, FRONT_END], ids=["ir", "front-end"])
@pytest.mark.parametrize("release", RELEASES)
def test_clang_attaches_the_same_counts(train, release, mode):
    train(release, mode)
    ours, theirs = (
        compiled_with_profile(release, SOURCE, *mode.flags, f"{mode.use}={name}.profdata")
        for name in ("ours", "theirs")
    )
    # The whole module is compared: entry counts, branch weights, value profiles and the summary.
    assert ours == theirs
    assert f'"function_entry_count", i64 {sum(RUNS)}}}' in ours
    assert '"branch_weights"' in ours
    assert '"VP", i32 0' in ours
    assert ('"VP", i32 1' in ours) == (mode is IR)


@pytest.mark.parametrize("release", RELEASES)
def test_llvm_cov_gives_the_same_report(train, release):
    train(release, FRONT_END)
    assert coverage(release, "report", "ours") == coverage(release, "report", "theirs")
    listing = coverage(release, "show", "ours", "--show-branches=count")
    assert listing == coverage(release, "show", "theirs", "--show-branches=count")
    assert re.search(rf"\| +{sum(RUNS)}\|KEEP int needs_customs", listing)


@pytest.mark.parametrize("release", [release for release in RELEASES if release >= 18])
def test_llvm_cov_gives_the_same_mcdc_report(train, release):
    train(release, MCDC)
    listing = coverage(release, "show", "ours", "--show-mcdc")
    assert listing == coverage(release, "show", "theirs", "--show-mcdc")
    assert "MC/DC Coverage for Decision: 100.00%" in listing
