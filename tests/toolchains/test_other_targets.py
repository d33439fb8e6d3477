"""Each release's objects for macOS and Windows have the functions of its native build."""

import os

import pytest
from support.command import run, write
from support.reports import only, rules
from toolchain import RELEASES, llvm, require_profile_runtime

SOURCE = """
int __llvm_profile_runtime;
static int helper(int n) { return n * 3; }
int step(int n) { if (n % 3) return helper(n); /* edit */ return 1; }
int main(void) { return step(1) != 3; }
"""
# How lld links each target's object, which comes last.
LINKERS = {
    "arm64-apple-macos11": (
        "lld",
        "-flavor",
        "darwin",
        "-arch",
        "arm64",
        "-platform_version",
        "macos",
        "11",
        "11",
        "-o",
        "app",
    ),
    "x86_64-pc-windows-msvc": ("lld-link", "/entry:main", "/subsystem:console", "/nodefaultlib", "/out:app.exe"),
}


def build(release, target, source):
    llvm(
        release, "clang", f"--target={target}", "-fprofile-instr-generate", "-c", write("app.c", source), "-o", "app.o"
    )
    run(*LINKERS[target], "app.o")
    return "app.exe" if "windows" in target else "app"


@pytest.mark.parametrize("release", RELEASES)
def test_an_edit_is_found(release):
    require_profile_runtime(release)
    native = write("app.c", SOURCE.replace("int __llvm_profile_runtime;", ""))
    llvm(release, "clang", "-fprofile-instr-generate", "-Wl,--build-id=none", native, "-o", "native")
    run("./native", env={**os.environ, "LLVM_PROFILE_FILE": "run.profraw"})
    for target in LINKERS:
        for binary in (build(release, target, SOURCE), "app.o"):
            assert rules("run.profraw", "--binary", binary) == []
        edited = build(release, target, SOURCE.replace("/* edit */", "while (n > 50) n -= 2;"))
        assert "in 1 of 3 functions" in only("binary-mismatch", "run.profraw", "--binary", edited)
