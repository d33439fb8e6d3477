"""Compilers attach the counts of the sample profiles that profvet writes."""

import re
import shutil
from pathlib import Path

import pytest
from support.command import profvet, run, write
from toolchain import llvm, missing

SOURCE = Path(__file__).parent / "data" / "sampled.c"
PLAIN = "route:2000:1000\n 1: 1000\n 2: 900 fast:900\n 3: 100 slow:100\n"
CONTEXTS = (
    "[serve]:1000:500\n 1: 500\n 2: 500\n"
    "[serve:1 @ route]:1000:500\n 1: 500\n 2: 20 fast:20\n 3: 480 slow:480\n"
    "[route]:2000:1000\n 1: 1000\n 2: 900 fast:900\n 3: 100 slow:100\n"
)
MD5 = ("--use-md5", "--compress-all-sections")


def compiled(release, profile):
    flags = ("-O1", "-gline-tables-only", f"-fprofile-sample-use={profile}")
    done = llvm(release, "clang", *flags, "-S", "-emit-llvm", SOURCE, "-o", "-")
    assert done.stderr == ""
    return done.stdout


@pytest.mark.parametrize(
    ("text", "branch"),
    # Nothing is inlined when the profile is loaded, so the two contexts of route add up.
    [(PLAIN, (900, 100)), (CONTEXTS, (920, 580))],
    ids=["plain", "contexts"],
)
@pytest.mark.parametrize(("release", "options"), [(13, ()), (14, ()), (14, MD5), (22, ()), (22, MD5)])
def test_clang_attaches_the_counts(release, options, text, branch):
    profvet("convert", write("text", text), "--to", "extbinary", "--llvm", release, *options, "-o", "out")
    module = compiled(release, "out")
    assert module == compiled(release, "text")
    # Releases that do not infer a consistent flow add 1 to each weight.
    weights = re.search(r'"branch_weights", i32 (\d+), i32 (\d+)', module).groups()
    assert [int(weight) - count for weight, count in zip(weights, branch, strict=True)] in ([0, 0], [1, 1])
    assert re.search(r'"function_entry_count", i64 100[01]\}', module)


def test_gcc_attaches_the_counts():
    if not shutil.which("gcc-12"):
        missing("gcc-12")
    profvet("convert", write("text", PLAIN), "--to", "gcov", "--format-version", 2, "-o", "out.afdo")
    done = run("gcc-12", "-O2", "-g", "-fauto-profile=out.afdo", "-fdump-tree-optimized=dump", "-c", SOURCE)
    assert done.stderr == ""
    assert re.findall(r"\[count: (\d+)\]", Path("dump").read_text())[:3] == ["1000", "900", "100"]
