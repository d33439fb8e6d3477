"""Sample profiles are transformed as llvm-profdata 22 does it, and named from what clang builds."""

import random
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, profvet, write
from toolchain import llvm

NAMES = ["main", "a", "b", "c", "_Z1dv"]
PLACES = ["1", "2", "2.1", "7"]
NEST, FLAT = "--convert-sample-profile-layout=nest", "--convert-sample-profile-layout=flat"
MERGE, TRIM = "--sample-merge-cold-context", "--sample-trim-cold-context"


def count(rng):
    return rng.choice([0, 1, 7, 300, 20000, 10**7]) * rng.randint(1, 3)


def lines(rng, indent):
    text = ""
    for place in rng.sample(PLACES, rng.randint(0, 3)):
        calls = count(rng)
        targets = "".join(f" {name}:{rng.choice([calls, count(rng)])}" for name in rng.sample(NAMES, rng.randint(0, 3)))
        text += f"{indent}{place}: {calls}{targets}\n"
    return text


def body(rng, depth):
    text = lines(rng, " " * depth)
    for callee in rng.sample(NAMES, rng.randint(0, 3) if depth < 4 else 0):
        text += f"{' ' * depth}{rng.choice(PLACES)}: {callee}:{count(rng)}\n{body(rng, depth + 1)}"
    return text


def nested(rng):
    return "".join(f"{name}:{count(rng)}:{count(rng)}\n{body(rng, 1)}" for name in rng.sample(NAMES, 3))


def contexts(rng, probes):
    found = rng.sample(NAMES, 2)
    for _ in range(40):
        found.append(f"{rng.choice(found)}:{rng.choice(PLACES)} @ {rng.choice(NAMES)}")
    text = ""
    for context in sorted(set(rng.sample(found, 30))):
        text += f"[{context}]:{count(rng)}:{count(rng)}\n{lines(rng, ' ')}"
        if probes:
            text += f" !CFGChecksum: {1 + NAMES.index(context.split()[-1])}\n !Attributes: {rng.randrange(4)}\n"
    return text


def compare(*words):
    llvm(22, "llvm-profdata", "merge", "--text", *words, "-o", "theirs")
    assert profvet("merge", "--text", *words).stdout == profvet("merge", "--text", "theirs").stdout


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "options",
    [
        [NEST],
        [NEST, "--generate-merged-base-profiles"],
        [FLAT],
        [MERGE],
        [TRIM, "--profile-summary-cutoff-cold=999001"],
        [MERGE, "--profile-summary-cold-count=0"],
        [MERGE, TRIM, "--sample-frame-depth-for-cold-context=2", "--profile-summary-cold-count=40000", NEST],
        [MERGE, TRIM, FLAT, "--no-function=^a"],
        ["--function=b:2 @", "--no-function=main$"],
    ],
    ids=" ".join,
)
def test_contexts(options, seed):
    rng = random.Random(seed)
    first, second = (write(name, contexts(rng, probes=seed % 2)) for name in ("first", "second"))
    compare("--sample", first, f"--weighted-input=3,{second}", *options)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [[FLAT], ["-r", "map"], ["-r", "map", FLAT, "--no-function=^b"]], ids=" ".join)
def test_inlined_callees(options, seed):
    rng = random.Random(seed)
    write("map", "".join(f"{name} {rng.choice([*NAMES, 'new'])}\n" for name in rng.sample(NAMES, 3)))
    compare("--sample", write("first", nested(rng)), write("second", nested(rng)), *options)


def test_an_msvc_name_is_no_expression():
    compare("--sample", write("in", "?f@@YAXXZ:5:1\n 1: 5\nf@@YAXXZ:4:1\n 1: 4\n"), "--function=?f@@YAXXZ")


def test_llvm_reads_an_output_that_was_cut_to_size():
    source = CORPUS / "extbinary" / "llvm22-context-probes.prof"
    whole = len(profvet("merge", source, "-o", "-", binary=True).stdout)
    profvet("merge", source, f"--output-size-limit={whole - 1}", "-o", "out")
    read = llvm(22, "llvm-profdata", "merge", "--sample", "--text", "out").stdout
    assert read == profvet("merge", "--text", "out").stdout
    assert read.count("!CFGChecksum") == 2


def test_each_option_of_llvm_is_known_by_name():
    listed = llvm(22, "llvm-profdata", "merge", "--help-hidden").stdout.split("Generic Options")[0]
    names = [line.split()[0].split("=")[0] for line in listed.splitlines() if line.lstrip().startswith("-")]
    assert len(names) > 40
    assert [name for name in names if "has no option" in profvet("merge", name, status=1).stderr] == []


PROGRAM = """
static int leaf(int x) { return x * x; }
int work(int x) { return leaf(x) + 1; }
"""


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["-c", "-g"], {"work", "leaf"}),
        (["-c", "-fpseudo-probe-for-profiling", "-fno-unique-internal-linkage-names"], {"work", "leaf"}),
        (["-shared", "-s", "-nostdlib"], {"work"}),
    ],
)
def test_an_elf_file_names_guids(flags, named):
    llvm(22, "clang", "-O2", *flags, write("program.c", PROGRAM), "-o", "program")
    text = profvet("convert", FIELD / "sample-md5.extbin", "--symbols", "program", "--to", "text").stdout
    assert {name for name in ("work", "leaf") if f"{name}:" in text} == named
    write("cut", Path("program").read_bytes()[:100])
    assert "cut: " in profvet("merge", FIELD / "sample-md5.extbin", "--symbols", "cut", "--text", status=1).stderr
