"""Merges beside real programs that write one %m file."""

import os
import subprocess
from pathlib import Path

import pytest
from support.command import profvet, run, write


@pytest.mark.parametrize("clang", ["clang-13", "clang-22"])
def test_every_merge_sees_whole_runs(clang):
    functions = "".join(f"int f{n}(void) {{ return 0; }}\n" for n in range(3000))
    run(clang, "-fprofile-instr-generate", write("a.c", functions + "int main(void) { return f0() + f2999(); }"))
    environment = {**os.environ, "LLVM_PROFILE_FILE": "pool/%m.profraw"}
    run("./a.out", env=environment)
    writers = [subprocess.Popen(["sh", "-c", "until [ -e stop ]; do ./a.out; done"], env=environment) for _ in "12"]
    try:
        for _ in range(60):
            lines = profvet("merge", "pool", "--text", "--sparse").stdout.splitlines()
            assert len({lines[n + 1] for n, line in enumerate(lines) if line == "# Counter Values:"}) == 1
    finally:
        Path("stop").touch()
        for writer in writers:
            writer.wait()


@pytest.mark.parametrize("clang", ["clang-14", "clang-22"])
def test_a_program_in_continuous_mode_does_not_keep_the_lock(clang):
    write("a.c", '#include <stdio.h>\nint main(void) { puts("ready"); fflush(stdout); getchar(); return 0; }')
    run(clang, "-fprofile-instr-generate", "-mllvm", "-runtime-counter-relocation", "a.c")
    environment = {**os.environ, "LLVM_PROFILE_FILE": "pool/%c%m.profraw"}
    with subprocess.Popen(["./a.out"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as program:
        program.stdout.readline()
        assert "Maximum function count: 1" in profvet("show", "pool").stdout
