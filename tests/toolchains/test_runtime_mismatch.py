"""Objects of one clang, linked with the profile runtime of another."""

import itertools
import os

import pytest
from support.command import profvet, run, write
from toolchain import llvm, require_profile_runtime

# The runtime refuses to write a file for another release's IR instrumentation, but not to fill a buffer.
PROGRAM = r"""
#include <stdio.h>
#include <unistd.h>
unsigned long __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *);
static char buffer[4096];
int next(int x) { return x % 2 ? 3 * x + 1 : x / 2; }
int main(void) {
    for (int x = 7; x != 1;) x = next(x);
    __llvm_profile_write_buffer(buffer);
    fwrite(buffer, 1, __llvm_profile_get_size_for_buffer(), stdout);
    fflush(stdout);
    _exit(0);
}
"""


def profile_of(compiler, runtime, mode):
    require_profile_runtime(runtime)
    llvm(compiler, "clang", mode, "-fPIC", "-c", write("steps.c", PROGRAM), "-o", "steps.o")
    llvm(runtime, "clang", mode, "steps.o", "-o", "steps")
    done = run("./steps", binary=True, env={**os.environ, "LLVM_PROFILE_FILE": "unused.profraw"})
    return write(f"{compiler}-{runtime}.profraw", done.stdout)


@pytest.mark.parametrize("mode", ["-fprofile-instr-generate", "-fprofile-generate"])
@pytest.mark.parametrize(("compiler", "runtime"), list(itertools.permutations((13, 16, 22), 2)))
def test_the_pair_is_named_and_its_counts_are_kept(compiler, runtime, mode):
    mixed = profile_of(compiler, runtime, mode)
    checked = profvet("check", mixed, status=1)
    assert "error[runtime-mismatch]" in checked.stdout + checked.stderr
    profvet("repair", mixed, "-o", "repaired.profraw")
    matched = profile_of(compiler, compiler, mode)
    texts = [llvm(compiler, "llvm-profdata", "merge", "--text", path).stdout for path in ("repaired.profraw", matched)]
    assert "next" in texts[0]
    assert texts[0] == texts[1]
