"""--binary with --max-stale, on real builds and with no training run of the new one."""

import random
import re
from pathlib import Path

import measure_staleness as staleness
import pytest
from support.command import PROFVET, ROOT, profvet, run, write
from support.reports import only, rules
from test_binary_builds import COVERAGE, EDITED, SOURCE, build, train
from toolchain import RELEASES, llvm, missing

STRICT = ("--max-stale", "0", "--fail-on", "warning")
BY_BINARY = ("-mllvm", "-profile-correlate=binary")
BY_DEBUG_INFO = ("-g", "-mllvm", "-profile-correlate=debug-info")


@pytest.mark.parametrize(
    ("release", "flags", "new_flags"),
    [
        (13, ("-fprofile-generate",), ()),
        (22, ("-O1", "-fprofile-generate"), ("-s",)),
        (22, COVERAGE, ()),
        (22, COVERAGE, BY_BINARY),
        (22, ("-fprofile-generate",), BY_DEBUG_INFO),
        (22, ("-fprofile-generate",), (*BY_DEBUG_INFO, "-gsplit-dwarf")),
    ],
)
def test_instrumentation_is_held_to_the_hashes_of_a_new_build(release, flags, new_flags):
    profile = train(build(release, "old", SOURCE, *flags))
    same = build(release, "same", SOURCE + "int unused(void) { return 1; }", *flags, *new_flags)
    assert rules(profile, "--binary", same, *STRICT) == []
    new = build(release, "new", EDITED, *flags, *new_flags)
    assert re.search(
        r": step \([\d.]+%, hash changed [^)]*\)\.", only("stale-profile", profile, "--binary", new, *STRICT)
    )
    assert rules(profile, "--binary", new, "--max-stale", "80") == []


def test_a_partly_correlated_build_has_hashes_in_two_places():
    part = write("part.c", "int part(void) { return 0; }")
    main = "int part(void); int main(void) { return part(); }"
    profile = train(build(22, "old", main, "-fprofile-generate", part))
    llvm(22, "clang", "-fprofile-generate", *BY_DEBUG_INFO, "-c", part)
    assert rules(profile, "--binary", build(22, "new", main, "-fprofile-generate", "part.o"), *STRICT) == []


def test_a_build_answers_for_its_own_stage():
    profvet("merge", train(build(22, "first", SOURCE, "-O2", "-fprofile-generate")), "-o", "p")
    second = build(22, "second", SOURCE, "-O2", "-fprofile-use=p", "-fcs-profile-generate")
    profvet("merge", "p", train(second, "cs.profraw"), "-o", "both")
    assert rules("both", "--binary", "first", *STRICT) == rules("both", "--binary", second, *STRICT) == []
    assert re.search("100% of its counts.*different stages", only("stale-profile", "p", "--binary", second, *STRICT))
    assert "different stages" in only("stale-profile", "cs.profraw", "--baseline", "p", *STRICT)


@pytest.mark.parametrize("release", [RELEASES[0], RELEASES[-1]])
def test_probes_are_held_to_checksums(release):
    flags = ("-O2", "-fpseudo-probe-for-profiling")
    build(release, "old", SOURCE, *flags)
    module = llvm(release, "clang", *flags, "-S", "-emit-llvm", "app.c", "-o", "-").stdout
    main, step = (re.search(rf'i64 (\d+), !"{name}"', module)[1] for name in ("main", "step"))
    write("p", f"main:40:1\n 1: 30\n 2: step:10\n  1: 10\n  !CFGChecksum: {step}\n !CFGChecksum: {main}\n")
    assert rules("p", "--binary", "old", *STRICT) == []
    assert ": step (25%, hash" in only("stale-profile", "p", "--binary", build(release, "new", EDITED, *flags), *STRICT)


LINES = """
volatile int sink;
static inline int twice(int n) {
    /* inner */
    sink = n;
    return n + sink;
}
__attribute__((noinline)) static int work(int n) {
    /* outer */
    sink = 1;
    return twice(n);
}
int main(int argc, char **argv) { return work(argc); }
"""
SAMPLES = "work:100:1\n 2: 70\n 3: twice:30\n  2: 20\n  3: 10\n"
COMMENTS = "\n" * 6


