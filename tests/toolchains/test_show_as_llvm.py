"""profvet show prints what llvm-profdata 22 does, byte for byte."""

import random

import pytest
from support.command import CORPUS, profvet, write
from toolchain import llvm, require_profile_runtime

EVERYTHING = (
    "--all-functions --counts --ic-targets --memop-sizes --show-vtables --detailed-summary --binary-ids "
    "--profile-version --temporal-profile-traces --topn=3 --hot-func-list"
)
INSTR_FILES = [
    *(f"raw/v10-{kind}.profraw" for kind in ("fe", "ir", "big-endian", "byte-coverage", "mcdc", "temporal", "vtables")),
    *(f"indexed/{name}.profdata" for name in ("v7-fe", "v9-ir", "v13-csir", "v13-temporal", "v13-vtables")),
    *(f"instr-text/{kind}.proftext" for kind in ("ir", "temporal", "vtables")),
]
SAMPLE_FILES = [
    *(f"extbinary/{path.name}" for path in sorted((CORPUS / "extbinary").glob("llvm22-*"))),
    *(f"sample-text/{kind}.txt" for kind in ("plain", "contexts", "probes", "vtables")),
    "binary/llvm22-plain.prof",
    "gcov/plain.afdo",
]


def assert_same(*args):
    assert profvet("show", *args).stdout == llvm(22, "llvm-profdata", "show", *args).stdout


@pytest.mark.parametrize("file", INSTR_FILES)
def test_instrumentation_files(file):
    assert_same(CORPUS / file, *EVERYTHING.split())
    assert_same(CORPUS / file, "--all-functions", "--text")


@pytest.mark.parametrize("file", SAMPLE_FILES)
def test_sample_files(file):
    assert_same("--sample", CORPUS / file, "--detailed-summary", "--hot-func-list")
    assert_same("--sample", CORPUS / file, "--show-format=json")
    if file.startswith("extbinary"):
        assert_same("--sample", CORPUS / file, "--show-sec-info-only")


@pytest.mark.parametrize(
    ("file", "option"),
    [
        ("llvm22-plain.prof", "--function=main"),
        ("llvm22-plain.prof", "--function=absent"),
        ("llvm22-md5.prof", "--function=main"),
        ("llvm22-contexts.prof", "--function=main"),
        ("llvm22-plain.prof", "--topn=2"),
        ("llvm22-symbol-list.prof", "--show-prof-sym-list"),
    ],
)
def test_sample_options(file, option):
    assert_same("--sample", CORPUS / "extbinary" / file, option)


def tied_functions(chance):
    """Counts that often tie, with marks, context-sensitive records and a value site."""
    text = ":csir\n"
    for number in range(24):
        counters = [chance.choice([0, 0, 1, 7, 7, 300]) for _ in range(chance.randint(1, 3))]
        counters[0] = chance.choice([counters[0]] * 8 + [2**64 - 1, 2**64 - 2])
        lines = [f"f{number}", chance.choice([5, 5, 2**60]), len(counters), *counters]
        lines += chance.choice([[], [1, 0, 2, 0, 2, "f1:0", "** External Symbol **:4"], [1, 1, 1, 2, "9:1", "3:2"]])
        text += "".join(f"{line}\n" for line in lines) + "\n"
    return text


@pytest.mark.parametrize("seed", range(16))
def test_combinations_of_options(seed):
    chance = random.Random(seed)
    rare = ["--text", "--covered", "--list-below-cutoff"]
    common = [*EVERYTHING.split(), "--showcs", "--function=f1", "--value-cutoff=7"]
    common.append("--detailed-summary-cutoffs=999000,123456,1")
    options = [word for word in common + rare if chance.random() < (0.15 if word in rare else 0.5)]
    assert_same(write("in", tied_functions(chance)), *options)


def tied_body(chance, indent):
    names = ["b", "a", "ab", "B", "10", "9"]
    text = ""
    for place in chance.sample(["1", "1.2", "2", "10", "10.1"], chance.randint(0, 3)):
        if chance.random() < 0.7:
            targets = "".join(f" {name}:{chance.randint(1, 2)}" for name in chance.sample(names, chance.randint(0, 3)))
            text += f"{indent}{place}: {chance.choice([0, 5, 900])}{targets}\n"
        for name in chance.sample(names[:4], chance.randint(0, 2) if len(indent) < 3 else 0):
            text += f"{indent}{place}: {name}:{chance.randint(0, 1)}\n{tied_body(chance, indent + ' ')}"
    return text


@pytest.mark.parametrize("seed", range(3))
def test_ties_among_samples(seed):
    chance = random.Random(seed)
    names = ["[b:2 @ a]", "[b]", "[b:10 @ a]", "[a:1.1 @ b]", "[a:1 @ b:1 @ a]"] if seed % 3 == 0 else "cadb"
    write("tied", "".join(f"{name}:50:{chance.randint(0, 2)}\n{tied_body(chance, ' ')}" for name in names))
    assert_same("--sample", "tied", "--detailed-summary")
    assert_same("--sample", "tied", "--json")
    llvm(22, "llvm-profdata", "merge", "--sample", "--extbinary", "--use-md5", "tied", "-o", "hashed")
    assert_same("--sample", "hashed")
    write("ranked", "".join(f"{name}:{50 + rank}:1\n{tied_body(chance, ' ')}" for rank, name in enumerate(names)))
    assert_same("--sample", "ranked", "--hot-func-list")


def test_debug_info():
    require_profile_runtime(22)
    write("it's/a.c", "static int one(int n) { return n ? 1 : 2; }\nint main(int n, char **v) { return one(n); }\n")
    llvm(22, "clang", "-g", "-fprofile-generate", "-mllvm", "-profile-correlate=debug-info", "it's/a.c", "-o", "a")
    for options in ([], ["--show-format=yaml"], ["--detailed-summary", "--show-prof-sym-list"]):
        assert_same("--debug-info=a", *options)
