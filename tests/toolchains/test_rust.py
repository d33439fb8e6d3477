"""Rust's own coverage tools work with profvet in the place of llvm-profdata and llvm-cov."""

import os
import re
import shutil
from pathlib import Path

import pytest
from coverage_oracle import assert_same_reports
from covered_builds import SEEDS
from random_programs import rust_program
from support.command import PROFVET, ROOT, profvet, run, write
from toolchain import RELEASES, llvm, missing, require_profile_runtime

DATA = Path(__file__).parent / "data"
TOOLS = ROOT / "build-tools" / "rust" / "bin"


@pytest.fixture(autouse=True)
def rust(monkeypatch, tmp_path):
    """The pinned tools, with none of the developer's settings and no network."""
    if not (TOOLS / "cargo-llvm-cov").exists():
        missing("Rust (ci/rust-tools installs it)")
    for name in [name for name in os.environ if name.startswith(("CARGO", "RUST", "LLVM"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", f"{TOOLS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo-home"))
    monkeypatch.setenv("CARGO_NET_OFFLINE", "true")


def tool_path(name):
    return shutil.which(name) or missing(name)


def cargo_llvm_cov(crate, merger, *args, reporter=None, status=0):
    tools = {"LLVM_PROFDATA": str(merger), "LLVM_COV": str(reporter or tool_path("llvm-cov-22"))}
    return run("cargo", "llvm-cov", *args, cwd=crate, env=os.environ | tools, status=status)


def line_counts(lcov):
    """By file name, then by line."""
    files = re.findall(r"^SF:(.+?)\n(.*?)^end_of_record", lcov, re.MULTILINE | re.DOTALL)
    return {
        Path(path).name: {int(line): int(count) for line, count in re.findall(r"^DA:(\d+),(\d+)", body, re.MULTILINE)}
        for path, body in files
    }


def test_cargo_llvm_cov_reports_what_it_does_with_llvm_profdata(tmp_path):
    theirs = tool_path("llvm-profdata-22")
    plain, with_comma = (shutil.copytree(DATA / "grades", tmp_path / name) for name in ("plain", "one,two"))

    expected = cargo_llvm_cov(plain, theirs, "--lcov").stdout
    counts = line_counts(expected)["lib.rs"]
    assert [counts[line] for line in (2, 3, 5, 7, 12)] == [11, 1, 10, 0, 0]
    expected_json = cargo_llvm_cov(plain, theirs, "report", "--json").stdout
    (merged,) = plain.glob("target/**/*.profdata")
    merged.unlink()
    assert cargo_llvm_cov(plain, PROFVET, "report", "--json").stdout == expected_json

    ours = cargo_llvm_cov(with_comma, PROFVET, "--lcov")
    assert ours.stdout.replace(str(with_comma), str(plain)) == expected
    assert "warning" not in ours.stderr
    assert "input weight must be a positive integer" in cargo_llvm_cov(with_comma, theirs, "report", status=1).stderr


def test_cargo_llvm_cov_needs_no_llvm_tool(tmp_path):
    theirs = tool_path("llvm-profdata-22")
    crate = shutil.copytree(DATA / "grades", tmp_path / "grades")
    ours = cargo_llvm_cov(crate, PROFVET, "--lcov", reporter=PROFVET)
    assert "warning" not in ours.stderr
    assert line_counts(ours.stdout)["lib.rs"][2] == 11
    assert ours.stdout == cargo_llvm_cov(crate, theirs, "report", "--lcov").stdout
    for form in ([], ["--codecov"], ["--show-missing-lines"]):
        expected = cargo_llvm_cov(crate, theirs, "report", *form).stdout
        assert cargo_llvm_cov(crate, PROFVET, "report", *form, reporter=PROFVET).stdout == expected
    assert "genhtml" in cargo_llvm_cov(crate, PROFVET, "report", "--html", reporter=PROFVET, status=1).stderr


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("level", ["block", "condition"])
def test_generated_programs_have_the_coverage_of_llvm_cov(level, seed, monkeypatch):
    monkeypatch.setenv("RUSTC_BOOTSTRAP", "1")  # branches are not stable yet
    source = write("main.rs", rust_program(f"{level} {seed}")["main.rs"])
    run("rustc", "--edition=2021", "-Cinstrument-coverage", f"-Zcoverage-options={level}", source, "-o", "app")
    run("./app", env={"LLVM_PROFILE_FILE": "app.profraw"})
    llvm(22, "llvm-profdata", "merge", "app.profraw", "-o", "theirs.profdata")
    assert profvet("check", "app").stdout.startswith("app: ok: mapping v7")
    assert assert_same_reports("theirs.profdata", "app.profraw", "app") == ""


def test_rust_program_with_a_clang_14_library(monkeypatch):
    require_profile_runtime(14)
    coverage = ("-fprofile-instr-generate", "-fcoverage-mapping")
    llvm(14, "clang", *coverage, "-shared", "-fPIC", DATA / "collatz.c", "-o", "libcollatz.so")
    run("rustc", "-Cinstrument-coverage", "-L.", "-Clink-arg=-Wl,-rpath,$ORIGIN", DATA / "collatz.rs", "-o", "program")

    # Without %m, both runtimes write to one file.
    for pattern, file_count in (("apart/%m.profraw", 2), ("together/both.profraw", 1)):
        monkeypatch.setenv("LLVM_PROFILE_FILE", pattern)
        run("./program")
        files = list(Path(pattern).parent.iterdir())
        assert len(files) == file_count
        for release in RELEASES:
            llvm(release, "llvm-profdata", "merge", *files, "-o", "theirs.profdata", status=1)

        profvet("merge", "-sparse", *files, "-o", "ours.profdata")
        objects = ("program", "-object", "libcollatz.so")
        report = llvm(22, "llvm-cov", "export", "-format=lcov", "-instr-profile=ours.profdata", *objects)
        assert report.stderr == ""
        counts = line_counts(report.stdout)
        # 6, 3, 10, 5, 16, 8, 4, 2, 1: eight steps, two of them from odd numbers.
        assert [counts["collatz.rs"][line] for line in (7, 8, 9)] == [1, 9, 8]
        assert [counts["collatz.c"][line] for line in (2, 3, 5)] == [8, 6, 2]
