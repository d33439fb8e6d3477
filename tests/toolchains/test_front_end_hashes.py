"""Field case R05b. Clang picks its front-end hash function by the indexed version, so a rewrite must keep the
version that the hashes belong to. The profile is clang 19's, and main's hash uses the bits that v13 clears."""

import re

import pytest
from support.command import FIELD, profvet
from toolchain import compiled_with_profile

ORIGINAL = FIELD / "tally-indexed-v12.profdata"
REWRITES = {
    "merge": [("merge", ORIGINAL, "-o", "out")],
    "merge-for-22": [("merge", "--llvm", 22, ORIGINAL, "-o", "out")],
    "convert": [("convert", ORIGINAL, "--to", "indexed", "-o", "out")],
    "convert-for-22": [("convert", ORIGINAL, "--to", "indexed", "--llvm", 22, "-o", "out")],
    "through-text": [("convert", ORIGINAL, "--to", "text", "-o", "step"), ("merge", "step", "-o", "out")],
    "through-raw": [("convert", ORIGINAL, "--to", "raw", "--llvm", 22, "-o", "step"), ("merge", "step", "-o", "out")],
}


def compiled(profile):
    return compiled_with_profile(22, FIELD / "tally.c", f"-fprofile-instr-use={profile}")


@pytest.mark.parametrize("commands", REWRITES.values(), ids=REWRITES)
def test_clang_22_still_attaches_counts_to_main(commands):
    for command in commands:
        profvet(*command)
    module = compiled("out")
    entry_count = re.search(r"^define .* @main\(.* !prof (!\d+)", module, re.MULTILINE)
    assert entry_count, "main has no count"
    assert f'{entry_count[1]} = !{{!"function_entry_count", i64 1}}' in module
    assert module == compiled(ORIGINAL)
