"""overlap and order beside llvm-profdata 22."""

import random

import pytest
from support.command import CORPUS, profvet, write
from support.traces import fault_area, scenario_traces, symbols_in, temporal_text
from toolchain import llvm

NAMES = [f"fn{number}" for number in range(12)]


def both(*args):
    return profvet(*args).stdout, llvm(22, "llvm-profdata", *args).stdout


def rows_sorted(report):
    """llvm-profdata leaves rows of one base weight in the order of a hash table."""
    head, _, table = report.partition("Function name\n")
    rows = table.splitlines()
    return head, [row.split()[6] for row in rows], sorted(rows)


def some_count(chance):
    return chance.choice([0, chance.randrange(10), chance.randrange(10**5)])


def instr_text(chance, sensitive):
    lines = [":csir" if sensitive else ":ir"]
    for name in chance.sample(NAMES, 9):
        for high in [0, 2**60][: 1 + sensitive]:
            counters, sites = (3 + (chance.random() < 0.1) for _ in range(2))
            lines += [name, high + 1 + (chance.random() < 0.1), counters]
            lines += [*(some_count(chance) for _ in range(counters)), 2]
            for kind, targets in enumerate([NAMES[:4], [1, 8, 16, 64]]):
                lines += [kind, sites]
                for _ in range(sites):
                    seen = chance.sample(targets, chance.randrange(4))
                    lines += [len(seen), *(f"{target}:{some_count(chance)}" for target in seen)]
    return "".join(f"{line}\n" for line in lines)


def body_lines(chance, depth, most_depth):
    for place in chance.sample(["1", "2", "2.1", "3", "7"], 4):
        yield f"{' ' * depth}{place}: {some_count(chance)}{chance.choice(['', ' fn1:5'])}"
    for callee in chance.sample(["4: fn1", "4: fn2", "5: fn1"], chance.randrange(3) if depth < most_depth else 0):
        yield f"{' ' * depth}{callee}:9"
        yield from body_lines(chance, depth + 1, most_depth)


def sample_text(chance, contexts):
    names = [f"[main:{at} @ {name}]" for at in (1, 2, 3) for name in NAMES[:4]] if contexts else NAMES
    lines = []
    for name in chance.sample(names, 9):
        lines += [f"{name}:1000:1", *body_lines(chance, 1, 1 if contexts else 3)]
    return "".join(f"{line}\n" for line in lines)


def made_pair(make, seed, *conversion):
    chance = random.Random(seed)
    pair = [write(name, make(chance, seed % 2)) for name in ("base", "test")]
    for path in pair if conversion else []:
        llvm(22, "llvm-profdata", "merge", *conversion, path, "-o", path)
    return pair


@pytest.mark.parametrize("seed", range(6))
def test_instrumentation_overlap(seed):
    pair = made_pair(instr_text, seed, *["--binary"][: seed // 3])
    for options in (["--function=fn1"], ["--value-cutoff=9", *["--cs"][: seed % 2]]):
        ours, theirs = both("overlap", *options, *pair)
        assert ours == theirs


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("conversion", [[], ["--sample", "--extbinary"], ["--sample", "--extbinary", "--use-md5"]])
def test_sample_overlap(seed, conversion):
    pair = made_pair(sample_text, seed, *conversion)
    for options in (["--function=1", "--similarity-cutoff=200000"], ["--value-cutoff=50000"]):
        ours, theirs = both("overlap", "--sample", *options, *pair)
        assert rows_sorted(ours) == rows_sorted(theirs)


@pytest.mark.parametrize(
    ("family", "base", "test"),
    [
        ("--instr", "raw/v10-vtables.profraw", "indexed/v13-vtables.profdata"),
        ("--instr", "indexed/v7-fe.profdata", "raw/v10-fe.profraw"),
        ("--instr", "raw/v10-byte-coverage.profraw", "indexed/v13-byte-coverage.profdata"),
        ("--sample", "extbinary/llvm14-probes.prof", "extbinary/llvm22-probes.prof"),
        ("--sample", "binary/llvm22-plain.prof", "extbinary/llvm22-fs.prof"),
    ],
)
def test_overlap_of_real_profiles(family, base, test):
    ours, theirs = both("overlap", family, "--value-cutoff=0", CORPUS / base, CORPUS / test)
    assert rows_sorted(ours) == rows_sorted(theirs)


@pytest.mark.parametrize("file", ["raw/v10-temporal.profraw", "indexed/v13-temporal.profdata"])
def test_order_has_the_same_lines(file):
    ours, theirs = both("order", CORPUS / file)
    assert ours.splitlines()[:2] == theirs.splitlines()[:2]
    assert sorted(ours.splitlines()) == sorted(theirs.splitlines())


@pytest.mark.parametrize("features", [20, 150])
def test_order_is_as_good(features):
    traces = scenario_traces(1, traces=40, functions=1500, features=features)
    texts = both("order", "--num-test-traces=10", write("in", temporal_text(traces)))
    ours, theirs = (fault_area(symbols_in(text), traces[-10:]) for text in texts)
    assert f"page fault curve: {theirs:e}\n" in texts[1]
    assert ours < 1.05 * theirs
