"""From clang's program for Windows, run under wine, to profvet.exe's coverage report."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, WINE, profvet, run
from toolchain import llvm

RUNTIME = PROFVET.parents[1] / "compiler-rt/lib/clang/22/lib/windows/clang_rt.profile-x86_64.lib"
SYSTEM = [f"/usr/x86_64-w64-mingw32/lib/lib{name}.a" for name in ("ucrt", "kernel32")]


def build(*flags):
    shutil.copy(CORPUS / "sources/dice.c", ".")
    compiling = ("--target=x86_64-pc-windows-msvc", "-c")
    llvm(22, "clang", *compiling, "-O1", CORPUS / "sources/windows_start.c", "-o", "start.obj")
    llvm(22, "clang", *compiling, "-fprofile-instr-generate", "-fcoverage-mapping", *flags, "dice.c", "-o", "dice.obj")
    linking = ("/nodefaultlib", "/entry:start", "/subsystem:console", "/stack:1048576,1048576", "/build-id")
    llvm(22, "lld-link", "dice.obj", "start.obj", RUNTIME, *SYSTEM, *linking, "/out:dice.exe")


@pytest.mark.parametrize("flags", [[], ["-O2", "-fcoverage-mcdc"]])
def test_the_lcov_report_is_llvm_covs(flags):
    build(*flags)
    run(WINE, "dice.exe")
    llvm(22, "llvm-profdata", "merge", "default.profraw", "-o", "theirs")
    expected = llvm(22, "llvm-cov", "export", "-format=lcov", "dice.exe", "-instr-profile=theirs").stdout
    assert "\nDA:" in expected
    assert "\nBRDA:" in expected
    profvet("merge", "*.profraw", "-o", "ours")
    for profile in "default.profraw", "ours":
        assert profvet("export", "-format=lcov", "dice.exe", f"-instr-profile={profile}").stdout == expected


@pytest.mark.parametrize("source", ["src", "src\\", ".\\src\\dice.c", "src/*.c"])
def test_sources_are_named_as_windows_spells_them(source):
    build("-fcoverage-compilation-dir=C:\\build")
    run(WINE, "dice.exe")
    Path("src").mkdir()
    shutil.move("dice.c", "src")
    report = ("export", "-format=lcov", "dice.exe", "-instr-profile=default.profraw")
    assert profvet(*report, "-path-equivalence=C:\\build,.\\src", source).stdout == profvet(*report).stdout != ""


def test_a_pool_is_read_whole_while_runs_are_added_to_it(monkeypatch):
    def counts():
        lines = profvet("show", "--all-functions", "--counts", "pool").stdout.splitlines()
        return [int(line.split()[-1]) for line in lines if "Function count:" in line]

    build()
    monkeypatch.setenv("LLVM_PROFILE_FILE", "pool/%m.profraw")
    Path("pool").mkdir()
    run(WINE, "dice.exe")
    once = counts()
    with ThreadPoolExecutor(2) as threads:
        runs = [threads.submit(run, WINE, "dice.exe") for _ in range(19)]
        while not runs[-1].done():
            now = counts()
            assert now == [count * sum(now) // sum(once) for count in once]
    assert counts() == [count * 20 for count in once]
