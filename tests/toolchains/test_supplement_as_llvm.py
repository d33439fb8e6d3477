"""Random pairs of profiles are supplemented as llvm-profdata 22 does it."""

import random

import pytest
from support.command import profvet, write
from toolchain import llvm

SYMBOLS = [f"f{i}" for i in range(12)]


def count(rng):
    return rng.choice([0, 0, 1, 7, 300, 20000, 10**6]) * rng.randint(1, 3)


def instrumented(rng):
    text = ":ir\nbusy\n1\n2\n900000000\n5000\n"
    for symbol in SYMBOLS:
        for prefix in rng.sample(["", "a.c;", "b.cpp;", "c.cxx;"], rng.randint(0, 2)):
            for function_hash in range(rng.choice([1, 1, 1, 2])):
                counts = [rng.choice([0, rng.randint(0, 900)]) for _ in range(rng.randint(9, 11))]
                text += "\n".join(map(str, [prefix + symbol, function_hash, len(counts), *counts, ""]))
    return text


def body(rng, depth):
    indent = " " * depth
    text = "".join(f"{indent}{line}: {count(rng)}\n" for line in sorted(rng.sample(range(5), rng.randint(0, 3))))
    for callee in rng.sample(SYMBOLS, rng.randint(0, 2) if depth < 3 else 0):
        text += f"{indent}{rng.randrange(3)}: {callee}:{count(rng)}\n{body(rng, depth + 1)}"
    return text


@pytest.mark.parametrize("seed", range(25))
def test_the_result_is_that_of_release_22(seed):
    rng = random.Random(seed)
    write("in.proftext", instrumented(rng))
    write("samples.prof", "".join(f"{name}:{count(rng)}:1\n{body(rng, 1)}" for name in rng.sample(SYMBOLS, 5)))
    words = ["merge", "--supplement-instr-with-sample=samples.prof", "in.proftext", "--text", "-o"]
    llvm(22, "llvm-profdata", *words, "theirs")
    profvet(*words, "ours")
    assert profvet("merge", "--text", "ours").stdout == profvet("merge", "--text", "theirs").stdout
