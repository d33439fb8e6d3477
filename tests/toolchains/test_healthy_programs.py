"""What a healthy program writes gets no warning from check or merge, whatever the release and the mode."""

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
    patterns: tuple[str, ...] = ("%p", "%p-%m", "%m")  # for LLVM_PROFILE_FILE


IR = "-O1 -fprofile-generate"
COVERAGE = "-fprofile-instr-generate -fcoverage-mapping"
CONTINUOUS = "-mllvm -runtime-counter-relocation"
MAPPED = ("%p-%m%c", "%m%c")  # each module maps a file of its own
MODES = {
    "front-end": Mode("-fprofile-instr-generate -mllvm -enable-value-profiling"),
    "coverage": Mode(COVERAGE),
    "mcdc": Mode(f"{COVERAGE} -fcoverage-mcdc", 18),
    "single-byte": Mode(f"{COVERAGE} -mllvm -enable-single-byte-coverage", 19),
    "ir": Mode(IR),
    "cs-ir": Mode("-O2 -fcs-profile-generate"),
    "entry-first": Mode(f"{IR} -mllvm -pgo-instrument-entry"),
    "entry-coverage": Mode(f"{IR} -mllvm -pgo-function-entry-coverage", 14),
    # With value profiling, the program that release 19 builds crashes.
    "block-coverage": Mode(f"{IR} -mllvm -pgo-block-coverage -mllvm -disable-vp", 17),
    "temporal": Mode(f"{IR} -mllvm -pgo-temporal-instrumentation", 17),
    "vtables": Mode(f"{IR} -mllvm -enable-vtable-value-profiling", 19),
    # Before these releases, the program or the compiler crashes.
    "continuous": Mode(f"{COVERAGE} {CONTINUOUS}", 14, MAPPED),
    "continuous-ir": Mode(f"{IR} {CONTINUOUS} -mllvm -disable-vp", 15, MAPPED),
}
# Linking takes most of the time, so build IDs alternate: every mode and every release meets both.
CASES = [
    (release, name, BUILD_ID if (row + column) % 2 else f"{BUILD_ID}=none")
    for row, (name, mode) in enumerate(MODES.items())
    for column, release in enumerate(RELEASES)
    if release >= mode.first_release
]


def build(release, flags, build_id):
    """A C program, with a C++ library that it calls and a C library that it only loads."""
    shutil.copytree(SOURCES, ".", dirs_exist_ok=True)
    for source, library in (("shapes.cpp", "libshapes.so"), ("idle.c", "libidle.so")):
        llvm(release, "clang", *flags, build_id, "-fPIC", "-fno-rtti", "-shared", source, "-o", library)
    libraries = ("-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-lshapes", "-lidle")
    llvm(release, "clang", *flags, build_id, "main.c", *libraries, "-o", "program")


def require_silence(profiles):
    assert [finding for finding in findings(check(profiles)) if finding["severity"] != "note"] == []
    for options in ((), ("-sparse",)):
        assert profvet("merge", *options, profiles, "-o", f"{profiles}.merged").stderr == ""
        profvet("check", "--fail-on", "warning", f"{profiles}.merged")


@pytest.mark.parametrize(("release", "name", "build_id"), CASES)
def test_no_warning(release, name, build_id):
    require_profile_runtime(release)
    mode = MODES[name]
    build(release, mode.flags.split(), build_id)
    for number, pattern in enumerate(mode.patterns):
        profiles = f"profiles-{number}"
        for rounds in (3, 3, 20):
            run("./program", rounds, env={"LLVM_PROFILE_FILE": f"{profiles}/{pattern}.profraw"})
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


def test_two_mains_beside_one_library_are_two_builds():
    write("shared.c", "int one(void) { return 1; }")
    write("a.c", "int one(void); int main(void) { return one() - 1; }")
    write("b.c", "int one(void); int main(void) { return one() / 2; }")
    build_tests(["a.c", "b.c"], "shared.c")
    assert rules("profiles") == ["several-builds"]
