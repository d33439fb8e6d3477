"""Made-up ELF files whose strings have no end, whose sections inflate too far, or that name such files."""

import os
import struct
import zlib
from pathlib import Path

import pytest
from support.command import CORPUS, profvet, write

PROGBITS, SYMTAB, STRTAB, COMPRESSED = 1, 2, 3, 0x800
COUNTERS_ADDRESS = 0x1000
STRING, STRP, UDATA, STRX1 = 0x08, 0x0E, 0x0F, 0x25


def section(name, content, kind=PROGBITS, flags=0, link=0):
    return name, content, kind, flags, link


def elf(sections, repeats=1):
    """A 64-bit program with one counter. The last section is listed `repeats` times."""
    sections = [section("__llvm_prf_cnts", bytes(8)), *sections]
    names = b"\0.shstrtab\0" + b"".join(name.encode() + b"\0" for name, *_ in sections)
    body, headers = b"", [bytes(64)]
    for name, content, kind, flags, link in [section(".shstrtab", names, STRTAB), *sections]:
        body += bytes(-len(body) % 8)
        name_at = names.index(b"\0" + name.encode() + b"\0") + 1
        fields = (name_at, kind, flags, COUNTERS_ADDRESS, 64 + len(body), len(content), link, 0, 1, 0)
        headers.append(struct.pack("<IIQQQQIIQQ", *fields))
        body += content
    body += bytes(-len(body) % 8)
    headers += headers[-1:] * (repeats - 1)
    fields = (2, 62, 1, 0, 0, 64 + len(body), 0, 64, 0, 0, 64, len(headers), 1)
    return b"\x7fELF\2\1\1".ljust(16, b"\0") + struct.pack("<HHIQQQIHHHHHH", *fields) + body + b"".join(headers)


def compressed(name, content, claimed=None):
    size = claimed or len(content)
    if name.startswith(".z"):
        return section(name, b"ZLIB" + struct.pack(">Q", size) + zlib.compress(content))
    return section(name, struct.pack("<IIQQ", 1, 0, size, 1) + zlib.compress(content), flags=COMPRESSED)


def unit(entries, abbreviations, unit_type=1, suffix=""):
    """One unit of DWARF 5. The types after the first have an ID."""
    content = struct.pack("<HBBI", 5, unit_type, 8, 0) + (b"" if unit_type == 1 else b"unit ID!") + entries
    return [
        section(".debug_abbrev" + suffix, abbreviations + b"\0"),
        section(".debug_info" + suffix, struct.pack("<I", len(content)) + content),
    ]


def counters(name=bytes(4), form=STRP, times=1, ending=b"\0", **options):
    """A unit that describes the counter. Its function's name is last, and by default the first of .debug_str."""
    annotation = b"\x80\xc0\x01\0\x03\x08\x1c"
    abbreviations = b"\1\x11\1\0\0" + b"\2\x34\1\x03\x08\x02\x18\0\0"
    abbreviations += b"\3" + annotation + bytes([UDATA, 0, 0]) + b"\4" + annotation + bytes([form, 0, 0])
    variable = b"\2__profc_f\0\x09\x03" + struct.pack("<Q", COUNTERS_ADDRESS)
    variable += b"\3CFG Hash\0\7" + b"\3Num Counters\0\1" + b"\4Function Name\0" + name + ending
    return unit(b"\1" + variable * times + ending, abbreviations, **options)


def split(*dwo_sections):
    write("part.dwo", elf([*counters(unit_type=5, suffix=".dwo"), *dwo_sections]))
    return unit(b"\1part.dwo\0", b"\1\x4a\0\x76\x08\0\0", unit_type=4)


def show(sections, *options, status=1, repeats=1):
    write("program", elf(sections, repeats))
    done = profvet("show", "--debug-info=program", "--show-format=yaml", *options, status=status, timeout=30)
    return done.stderr if status else done.stdout