@pytest.mark.parametrize(
    "command",
    [
        "clang-13 -O2 -g",
        "clang-22 -O0 -g",
        "clang-22 -O2 -g -gz",
        "clang-22 -O2 -gdwarf-4",
        "clang-22 -O2 -g -gsplit-dwarf",
        "clang-22 -O2 -gdwarf-4 -gsplit-dwarf",
        "clang-22 -O2 -gline-tables-only -fdebug-info-for-profiling",
        "clang-22 -O2 -g -fuse-ld=lld -ffunction-sections -Wl,--gc-sections",
        "gcc -O2 -g",
        "gcc -O2 -gdwarf-4",
        "gcc -O2 -g -gsplit-dwarf",
        "gcc -O2 -g -flto",
    ],
)
def test_samples_are_held_to_lines(command):
    def built(source):
        run(*command.split(), "-c", write("app.c", source))
        run(*command.split(), "app.o", "-o", "app")
        return "--binary", "app", *STRICT

    profvet("merge", "--sample", "--extbinary", "--use-md5", write("p", SAMPLES), "-o", "md5")
    moved_down = built(COMMENTS + LINES)
    assert rules("p", *moved_down) == rules("md5", *moved_down) == []
    inner = built(LINES.replace("/* inner */", COMMENTS))
    assert ": twice (30%, code has left line offset 2)." in only("stale-profile", "p", *inner)
    assert "(30 of 100)" in only("stale-profile", "md5", *inner)
    assert ": work (100%, " in only("stale-profile", "p", *built(LINES.replace("/* outer */", COMMENTS)))


@pytest.mark.parametrize("linking", ["--icf=all", "--icf=all,--gc-sections"])
def test_a_folded_function_has_only_its_own_lines(linking):
    twins = [f"__attribute__((noinline)) void {name}(void) {{\n sink = 1;\n sink = 2;\n}}" for name in "abc"]
    write("app.c", "\n".join(["volatile int sink;", *twins, "int main(void) { c(); b(); a(); }", ""]))
    llvm(22, "clang", "-O2", "-g", "-ffunction-sections", "-fuse-ld=lld", f"-Wl,{linking}", "app.c", "-o", "app")
    fresh = write("fresh", "a:20:1\n 1: 10\n 2: 10\n")
    assert rules(fresh, "--binary", "app", *STRICT) == []
    for offset in (5, 9):  # where b and c have code
        stale = write("stale", f"a:10:1\n {offset}: 10\n")
        assert f"code has left line offset {offset}" in only("stale-profile", stale, "--binary", "app", *STRICT)


def test_a_discarded_function_lends_no_lines_to_the_code_at_low_addresses():
    kept = "volatile int sink;\n__attribute__((noinline)) void a(void) {\n" + " sink = 1;\n" * 8 + "}\n"
    write("app.c", kept + "void unused(void) {" + " sink++;" * 1500 + "}\nint main(void) { a(); }\n")
    llvm(22, "clang", "-O2", "-g", "-ffunction-sections", "-fuse-ld=lld", "-Wl,--gc-sections", "app.c", "-o", "app")
    assert rules(write("fresh", "a:20:1\n 1: 10\n 8: 10\n"), "--binary", "app", *STRICT) == []
    stale = write("stale", "a:10:1\n 10: 10\n")
    assert "code has left line offset 10" in only("stale-profile", stale, "--binary", "app", *STRICT)


def test_a_unique_suffix_is_part_of_the_name():
    llvm(22, "clang", "-O2", "-g", "-funique-internal-linkage-names", write("app.c", LINES), "-o", "app")
    suffix = re.search(r"\.__uniq\.\d+", run("nm", "app").stdout)[0]
    samples = SAMPLES.replace("work", "_ZL4worki" + suffix).replace("twice", "_ZL5twicei" + suffix)
    assert rules(write("p", samples), "--binary", "app", *STRICT) == []
    assert "gone" in only("stale-profile", write("p", samples.replace(suffix, ".__uniq.1")), "--binary", "app", *STRICT)


def test_a_static_function_that_thin_lto_renames_keeps_its_samples():
    write("part.c", LINES.replace("main", "entry"))
    write("main.c", "int entry(int, char **); int main(int n, char **words) { return entry(n, words); }")
    llvm(14, "clang", "-O2", "-g", "-flto=thin", "-fuse-ld=lld", "part.c", "main.c", "-o", "app")
    assert "work.llvm." in run("nm", "app").stdout
    assert rules(write("p", SAMPLES), "--binary", "app", *STRICT) == []


