"""Large outputs are formatted in slices on several threads, and must come out as they do on one."""

import pytest
from support.command import profvet, write


def sample_text():
    """Small functions, among them some too large for a thread's buffer and some with too many items for its stack."""
    lines = []
    for i in range(3000):
        lines += [f"f{i}:{i * 7919 % 3001}:{i}", f" 1: {i} g{i % 5}:{i} h:3"]
        if i % 2:
            lines += [" 2: z:1", "  1: 1", " 2: a:2", "  1.1: 2"]
        if i % 1000 == 1:
            lines += [" 3: 9 " + " ".join(f"target{k}:{k % 7 + 1}" for k in range(1500))]
        if i % 1000 == 2:
            lines += [f" {k}: {k**4}" for k in range(3, 20000)]
    return "\n".join(lines) + "\n"


def instr_text():
    """Names with up to three records, among them some too large for a thread's buffer."""
    records = []
    for i in range(3000):
        counters = 20000 if i % 1000 == 2 else 1 + i % 4
        records += [f"f{i}\n{9 - k}\n{counters}\n" + f"{i * 100003}\n" * counters for k in range(1 + i % 3)]
    return "\n".join(records)


def on_any_threads(*words):
    (result,) = {profvet(*words, "-j", threads, binary=True).stdout for threads in (1, 2, 5)}
    return result


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (sample_text, "--text"),
        (sample_text, "--binary"),
        (sample_text, "--extbinary"),
        (sample_text, "--extbinary --split-layout"),
        (instr_text, "--text"),
        (instr_text, "--binary"),
    ],
)
def test_the_output_is_the_same_and_reads_back(text, options):
    source = write("source", text())
    written = write("written", on_any_threads("merge", *options.split(), source, "-o", "-"))
    expected = profvet("merge", "--text", source, "-j", 1).stdout
    assert profvet("merge", "--text", written, "-j", 1).stdout == expected
    assert "f2999" in expected


@pytest.mark.parametrize("place", [0, 999])
@pytest.mark.parametrize(
    ("rare", "target"),
    [
        (" 2: vtables v:1\n", "--extbinary"),
        (" 2: vtables v:1\n", "--binary"),
        (" 2.70000: 1\n", "--gcc"),
        (" 2: 9\n", "--gcc"),
        (" !Attributes: 2\n", "--extbinary"),
        (" !Attributes: 2\n", "--binary"),
        (" 2: g:0\n  1: 0\n  !Attributes: 1\n", "--extbinary --llvm=13"),
    ],
)
def test_what_only_one_function_has_is_written_or_reported(rare, target, place):
    functions = (f"f{i:03}:1:0\n 1: 1\n" + rare * (i == place) for i in range(1000))
    words = ["merge", "--sample", "--allow-loss", *target.split(), write("source", "".join(functions)), "-o", "-"]
    one, several = (profvet(*words, "-j", threads, binary=True) for threads in (1, 5))
    assert (one.stdout, one.stderr) == (several.stdout, several.stderr)


@pytest.mark.parametrize(("byte", "cause"), [("\0", "a NUL byte"), ("\r", "a CR that no LF follows")])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_stray_byte_is_found_at_the_end_of_a_large_text(byte, cause, threads):
    source = write("source", sample_text() + f"la{byte}st:1:1\n")
    assert cause in profvet("merge", source, "-j", threads, "-o", "out", status=1).stderr


def counts_of(i):
    """Among them lists around the size that is spelled at once, and some longer than a thread's buffer."""
    return [(i + k) * 7**19 % 10 ** (k % 16 + 1) for k in range(40000 if i % 4000 == 1500 else 1 + i % 67)]


def listed_hash(i):
    return i * 0x9E3779B97F4A7C15 % 2**64 & ~(1 << 60)


def listed_text(count):
    records = ([f"f{i}", listed_hash(i), len(counts_of(i)), *counts_of(i), ""] for i in range(count))
    return ":ir\n" + "".join(f"{line}\n" for record in records for line in record)


def listed(numbers):
    return "Counters:\n" + "".join(
        f"  f{i}:\n    Hash: 0x{listed_hash(i):016x}\n"
        f"    Counters: {len(counts_of(i))}\n    Block counts: {counts_of(i)}\n"
        for i in numbers
    )


@pytest.mark.parametrize(("choice", "part"), [("--all-functions", "f"), ("--function=999", "999")])
def test_a_listing_keeps_its_order_and_has_one_title(choice, part):
    listing = on_any_threads("show", choice, "--counts", write("source", listed_text(6000))).decode()
    chosen = [i for i in range(6000) if part in f"f{i}"]
    assert listing.startswith(listed(chosen) + "Instrumentation level: IR")
    assert f"Functions shown: {len(chosen)}\n" in listing


def test_the_figures_below_a_listing_cover_every_slice():
    sizes = "".join(f"f{i}\n1\n1\n{i}\n1\n1\n1\n{i % 2 + 1}\n" + "8:1\n9:1\n"[: 4 + i % 2 * 4] for i in range(3000))
    options = ["--all-functions", "--memop-sizes", "--topn=2", "--value-cutoff=1000"]
    listing = on_any_threads("show", *options, write("source", ":ir\n" + "f\n1\n1\n2000\n" + sizes)).decode()
    assert "Functions shown: 2001\n" in listing
    assert "maximum count (< 1000): 1000\n" in listing
    assert "  f2999, max count = 2999\n  f2998, max count = 2998\n" in listing
    assert listing.endswith("\t1, 1000\n\t2, 1000\n")


def test_a_listing_stops_at_its_limit_in_the_same_place():
    target = "t" * 30000
    calls = "".join(f"f{i}\n1\n1\n1\n1\n0\n1\n1\n{target}:1\n" for i in range(2000))
    profvet("merge", write("source", f":ir\n{target}\n1\n1\n1\n{calls}"), "-o", "indexed")
    words = ["show", "--all-functions", "--ic-targets", "--max-expansion=1", "indexed"]
    one, several = (profvet(*words, "-j", threads, status=1, binary=True) for threads in (1, 5))
    assert "limit max-expansion" in several.stderr
    assert 2**25 - len(target) < len(one.stdout) < 2**25 + 2**20
    assert one.stdout == several.stdout
