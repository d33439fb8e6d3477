"""Raw memory profiles and YAML give what llvm-profdata makes of them, and clang the same allocation hints."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, ROOT, profvet, run, write
from toolchain import llvm

SOURCE = Path(__file__).parent / "data" / "depot.cpp"
WHOLE_STACKS = ("-fno-omit-frame-pointer", "-fno-optimize-sibling-calls")
USUAL = "-O2 -gmlt -fdebug-info-for-profiling"
# By default a cold allocation lives for 200 s.
SOON_COLD = ("-mllvm", "-memprof-ave-lifetime-cold-threshold=0")


def record(program):
    done = run(f"./{program}", binary=True, env={"MEMPROF_OPTIONS": "log_path=stdout", "LD_LIBRARY_PATH": "."})
    write("run.raw", done.stdout)


def build_and_record(release, flags):
    llvm(release, "clang++", "-fmemory-profile", *WHOLE_STACKS, "-Wl,--build-id", *flags.split(), SOURCE, "-o", "app")
    record("app")
    return "run.raw", "--profiled-binary=app"


def records_in(listing):
    """The sites of each record of a raw file's listing. Neither order means anything, and nor does the last field."""
    records = re.sub(r" +AccessHistogram: .*\n", "", listing).split("  -\n    FunctionGUID: ")[1:]
    assert records
    return sorted((record.split()[0], sorted(re.split(r"(?m)^    (?:-|CallSites:)\n", record))) for record in records)


def expect_same_listing(release, *words):
    ours, theirs = profvet("show", "--memory", *words), llvm(release, "llvm-profdata", "show", "--memory", *words)
    assert ours.stderr == ""
    assert records_in(ours.stdout) == records_in(theirs.stdout)
    if release == 22:
        assert ours.stdout.partition("  Records:")[0] == theirs.stdout.partition("  Records:")[0]


@pytest.mark.parametrize(
    ("release", "name"), [(15, "v1"), (16, "v2"), (22, "v3"), (19, "v4"), (22, "v5"), (22, "v5-histogram")]
)
def test_each_version_has_the_records_that_llvm_finds(release, name):
    binary = CORPUS / "memprof-binaries" / f"{name}.debug"
    expect_same_listing(release, CORPUS / "memprof-raw" / f"{name}.memprofraw", f"--profiled-binary={binary}")


def test_dumps_combine_as_in_llvm():
    binary = CORPUS / "memprof-binaries" / "v5.debug"
    expect_same_listing(22, CORPUS / "memprof-raw" / "v5-dumps.memprofraw", f"--profiled-binary={binary}")


@pytest.mark.parametrize(
    "flags",
    [
        "-O0 -g -gdwarf-4 -no-pie",
        "-O2 -gmlt",
        "-O2 -g -gsplit-dwarf",
        "-O1 -g -gdwarf64 -gz -fbasic-block-sections=all -funique-internal-linkage-names",
        "-O2 -g -ffunction-sections -fuse-ld=lld -Wl,--gc-sections,--icf=all",
    ],
)
def test_each_kind_of_debug_info_gives_the_frames_that_llvm_finds(flags):
    expect_same_listing(22, *build_and_record(22, flags))


def test_folded_functions_have_the_lines_of_the_one_that_is_kept():
    twins = [f"__attribute__((noinline)) void {name}() {{\n kept = new char[9];\n}}" for name in ("a", "b", "c")]
    write("twins.cpp", "\n".join(["void *volatile kept;", *twins, "int main() { c(); b(); a(); kept = 0; }", ""]))
    flags = "-O2 -g -ffunction-sections -fuse-ld=lld -Wl,--build-id,--icf=all"
    llvm(22, "clang++", "-fmemory-profile", *WHOLE_STACKS, *flags.split(), "twins.cpp", "-o", "app")
    record("app")
    words = ("run.raw", "--profiled-binary=app")
    listing = profvet("show", "--memory", *words).stdout
    assert set(re.findall(r"SymbolName: (_Z1[abc]v)\s+LineOffset: (\d+)", listing)) == {("_Z1av", "1")}
    expect_same_listing(22, *words)


