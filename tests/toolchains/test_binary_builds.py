"""--binary on real builds."""

import os
import re
from pathlib import Path

import pytest
from support.command import profvet, run, write
from support.reports import check, findings, only, rules
from toolchain import RELEASES, llvm, require_profile_runtime

SOURCE = """
__attribute__((noinline)) static int helper(int n) { return n * 3; }
__attribute__((noinline)) int step(int n) { if (n % 3) return helper(n); /* edit */ return 1; }
int main(int argc, char **argv) { int sum = 0; for (int i = 0; i < 90 * argc; i++) sum += step(i); return !sum; }
"""
EDITED = SOURCE.replace("/* edit */", "while (n > 50) n -= helper(2); if (n & 1) return helper(n);")
COVERAGE = ("-fprofile-instr-generate", "-fcoverage-mapping")


def build(release, name, source, *flags):
    require_profile_runtime(release)
    llvm(release, "clang", "-Wl,--build-id", write("app.c", source), *flags, "-o", name)
    return name


def train(name, profile="run.profraw"):
    run(f"./{name}", env={**os.environ, "LLVM_PROFILE_FILE": profile})
    return profile


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("flags", [COVERAGE, ("-O1", "-fprofile-generate", "-s")], ids=["coverage", "stripped IR"])
def test_an_edit_is_found(release, flags):
    profile = train(build(release, "old", SOURCE, *flags))
    assert rules(profile, "--binary", "old") == []
    *other, mismatch = findings(check(profile, "--binary", build(release, "new", EDITED, *flags), status=1))
    assert mismatch["rule"] == "binary-mismatch"
    assert re.search(r"in 1 of 3 functions\).*: step \([\d.]+%, hash changed from \d+ to \d+\)\.", mismatch["message"])
    has_build_id = release > 13  # release 13's runtime writes none here
    assert [finding["rule"] for finding in other] == ["wrong-binary"] * has_build_id


def test_an_optimised_binary_is_compared_by_name():
    profvet("merge", train(build(22, "instrumented", SOURCE, "-O2", "-fprofile-generate")), "-o", "p")
    assert rules("p", "--binary", build(22, "optimised", SOURCE, "-O2", "-fprofile-use=p")) == []
    llvm(22, "clang", write("other.c", "int main(void) { return 0; }"), "-o", "other")
    assert "but main" in only("wrong-binary", "p", "--binary", "other")

    flags = ("-O2", "-fprofile-use=p", "-fcs-profile-generate")
    profvet("merge", "p", train(build(22, "second", SOURCE, *flags), "cs.profraw"), "-o", "both")
    assert rules("both", "--binary", "second") == rules("both", "--binary", "instrumented") == []


def test_shared_libraries():
    build(22, "libpart.so", "int part(void) { return 0; }", *COVERAGE, "-shared", "-fPIC")
    main = "int part(void); int main(void) { return part(); }"
    train(build(22, "app", main, *COVERAGE, "-L.", "-lpart", f"-Wl,-rpath,{Path.cwd()}"), "runs/%m.profraw")
    assert rules("runs", "--binary", "app", "--binary", "libpart.so") == []
    profvet("merge", "runs", "-o", "all")
    assert "name each with --binary" in only("binary-mismatch", "all", "--binary", "app", status=0)


def test_line_based_samples():
    build(
        22,
        "app",
        SOURCE + "static int inlined(int n) { return n + 1; } int user(int n) { return inlined(n); }",
        "-O2",
        "-g",
        "-gz",
    )
    text = "".join(f"{name}:10:1\n 1: 10\n" for name in ("main", "step", "helper", "inlined"))
    profvet("merge", "--extbinary", "--use-md5", write("p", text), "-o", "md5")
    assert rules("p", "--binary", "app") == rules("md5", "--binary", "app") == []
    assert "removed (20%, gone)" in only(
        "binary-mismatch", write("p", text + "removed:10:1\n 1: 10\n"), "--binary", "app"
    )


@pytest.mark.parametrize("release", [RELEASES[0], RELEASES[-1]])
def test_probe_checksums(release):
    flags = ("-O2", "-fpseudo-probe-for-profiling")
    build(release, "old", SOURCE, *flags)
    module = llvm(release, "clang", *flags, "-S", "-emit-llvm", "app.c", "-o", "-").stdout
    checksum = re.search(r'i64 (\d+), !"step"', module)[1]
    write("p", f"[main:1 @ step]:10:1\n 1: 10\n !CFGChecksum: {checksum}\n")
    assert rules("p", "--binary", "old") == []
    message = only("binary-mismatch", "p", "--binary", build(release, "new", EDITED, *flags))
    assert f"hash changed from {checksum} to " in message
