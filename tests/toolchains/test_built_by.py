"""merge --built-by with real builds, and --consume beside a real program."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support.command import profvet, run, write
from support.consuming import files_below
from support.instr import counters_of, merged
from toolchain import llvm, require_profile_runtime


def build(path, function, *flags, body=""):
    source = write(
        "app.c", f"#include <stdio.h>\nvoid {function}(void) {{}}\nint main(void) {{ {function}(); {body} }}"
    )
    llvm(22, "clang", "-fprofile-instr-generate", "-Wl,--build-id", *flags, source, "-o", path)


def train(program, profile):
    run(f"./{program}", env={"LLVM_PROFILE_FILE": profile})
    return Path(profile).read_bytes()


@pytest.fixture(autouse=True)
def builds(neutral_environment):
    require_profile_runtime(22)
    os.mkdir("bin")
    build("old", "before")
    build("bin/new", "after")
    train("old", "runs/old")
    train("bin/new", "runs/new")


NEW = {"after": [1], "main": [1]}


@pytest.mark.parametrize("binaries", ["bin", "bin/new"])
def test_another_build_is_left_out_and_named(binaries):
    said = profvet("merge", "runs", "--built-by", binaries, "-o", "sum", "--report", "report").stderr
    assert "runs/old: warning[other-build]" in said
    assert "1 of 2" in said
    assert counters_of("sum") == NEW
    used = {file["path"]: file["used"] for file in json.loads(Path("report").read_text())["files"]}
    assert used == {"runs/new": "whole", "runs/old": "none"}


def test_nothing_is_said_if_all_match():
    assert profvet("merge", "runs", "--built-by=bin", "--built-by=old", "-o", "sum").stderr == ""
    assert counters_of("sum")["main"] == [2]


def test_modules_of_one_file_are_told_apart():
    both = train("old", "a") + train("bin/new", "b")
    for number in range(5):
        write(f"mixed/{number}", both)
    assert "a part of 5" in profvet("merge", "mixed", "--built-by=bin", "-o", "sum").stderr
    assert counters_of("sum") == {"after": [5], "main": [5]}


def test_other_formats_are_used_only_if_every_id_matches():
    build("plain", "plain", "-Wl,--build-id=none")
    train("plain", "inputs/no-id")
    profvet("merge", "runs/new", "-o", "inputs/matching")
    profvet("merge", "runs", "-o", "inputs/mixed")
    profvet("merge", "runs/new", "--text", "-o", "inputs/text")
    write("inputs/sample", "f:1:1\n 1: 1\n")
    assert merged("inputs", "--built-by=bin") == NEW
    said = profvet("merge", "inputs", "--built-by=bin", "-o", "sum").stderr
    assert all(f"inputs/{name}: warning[other-build]" in said for name in ("no-id", "mixed", "text", "sample"))
    assert "no binary with a build ID" in profvet("merge", "inputs", "--built-by=plain", "-o", "sum", status=1).stderr


def test_no_match_writes_nothing():
    assert "nothing was written" in profvet("merge", "runs/old", "--built-by=bin", "-o", "sum", status=1).stderr
    assert not Path("sum").exists()


def test_the_output_does_not_replace_a_binary():
    for binaries in ("bin", "bin/new"):
        profvet("merge", "runs", "--built-by", binaries, "-o", "bin/new", status=1)
    run("bin/new")


def test_consuming_leaves_other_builds_and_mixed_files_whole():
    write("runs/mixed", train("old", "a") + train("bin/new", "b"))
    for runs in (1, 2):
        train("bin/new", "runs/new")
        profvet("merge", "--consume", "runs", "--built-by=bin", "--text", "-o", "sum")
        assert counters_of("sum") == {"after": [runs], "main": [runs]}
        assert files_below("runs") == ["mixed", "old"]


@pytest.mark.parametrize("pattern", ["%p", "%m", "%p%c", "%m%c"])
def test_consuming_waits_for_a_running_program(pattern):
    flags = ["-fprofile-continuous"] if "%c" in pattern else []
    build("waits", "step", *flags, body='puts(""); fflush(stdout); getchar(); step();')
    env = {"LLVM_PROFILE_FILE": f"live/{pattern}.profraw"}
    run("./waits", env=env)
    with subprocess.Popen("./waits", env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        program.stdout.readline()
        profvet("merge", "--consume", "live", "-o", "sum")
    profvet("merge", "--consume", "live", "-o", "sum")
    assert (counters_of("sum"), files_below("live")) == ({"step": [4], "main": [2]}, [])
