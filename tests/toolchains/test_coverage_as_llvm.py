"""export and report, straight from raw files, give what llvm-profdata and llvm-cov 22 do together."""

import re
from pathlib import Path

import pytest
from coverage_oracle import JSON, LCOV, TABLE, assert_same_report, assert_same_reports
from covered_builds import SEEDS, build_and_run
from random_programs import c_program, cxx_program
from support.command import profvet, write
from support.mapping import MAPPINGS, RUNS
from toolchain import RELEASES, llvm


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("program", [c_program, cxx_program])
@pytest.mark.parametrize("release", RELEASES)
def test_generated_programs(release, program, seed):
    build_and_run(release, program(100 * seed + release))
    assert re.fullmatch(r"app: ok: mapping v\d, coverage, \d+ functions\n", profvet("check", "app").stdout)
    assert assert_same_reports("theirs.profdata", "raw", "app") == ""


FOLD = """template <int... N> int above(int x, int y) { return ((x > N && y > N ? 1 : 0) + ...); }
int main(int argc, char **) { return above<0, 1, 7>(argc, 1) + above<0, 1, 7>(2, 2) < 0; }
"""


def test_a_fold_expression_repeats_a_decision_at_one_place():
    build_and_run(22, {"fold.cpp": FOLD})
    assert assert_same_reports("theirs.profdata", "raw", "app") == ""


def test_options():
    build_and_run(22, cxx_program(1), "-Wl,--build-id")
    build_id = re.search(r"Build ID: (..)(\w+)", llvm(22, "llvm-readelf", "-n", "app").stdout)
    write(f"debug/.build-id/{build_id[1]}/{build_id[2]}.debug", Path("app").read_bytes())
    here = Path.cwd()
    for command, *args in [
        ((*LCOV, "-unify-instantiations=false"), "app"),
        ((*LCOV, "-skip-functions", "-skip-branches"), "-object", "app"),
        ((*LCOV, "-summary-only"), "app", "src/second.cpp", "./src/../src/common.h"),
        (LCOV, "-object=app", "-sources", "src/main.cpp", "absent.c", "src/first.cpp"),
        (LCOV, "app", f"-path-equivalence={here}/src,/elsewhere/", "/elsewhere/first.cpp"),
        (LCOV, "-debug-file-directory=debug", "-check-binary-ids", "-object", "app"),
        ((*JSON, "-skip-expansions"), "app", "src", "-ignore-filename-regex=first|main"),
        ((*JSON, "-summary-only"), "app", "-ignore-filename-regex=."),
        ((*TABLE, "-show-region-summary=false", "-show-branch-summary=0"), "app"),
        (("report", "-use-color"), "app"),
        (("report",), "app", "src/first.cpp"),
        ((*TABLE, "-show-functions"), "app", "src/common.h", "src/second.cpp"),
    ]:
        assert_same_report(command, "theirs.profdata", "raw", *args)


@pytest.mark.parametrize("name", ["llvm9.o", "llvm11.o", "llvm12.o", "llvm13.elf", "llvm18.elf", "rust.elf"])
def test_releases_that_are_not_installed(name):
    raw = RUNS / ("llvm13.profraw" if name.endswith(".o") else name.replace(".elf", ".profraw"))
    profvet("merge", raw, "-o", "sum.profdata")
    assert_same_reports("sum.profdata", raw, MAPPINGS / name)