@pytest.mark.parametrize(
    ("profile", "flags", "complaint"),
    [
        (SAMPLES, (), "no debug info"),
        (SAMPLES, ("-gline-tables-only",), "-fdebug-info-for-profiling"),
        (SAMPLES, ("-g", "-c"), "object file"),
        (SAMPLES, ("-g", "-gsplit-dwarf"), ".dwo is missing"),
        ("work:1:1\n 1: 1\n !CFGChecksum: 7\n", ("-g",), "-fpseudo-probe-for-profiling"),
        (":ir\nmain\n1\n1\n1\n", ("-g",), "no function hashes"),
    ],
)
def test_a_build_that_cannot_tell_never_passes(profile, flags, complaint):
    llvm(22, "clang", "-O2", *flags, write("app.c", LINES), "-o", "app")
    for split in Path().glob("*.dwo"):
        split.unlink()
    assert complaint in profvet("check", write("p", profile), "--binary", "app", "--max-stale=99", status=2).stderr


def test_damaged_debug_info_never_crashes():
    llvm(22, "clang", "-O2", "-g", write("app.c", LINES), "-o", "app")
    whole = Path("app").read_bytes()
    places = re.findall(r"\.debug_\w+ +PROGBITS +\w+ (\w+) (\w+)", run("readelf", "-SW", "app").stdout)
    offsets = [int(start, 16) + i for start, size in places for i in range(int(size, 16))]
    chance = random.Random(1)
    codes = set()
    for _ in range(150):
        content = bytearray(whole)
        for offset in chance.sample(offsets, 3):
            content[offset] = chance.randrange(256)
        done = profvet("check", write("p", SAMPLES), "--binary", write("app", bytes(content)), *STRICT, status=None)
        assert "Sanitizer" not in done.stderr
        codes.add(done.returncode)
    assert codes == {0, 1, 2}


CPLUSPLUS = """
#include <map>
namespace shop {
struct Stock {
    std::map<int, long> counts;
    long add(int key);
};
long Stock::add(int key) {
    /* edit */
    long sum = counts[key % 50]++;
    for (auto &entry : counts) sum += entry.second;
    return sum;
}
}
int main(int argc, char **) {
    shop::Stock stock;
    long sum = 0;
    for (int i = 0; i < 500 * argc; i++) sum += stock.add(i);
    return sum == 0;
}
"""
RUST = """
#[inline(never)]
fn add(counts: &mut Vec<u64>, key: u64) -> u64 {
    /* edit */
    counts.push(key);
    counts.iter().filter(|count| **count % 3 == 0).sum()
}
fn main() {
    let mut counts = Vec::new();
    std::hint::black_box((0..500).map(|key| add(&mut counts, key)).sum::<u64>());
}
"""
RUSTC = ROOT / "build-tools" / "rust" / "bin" / "rustc"


@pytest.mark.parametrize(
    ("name", "source", "command"),
    [
        ("app.cpp", CPLUSPLUS, ("clang++-22", "-O2", "-g", "-no-pie")),
        ("app.rs", RUST, (RUSTC, "-O", "-Cdebuginfo=1", "-Crelocation-model=static")),
    ],
    ids=["C++", "Rust"],
)
def test_a_whole_profile_of_another_language(name, source, command):
    if command[0] == RUSTC and not RUSTC.exists():
        missing("Rust (ci/rust-tools installs it)")
    run(*command, write(name, source), "-o", "app")
    profile = staleness.sample_profile(Path("app"), [])
    run(*command, write(name, COMMENTS + source), "-o", "app")
    assert staleness.stale_share(PROFVET, profile, Path("app")) == 0
    run(*command, write(name, source.replace("/* edit */", COMMENTS)), "-o", "app")
    assert staleness.stale_share(PROFVET, profile, Path("app")) > 50


def test_the_projects_own_code_agrees_with_clang():
    study = staleness.Study(PROFVET, PROFVET.parent / "lib" / "libprofvet.a", Path.cwd(), "cxx_[nt][ay][mp]e.c")
    assert study.false_alarm((*staleness.PROFILED, f"-fprofile-sample-use={study.profile}")) < 2
    results = [study.try_edit(seed) for seed in range(3)]
    assert any(theirs > 10 for _, theirs in results)
    assert all(abs(ours - theirs) < 10 for ours, theirs in results), results
