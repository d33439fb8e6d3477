"""A program goes on merging into what merge --raw wrote of its earlier runs."""

import os
import re
from pathlib import Path

import pytest
from support.command import CORPUS, profvet, run
from support.instr import content
from toolchain import llvm, require_profile_runtime

EXTERNAL = "** External Symbol **"
FRONT_END = ("-fprofile-instr-generate", "-fcoverage-mapping")
IR = ("-O1", "-fprofile-generate")
CONTINUOUS = ("-mllvm", "-runtime-counter-relocation")
VTABLES = ("--driver-mode=g++", "-mllvm", "-enable-vtable-value-profiling")


def build(release, *flags, source="parcels.c"):
    require_profile_runtime(release)
    llvm(release, "clang", *flags, "-Wl,--build-id", CORPUS / "sources" / source, "-o", "program")


def run_into(folder, argument, pattern="%m.profraw"):
    """The one file that the folder holds afterwards. A runtime that cannot merge says so on standard error."""
    assert run("./program", argument, env=os.environ | {"LLVM_PROFILE_FILE": f"{folder}/{pattern}"}).stderr == ""
    (file,) = Path(folder).iterdir()
    return file


def as_llvm_reads(release, *args):
    done = llvm(release, "llvm-profdata", "merge", "--text", *args, "-o", "-")
    assert done.stderr == ""
    return done.stdout


def with_external_targets_summed(text):
    """The C library lies elsewhere in each run, so a runtime takes one function of it for several."""

    def site(match):
        values = [line.rpartition(":") for line in match[1].splitlines()]
        external = sum(int(count) for target, _, count in values if target == EXTERNAL)
        named = [f"{target}:{count}\n" for target, _, count in values if target != EXTERNAL]
        return "".join([*named, f"{EXTERNAL}:{external}\n"])

    return content(re.sub(r"^\d+\n((?:[^#\n].*:\d+\n)+)", site, text, flags=re.MULTILINE))


def merge_and_go_on(pattern="%m.profraw"):
    """Three runs in files of their own, and the file in which the program added the third to the other two's sum."""
    runs = [run_into(f"run{argument}", argument, pattern) for argument in (100, 37, 11)]
    Path("live").mkdir()
    profvet("merge", "--raw", *runs[:2], "-o", Path("live") / runs[0].name)
    return runs, run_into("live", 11, pattern)


# A runtime takes a file's call targets for its own addresses, so only a program at a fixed address keeps their names.
@pytest.mark.parametrize(
    ("release", "flags", "mark"),
    [
        (13, FRONT_END, "# Counter Values"),
        (13, (*IR, "-no-pie"), "\nby_road:"),
        (22, (*FRONT_END, "-fcoverage-mcdc"), "# Bitmap Byte Values"),
        (22, (*IR, "-no-pie"), "\nby_road:"),
    ],
)
def test_the_runtime_merges_into_the_sum(release, flags, mark):
    build(release, *flags)
    runs, live = merge_and_go_on()
    expected = as_llvm_reads(release, *runs)
    assert mark in expected
    assert with_external_targets_summed(as_llvm_reads(release, live)) == with_external_targets_summed(expected)


def test_the_runtime_merges_into_summed_vtable_counts():
    build(22, *IR, *VTABLES, "-no-pie", source="meters.cpp")
    runs, live = merge_and_go_on()
    expected = as_llvm_reads(22, "--keep-vtable-symbols", *runs)
    assert "_ZTV" in expected
    assert content(as_llvm_reads(22, "--keep-vtable-symbols", live)) == content(expected)


@pytest.mark.parametrize("release", [13, 22])
def test_targets_keep_their_names_when_each_run_has_other_addresses(release):
    build(release, *IR, "-fPIE", "-pie")
    runs = [run_into(f"run{argument}", argument) for argument in (100, 37)]
    assert profvet("merge", "--raw", *runs, "-o", "sum.profraw").stderr == ""
    assert content(as_llvm_reads(release, "sum.profraw")) == content(as_llvm_reads(release, *runs))


def test_the_runtime_merges_into_summed_coverage_bytes():
    build(22, *IR, "-mllvm", "-pgo-block-coverage")
    first, idle = run_into("first", 100), run_into("idle", 0)
    expected = as_llvm_reads(22, first)
    assert as_llvm_reads(22, idle) != expected
    profvet("merge", "--raw", idle, first, "-o", idle)
    assert as_llvm_reads(22, run_into("idle", 0)) == as_llvm_reads(22, run_into("first", 0))


def test_continuous_mode_counts_on_in_the_sum():
    build(22, *IR, *CONTINUOUS)
    runs, live = merge_and_go_on("%c%m.profraw")
    # The runs lack value data, for which LLVM refuses them.
    assert content(as_llvm_reads(22, live)) == content(profvet("merge", "--text", *runs).stdout)


def test_the_runtime_merges_into_a_correlated_sum():
    build(22, *FRONT_END, "-mllvm", "-profile-correlate=binary")
    runs, live = merge_and_go_on()
    expected = as_llvm_reads(22, "--binary-file=program", *runs)
    assert "\nmain\n" in f"\n{expected}"
    assert as_llvm_reads(22, "--binary-file=program", live) == expected


def test_the_build_id_is_kept_and_another_is_refused():
    build(22, *FRONT_END)
    first = run_into("first", 1)
    profvet("merge", "--raw", first, run_into("again", 2), "-o", "sum.profraw")
    (build_id,) = re.findall(r"Build ID: (\w+)", llvm(22, "llvm-readelf", "--notes", "program").stdout)
    assert llvm(22, "llvm-profdata", "show", "--binary-ids", "sum.profraw").stdout.split()[-1] == build_id
    build(22, *FRONT_END, "-O1")
    refusal = profvet("merge", "--raw", first, run_into("second", 1), "-o", "sum.profraw", status=1).stderr
    assert re.search(rf"error\[other-layout\]: the build ID is \w+, but {build_id} in ", refusal)
