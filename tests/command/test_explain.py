import zlib

import pytest
from support.command import CORPUS, FIELD, profvet, write

FOLDERS = ["raw", "indexed", "binary", "compact", "extbinary", "gcov", "instr-text", "sample-text"]


def rows(listing):
    """(offset, inflated offset or None, size, the rest) for each field."""
    for line in listing.split("\n")[1:-1]:
        if not line.startswith("--"):
            place, size, rest = line.split(maxsplit=2)
            offset, _, inflated = place.partition("+")
            yield int(offset, 16), int(inflated, 16) if inflated else None, int(size), rest


def covered_until(spans):
    end = 0
    for start, size in spans:
        assert start <= end, f"no field has the bytes from {end} to {start}"
        end = max(end, start + size)
    return end


def check_every_byte(path):
    data = path.read_bytes()
    fields = list(rows(profvet("explain", path).stdout))
    assert not [rest for *_, rest in fields if "(not read)" in rest], path
    outer = [(offset, size, rest) for offset, inflated, size, rest in fields if inflated is None]
    assert covered_until((offset, size) for offset, size, _ in outer) == len(data), path
    for offset, size, rest in outer:
        assert rest.startswith(data[offset : offset + min(size, 8)].hex(" ")), path
        if "zlib stream" in rest:
            inner = [(inflated, size) for at, inflated, size, _ in fields if at == offset and inflated is not None]
            assert covered_until(inner) == len(zlib.decompress(data[offset : offset + size])), path
    return outer


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_byte_of_the_corpus_has_a_name(folder):
    paths = sorted((CORPUS / folder).iterdir())
    assert paths
    for path in paths:
        check_every_byte(path)


def test_a_file_larger_than_one_window_is_listed_once_and_in_order():
    record = "f{}" + "x" * 30000 + "\n1\n1\n5\n"
    assert len(check_every_byte(write("large.proftext", "".join(record.format(i) for i in range(150))))) == 600


def test_fields_have_values_meanings_and_functions():
    listing = profvet("explain", FIELD / "tally-v10.profraw").stdout
    assert "NumData = 3; function records" in listing
    assert "-- classify\n0x160 " in listing
    assert 'name = "classify"; name hash 0xa22a240345cc69b5' in listing


@pytest.mark.parametrize(
    ("name", "rule", "last_field"),
    [
        ("cut-in-counters.profraw", "0x188: error[truncated]", 0x180),
        ("mixed-objects.profraw", "0xe0: error[mixed-objects]", 0xE0),
        ("names-overwritten-long.profraw", "0x1a8: error[overrun]", 0x1A8),
    ],
)
def test_the_listing_goes_up_to_the_fault(name, rule, last_field):
    done = profvet("explain", FIELD / name, status=1)
    assert rule in done.stderr
    read = [(offset, size) for offset, _, size, rest in rows(done.stdout) if "(not read)" not in rest]
    assert read[-1][0] == last_field
    assert covered_until(read) > last_field


def test_a_cut_indexed_file_shows_the_functions_before_the_cut():
    done = profvet("explain", "-", stdin=(FIELD / "tally-indexed-v13.profdata").read_bytes()[:700], status=1)
    assert "counter = " in done.stdout
    assert done.stderr.count("error[truncated]") == 1


def test_content_findings_do_not_fail_it_and_names_stay_text():
    done = profvet("explain", write("odd.proftext", "a\x1b[2Jb\n1\n1\n5\n"))
    assert "garbled-name" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    profvet("explain", "missing", status=2)


def test_the_listing_obeys_the_limits():
    write("text", "f\n1\n800000\n" + "0\n" * 800_000)
    for option in ("max-expansion=1", "max-memory=16M", "max-input-size=1M"):
        done = profvet("explain", "text", "--" + option, status=1)
        assert f"(limit {option.partition('=')[0]})" in done.stderr
        assert len(done.stdout) < 1000
