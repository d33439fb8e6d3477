"""LLVM reads each version of the MemProf section as profvet writes it."""

from pathlib import Path

import pytest
from support.command import PROFVET, profvet, run, write
from toolchain import llvm

SOURCE = """\
char *keep() { return new char[64]; }
char *churn() { return new char[64]; }
"""
RECORD = """\
  - GUID: {name}
    AllocSites:
      - Callstack:
          - {{ Function: {name}, LineOffset: 0, Column: {column}, IsInlineFrame: false }}
          - {{ Function: main, LineOffset: 1, Column: 3, IsInlineFrame: false }}
        MemInfoBlock: {{ AllocCount: 1, TotalSize: 64, TotalLifetime: {lifetime}, TotalLifetimeAccessDensity: 0,
                        MinSize: 64, MinLifetime: {lifetime} }}
"""
READERS = [(16, 0), (19, 0), (19, 1), (19, 2), (19, 3), (22, 2), (22, 3), (22, 4)]


@pytest.mark.parametrize(("release", "version"), READERS)
def test_clang_finds_the_cold_allocation(release, version):
    write("app.cpp", SOURCE)
    kept = RECORD.format(name="_Z4keepv", column=23, lifetime=900000)
    write("heap.yaml", "---\nHeapProfileRecords:\n" + kept + RECORD.format(name="_Z5churnv", column=24, lifetime=1))
    write("counts.proftext", ":ir\nmain\n1\n1\n1\n")
    profvet("merge", "heap.yaml", "counts.proftext", f"--llvm={release}", f"--memprof-version={version}", "-o", "out")
    profvet("check", f"--llvm={release}", "out")
    option = "-fprofile-use=out" if release == 16 else "-fmemory-profile-use=out"
    ir = llvm(release, "clang++", "-O1", "-g", option, "-S", "-emit-llvm", "app.cpp", "-o", "-").stdout
    assert (ir.count('"memprof"="cold"'), ir.count('"memprof"="notcold"')) == (1, 1)


def test_llvm_lists_generated_sections_as_profvet_does():
    targets = [f"memprof-section-v{version}" for version in (2, 3, 4)]
    run(PROFVET.with_name("profvet-generate"), "--out=made", "--count=10", *targets)
    paths = sorted(Path("made").iterdir())
    assert len(paths) == 30
    for path in paths:
        assert profvet("show", "--memory", path).stdout == llvm(22, "llvm-profdata", "show", "--memory", path).stdout