STRINGS = {
    "plain": lambda text: [*counters(), section(".debug_str", text)],
    "compressed": lambda text: [*counters(), compressed(".debug_str", text)],
    "zdebug": lambda text: [*counters(), compressed(".zdebug_str", text)],
    "split": lambda text: split(section(".debug_str.dwo", text)),
    "split and compressed": lambda text: split(compressed(".debug_str.dwo", text)),
    "inline": lambda text: counters(text, STRING, ending=b"\0" if text.endswith(b"\0") else b""),
}


@pytest.mark.parametrize("place", STRINGS)
def test_a_string_must_end_in_its_section(place):
    assert "Function Name:   tally\n" in show(STRINGS[place](b"tally\0"), status=0)
    complaint = show(STRINGS[place](b"tally"))
    assert "has no end" in complaint or "runs past the end" in complaint


def test_an_indexed_string_must_start_in_its_section():
    def indexed(offset):
        offsets = section(".debug_str_offsets", struct.pack("<IHHI", 8, 5, 0, offset))
        return [*counters(b"\0", STRX1), offsets, section(".debug_str", b"tally\0")]

    assert "Function Name:   tally\n" in show(indexed(0), status=0)
    assert "runs past the end" in show(indexed(6))


@pytest.mark.parametrize("place", ["compressed", "zdebug", "split and compressed"])
def test_inflating_obeys_the_limits(place):
    sections = STRINGS[place](b"tally".ljust(8 << 20, b"\0"))
    assert "tally" in show(sections, status=0)
    assert "limit max-inflated-size" in show(sections, "--max-inflated-size=1M")
    assert "limit max-inflate-ratio" in show(sections, "--max-inflate-ratio=2")


@pytest.mark.parametrize("name", [".debug_str", ".debug_ranges", ".zdebug_line"])
def test_a_claimed_size_is_refused_before_anything_is_inflated(name):
    assert "limit max-inflate-ratio" in show([*counters(), compressed(name, b"f\0", claimed=1 << 30)])


def test_a_fifo_in_place_of_a_split_unit_is_not_opened():
    sections = split()
    os.unlink("part.dwo")
    os.mkfifo("part.dwo")
    assert "no regular file" in show(sections)


def test_one_long_string_cannot_name_everything():
    long = b"x" * 100_000 + b"\0"
    assert "limit max-expansion" in show([*counters(times=4000), section(".debug_str", long)])
    symbols = struct.pack("<IBBHQQ", 0, 2, 0, 1, 0, 0) * 4000
    write("program", elf([section(".strtab", long, STRTAB), section(".symtab", symbols, SYMTAB, link=3)]))
    done = profvet("check", CORPUS / "raw/v10-ir.profraw", "--binary", "program", status=2)
    assert "limit max-expansion" in done.stderr


@pytest.mark.parametrize(("depth", "count"), [(0, 3_000_000), (1000, 10_000)])
def test_entries_are_charged_by_their_depth(depth, count):
    entries = b"\1" * (1 + depth) + b"\2" * count + bytes(1 + depth)
    abbreviations, (name, content, *_) = unit(entries, b"\1\x11\1\0\0" + b"\2\x34\0\0\0")
    assert "entries of debug info take more" in show([abbreviations, compressed(name, content)], "--max-expansion=9")


def test_sections_cannot_share_their_bytes():
    assert "sections overlap" in show([*counters(), section(".debug_str", bytes(10_000))], repeats=100)


def test_a_binary_that_was_found_by_its_build_id_is_not_replaced():
    data = Path(__file__).parents[1] / "data" / "correlate"
    build_id = (data / "binary.profraw").read_bytes()[136:156].hex()
    content = (data / "binary.elf").read_bytes()
    path = write(f".build-id/{build_id[:2]}/{build_id[2:]}.debug", content)
    done = profvet(
        "merge", "--correlate=binary", "--debug-file-directory=.", data / "binary.profraw", "-o", path, status=1
    )
    assert "is an input" in done.stderr
    assert path.read_bytes() == content
