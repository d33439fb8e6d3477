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


@pytest.mark.parametrize(("byte", "cause"), [("\0", "a NUL byte"), ("\r", "a CR that no LF follows")])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_stray_byte_is_found_at_the_end_of_a_large_text(byte, cause, threads):
    source = write("source", sample_text() + f"la{byte}st:1:1\n")
    assert cause in profvet("merge", source, "-j", threads, "-o", "out", status=1).stderr


def test_a_listing_longer_than_the_buffer_keeps_its_order():
    source = write("source", ":ir\n" + "".join(f"f{i}\n{i * 4099}\n2\n{i}\n7\n\n" for i in range(9000)))
    listing = profvet("show", "--all-functions", "--counts", source).stdout
    entries = (
        f"  f{i}:\n    Hash: 0x{i * 4099:016x}\n    Counters: 2\n    Block counts: [{i}, 7]\n" for i in range(9000)
    )
    assert listing.startswith("Counters:\n" + "".join(entries) + "Instrumentation level: IR")