def test_a_library_gives_its_own_frames():
    flags = ("-fmemory-profile", *WHOLE_STACKS, *USUAL.split(), "-Wl,--build-id")
    llvm(22, "clang++", *flags, "-shared", "-fPIC", "-Dmain=enter", SOURCE, "-o", "libdepot.so")
    write("host.cpp", "int enter(int, char **);\nint main(int argc, char **argv) { enter(argc, argv); }\n")
    llvm(22, "clang++", *flags, "-Wl,--unresolved-symbols=ignore-all", "host.cpp", "-L.", "-ldepot", "-o", "host")
    record("host")
    expect_same_listing(22, "run.raw", "--profiled-binary=libdepot.so")


def test_a_missing_dwo_file_is_named():
    words = build_and_record(22, "-g -gsplit-dwarf")
    (split,) = Path().glob("*.dwo")
    split.unlink()
    assert f"{split} is missing" in profvet("merge", *words, "-o", "out", status=1).stderr


@pytest.mark.parametrize("name", ["styles.yaml", "llvm22.yaml"])
def test_yaml_is_read_and_written_as_by_llvm(name):
    options = ("--memprof-version=4", "--memprof-full-schema")

    def content(path):
        listing = llvm(22, "llvm-profdata", "show", "--memory", path).stdout
        return sorted(re.split(r"(?m)^(?=  - GUID:|DataAccessProfiles:)", listing))

    llvm(22, "llvm-profdata", "merge", *options, CORPUS / "memprof-yaml" / name, "-o", "theirs")
    profvet("merge", *options, CORPUS / "memprof-yaml" / name, "-o", "ours")
    assert content("ours") == content("theirs")
    assert (
        profvet("show", "--memory", "theirs").stdout == llvm(22, "llvm-profdata", "show", "--memory", "theirs").stdout
    )
    profvet("convert", "theirs", "--to=yaml", "-o", "again.yaml")
    llvm(22, "llvm-profdata", "merge", *options, "again.yaml", "-o", "again")
    assert content("again") == content("theirs")


def hinted(release, profile, *flags):
    """The program's IR, which must have hints on calls and, where the callers decide, on contexts."""
    use = (f"-fmemory-profile-use={profile}", *SOON_COLD, *flags)
    code = llvm(release, "clang++", "-Werror", *USUAL.split(), *use, "-S", "-emit-llvm", SOURCE, "-o", "-").stdout
    for hint in ('"memprof"="cold"', '"memprof"="(notcold|hot)"', '!"cold"', '!"(notcold|hot)"', "!callsite"):
        assert re.search(hint, code)
    return code


@pytest.mark.parametrize("release", [19, 22])
def test_clang_attaches_the_same_hints(release):
    words = build_and_record(release, USUAL)
    llvm(release, "llvm-profdata", "merge", *words, "-o", "theirs")
    expected = hinted(release, "theirs")
    for options in ([], [f"--llvm={release}", "--memprof-version=2"]):
        assert profvet("merge", *words, *options, "-o", "ours").stderr == ""
        assert hinted(release, "ours") == expected
    profvet("convert", "theirs", "--to=yaml", "-o", "heap.yaml")
    profvet("convert", "heap.yaml", "--to=indexed", f"--llvm={release}", "-o", "ours")
    assert hinted(release, "ours") == expected


def test_the_hints_survive_a_later_merge_with_counts():
    words = build_and_record(22, USUAL)
    llvm(22, "clang++", *USUAL.split(), "-fprofile-generate", SOURCE, "-o", "counting")
    run("./counting", env={"LLVM_PROFILE_FILE": "counts.profraw"})
    llvm(22, "llvm-profdata", "merge", "counts.profraw", *words, "-o", "theirs")
    profvet("merge", *words, "-o", "heap")
    assert profvet("merge", "heap", "counts.profraw", "-o", "ours").stderr == ""
    code = hinted(22, "ours", "-fprofile-use=ours")
    assert "function_entry_count" in code
    assert code == hinted(22, "theirs", "-fprofile-use=theirs")


def test_the_first_commands_of_the_manual_work():
    llvm(22, "clang++", "--version")
    shutil.copy(SOURCE, "app.cpp")
    Path("profvet").symlink_to(PROFVET)
    block = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "memprof.md").read_text(), re.DOTALL)[0]
    done = run("sh", "-ec", block.replace("clang++", "clang++-22"), env={"PATH": f"{Path.cwd()}:{os.environ['PATH']}"})
    assert done.stderr == ""
    folded = profvet("convert", "heap.profdata", "--to=folded", "--symbols=app").stdout
    assert "main;void hoard<8192>(int);reserve(int) 8192\n" in folded
