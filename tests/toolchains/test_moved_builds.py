"""After a move or a new crate hash, the compiler applies the profile that diff's remapping has mended."""

import json
import os
import re

import pytest
from support.command import ROOT, profvet, run, write
from toolchain import llvm, missing, require_profile_runtime

PART = """
namespace { struct Step { int by; __attribute__((noinline)) int next(int n) { return n % 3 ? n + by : n; } }; }
__attribute__((noinline)) static int helper(int n) { return n + 1; }
int NAME(int rounds) {
    int sum = 0;
    for (int i = 0; i < rounds; i++) sum += Step{rounds}.next(helper(i));
    return sum;
}
"""
MAIN = "int net(int), disk(int);\nint main() { return net(70) + disk(11) == 0; }\n"
RUST = """
#[inline(never)]
fn twice<T: Copy + std::ops::Add<Output = T>>(x: T) -> T { x + x }
#[inline(never)]
fn step(n: u64) -> u64 { if n % 3 == 0 { std::hint::black_box(n) } else { 1 } }
fn main() {
    let sum: u64 = (0..std::hint::black_box(100u64)).map(|n| twice(step(n)) + twice(n as f32) as u64).sum();
    assert!(sum > 0);
}
"""


def train(program):
    run(f"./{program}", env=os.environ | {"LLVM_PROFILE_FILE": f"{program}.profraw"})
    profvet("merge", f"{program}.profraw", "-o", f"{program}.profdata")


def mend():
    found = profvet("diff", "old.profdata", "new.profdata", "--format", "json", "--write-remapping", "renames")
    profvet("merge", "old.profraw", "-r", "renames", "-o", "mended.profdata")
    return json.loads(found.stdout)


def entry_counts(ir):
    """By symbol, for the functions to which the compiler has applied a profile."""
    nodes = dict(re.findall(r'^(!\d+) = !\{!"function_entry_count", i64 (\d+)', ir, re.MULTILINE))
    defined = re.findall(r"^define .*?@(\S+?)\(.* !prof (!\d+)", ir, re.MULTILINE)
    return {symbol: int(nodes[node]) for symbol, node in defined}


@pytest.mark.parametrize("release", [14, 22])
@pytest.mark.parametrize("extra", [(), ("-funique-internal-linkage-names",)])
def test_clang_applies_the_mended_profile(release, extra):
    require_profile_runtime(release)
    main = write("main.cc", MAIN)
    for program, folder in (("old", "ci"), ("new", "my home/checkout")):
        parts = [write(f"{folder}/{name}/part.cc", PART.replace("NAME", name)) for name in ("net", "disk")]
        llvm(release, "clang", "-O1", *extra, "-fprofile-generate", main, *parts, "-o", program)
        train(program)
    report = mend()
    assert (len(report["renamed"]), report["stale_after_renaming_percent"]) == (4, 0)

    def applied(profile, part):
        flags = ("-O1", *extra, f"-fprofile-use={profile}.profdata", "-S", "-emit-llvm")
        return entry_counts(llvm(release, "clang", *flags, part, "-o", "-").stdout)

    for part in parts:
        assert applied("old", part) != applied("new", part) == applied("mended", part)


@pytest.mark.parametrize("mangling", ["legacy", "v0"])
def test_rustc_applies_the_mended_profile(mangling):
    rustc = ROOT / "build-tools/rust/bin/rustc"
    if not rustc.exists():
        missing("Rust (ci/rust-tools installs it)")
    write("m.rs", RUST)

    def compile_with(metadata, *flags):
        options = ("-O", "-Ccodegen-units=1", "-Zunstable-options", f"-Csymbol-mangling-version={mangling}")
        environment = os.environ | {"RUSTC_BOOTSTRAP": "1"}  # naming the legacy scheme is unstable
        return run(rustc, *options, f"-Cmetadata={metadata}", *flags, "m.rs", env=environment).stdout

    def applied(profile):
        return entry_counts(compile_with("new", f"-Cprofile-use={profile}.profdata", "--emit=llvm-ir=-"))

    for program in ("old", "new"):
        compile_with(program, "-Cprofile-generate", "-o", program)
        train(program)
    assert mend()["stale_percent"] > 99
    fresh = applied("new")
    # Legacy symbols do not say which instance of a generic function is which.
    expected = {symbol: count for symbol, count in fresh.items() if mangling == "v0" or "twice" not in symbol}
    assert any("step" in symbol for symbol in expected.keys() - applied("old").keys())
    assert applied("mended") == expected
