"""What a healthy program writes gets no warning from check or merge, whatever the release and the mode."""

import os
import shutil
from typing import NamedTuple

import pytest
from support.command import ROOT, profvet, run, write
from support.reports import check, findings, rules
from toolchain import RELEASES, llvm, require_profile_runtime

SOURCES = ROOT / "tests" / "toolchains" / "data" / "healthy"
BUILD_ID = "-Wl,--build-id"


class Mode(NamedTuple):
    flags: str
    first_release: int = RELEASES[0]
    pattern: str = ""  # what LLVM_PROFILE_FILE must hold


IR = "-O1 -fprofile-generate"
COVERAGE = "-fprofile-instr-generate -fcoverage-mapping"
CONTINUOUS = "-mllvm -runtime-counter-relocation"
MODES = {
    "front-end": Mode("-fprofile-instr-generate -mllvm -enable-value-profiling"),
    "coverage": Mode(COVERAGE),
    "mcdc": Mode(f"{COVERAGE} -fcoverage-mcdc", 18),
    "single-byte": Mode(f"{COVERAGE} -mllvm -enable-single-byte-coverage", 19),
    "ir": Mode(IR),
    "cs-ir": Mode("-O2 -fcs-profile-generate"),
    "entry-first": Mode(f"{IR} -mllvm -pgo-instrument-entry"),
    "entry-coverage": Mode(f"{IR} -mllvm -pgo-function-entry-coverage", 14),
    "block-coverage": Mode(f"{IR} -mllvm -pgo-block-coverage -mllvm -disable-vp", 17),
    "temporal": Mode(f"{IR} -mllvm -pgo-temporal-instrumentation", 17),
    "vtables": Mode(f"{IR} -mllvm -enable-vtable-value-profiling", 19),
    # Before these releases, the program or the compiler crashes.
    "continuous": Mode(f"{COVERAGE} {CONTINUOUS}", 14, "%c"),
    "continuous-ir": Mode(f"{IR} {CONTINUOUS} -mllvm -disable-vp", 15, "%c"),
}
CASES = [(release, name) for name, mode in MODES.items() for release in RELEASES if release >= mode.first_release]


def link(release, flags, folder, *link_flags):
    """A C program, with a C++ library that it calls and a C library that it only loads."""
    os.mkdir(folder)
    for library in ("shapes", "idle"):
        llvm(release, "clang", *flags, *link_flags, "-shared", f"{library}.o", "-o", f"{folder}/lib{library}.so")
    libraries = (f"-L{folder}", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-lshapes", "-lidle")
    llvm(release, "clang", *flags, *link_flags, "main.o", *libraries, "-o", f"{folder}/program")
    return f"{folder}/program"


def require_silence(profiles):
    assert [finding for finding in findings(check(profiles)) if finding["severity"] != "note"] == []
    for options in ((), ("-sparse",)):
        assert profvet("merge", *options, profiles, "-o", f"{profiles}.merged").stderr == ""
        profvet("check", "--fail-on", "warning", f"{profiles}.merged")


@pytest.mark.parametrize(("release", "name"), CASES)
def test_no_warning(release, name):
    require_profile_runtime(release)
    mode = MODES[name]
    flags = mode.flags.split()
    shutil.copytree(SOURCES, ".", dirs_exist_ok=True)
    llvm(release, "clang", *flags, "-fPIC", "-fno-rtti", "-fno-exceptions", "-c", "main.c", "idle.c", "shapes.cpp")
    # In continuous mode each module maps a file of its own, so the name needs %m.
    builds = (("with-ids", BUILD_ID, "%p-%m"), ("without-ids", f"{BUILD_ID}=none", "%m"))
    for folder, build_id, by_module in builds:
        program = link(release, flags, folder, build_id)
        for number, pattern in enumerate([by_module + mode.pattern] if mode.pattern else [by_module, "%p"]):
            profiles = f"{folder}/profiles-{number}"
            for rounds in (3, 3, 20):
                run(program, rounds, env={"LLVM_PROFILE_FILE": f"{profiles}/{pattern}.profraw"})
            require_silence(profiles)


def build_tests(sources, *shared):
    """Links each source, with the same library, into a program that writes one raw file."""
    require_profile_runtime(RELEASES[-1])
    flags = (*COVERAGE.split(), BUILD_ID)
    llvm(RELEASES[-1], "clang", *flags, "-fPIC", "-shared", *shared, "-o", "libshared.so")
    for source in sources:
        llvm(RELEASES[-1], "clang", *flags, source, "-L.", "-Wl,-rpath,$ORIGIN", "-lshared", "-o", "program")
        run("./program", env={"LLVM_PROFILE_FILE": f"profiles/{source}.profraw"})


def test_one_main_in_a_library_is_one_build():
    write("main.c", "int test(void); int main(void) { return test(); }")
    write("a.c", "int test(void) { return 0; }")
    write("b.c", "int failed; int test(void) { return failed ? 1 : 0; }")
    build_tests(["a.c", "b.c"], "main.c")
    assert rules("profiles") == []
