"""Runs the job scripts of docs/ci.md on a small project, as it should be and after a mishap."""

import os
import re
import shutil
import textwrap
from pathlib import Path

import pytest
from support.command import PROFVET, ROOT, profvet, run, write
from support.instr import counters_of
from toolchain import llvm, missing, require_profile_runtime

SOURCE = """
#include <stdlib.h>
__attribute__((noinline)) int step(int n) { if (n % 3) return rand(); /* edit */ return 1; }
int main(int argc, char **argv) {
    int count = atoi(argv[1]);
    for (int i = 0; i < count; i++) step(i);
    /* mishap */
}
"""
PAGE = (ROOT / "docs/ci.md").read_text()
SCRIPTS = [
    textwrap.dedent(match[2]) for match in re.finditer(r"^( +)- (?:run: )?\|\n((?:\1  .*\n)+)", PAGE, re.MULTILINE)
]
JOBS = dict(zip(("github coverage", "github pgo", "gitlab coverage", "gitlab pgo"), SCRIPTS, strict=True))


@pytest.fixture(autouse=True)
def tools(neutral_environment, monkeypatch):
    require_profile_runtime(22)
    os.mkdir("bin")
    os.symlink(PROFVET, "bin/profvet")
    os.symlink(shutil.which("clang-22") or missing("clang"), "bin/clang")
    monkeypatch.setenv("PATH", f"{Path.cwd() / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")


def job(name, source, status=0):
    shutil.rmtree("profiles", ignore_errors=True)
    write("src/app.c", source)
    return run("bash", "-e", "-c", JOBS[name], status=status).stdout


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_coverage(service):
    assert "TOTAL" in job(f"{service} coverage", SOURCE)
    job(f"{service} coverage", SOURCE.replace("/* mishap */", "if (count == 3) _Exit(0);"))
    if service == "github":
        assert "FNDA:4,main\n" in Path("coverage.info").read_text()
    else:
        assert re.search(r'<method name="main".* hits="4"', Path("coverage.xml").read_text())
    assert len(os.listdir("profiles")) == 1
    damage = 'if (count == 4) system("truncate -s 100 profiles/*"), _Exit(0);'
    assert "error[truncated]" in job(f"{service} coverage", SOURCE.replace("/* mishap */", damage), status=1)


def test_no_recipe_needs_llvm():
    assert not re.search(r"install .*\bllvm\b|llvm-(cov|profdata)", PAGE)


def test_merging_in_the_background():
    source = write("app.c", SOURCE.replace("/* mishap */", 'system("sleep 0.4");'))
    llvm(22, "clang", "-fprofile-instr-generate", source, "-o", "app")
    (script,) = re.findall(r"```sh\n(while .*?)```", PAGE, re.DOTALL)
    run("bash", "-e", "-c", script)
    assert (counters_of("app.profdata")["main"][0], os.listdir("profiles")) == (4, [])


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_pgo(service):
    llvm(22, "clang", "-O2", "-fprofile-generate=first", write("src/app.c", SOURCE), "-o", "first-app")
    run("./first-app", 1000)
    os.mkdir("pgo")
    profvet("merge", "first", "-o", "pgo/app.profdata")
    job(f"{service} pgo", SOURCE)

    edited = SOURCE.replace("/* edit */", "if (n > 500) srand(n);")
    log = job(f"{service} pgo", edited, status=1)
    assert re.search(r"error\[stale-profile\]: pgo/app.profdata is stale: .*: step \(.*replace pgo/app.profdata", log)
    assert "step" in Path("summary.md" if service == "github" else "profvet.xml").read_text()
    shutil.copy("fresh.profdata", "pgo/app.profdata")
    job(f"{service} pgo", edited)


def test_overlap_is_llvms_edge_overlap():
    llvm(22, "clang", "-O2", "-fprofile-generate", write("app.c", SOURCE), "-o", "app")
    for count in (4, 1000):
        run("./app", count, env={"LLVM_PROFILE_FILE": f"{count}.profraw"})
    pair = ("4.profraw", "1000.profraw")
    theirs = re.search(r"Edge profile overlap: ([\d.]+)%", llvm(22, "llvm-profdata", "overlap", *pair).stdout)[1]
    ours = re.search(r'"overlap_percent": ([\d.]+)', profvet("diff", "--format", "json", *pair).stdout)[1]
    assert 50 < float(theirs) < 99
    assert float(ours) == pytest.approx(float(theirs), abs=0.001)
