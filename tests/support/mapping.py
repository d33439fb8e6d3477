"""Writes ELF files with coverage mappings, field by field, and finds those that real compilers wrote."""

import hashlib
import struct
import zlib
from dataclasses import dataclass, field

from support.command import CORPUS

MAPPINGS = CORPUS / "mapping"
RUNS = CORPUS / "runs"
ZERO = 0
SKIPPED = [16]
GAP = 1 << 31


def numbers(*values):
    """As ULEB128. A value may be a list of values."""
    out = bytearray()
    for value in values:
        if isinstance(value, list | tuple):
            out += numbers(*value)
            continue
        rest = value
        while rest >= 0x80:
            out.append(rest & 0x7F | 0x80)
            rest >>= 7
        out.append(rest)
    return bytes(out)


def counter(index):
    return 4 * index + 1


def difference(index):
    return 4 * index + 2


def total(index):
    return 4 * index + 3


def expansion(file_id):
    return 8 * file_id + 4


def branch(true, false):
    return [32, true, false]


def decision(bitmap_index, conditions):
    return [40, bitmap_index, conditions]


def condition(own, if_true, if_false):
    """None ends the decision."""
    return [48, counter(0), counter(1), *(0 if each is None else each + 1 for each in (own, if_true, if_false))]


def region(head, lines_on=1, start=1, spanned=0, end=9):
    return [head, lines_on, start, spanned, end]


def mapping(*files, expressions=(), paths=None):
    """Each file is a list of regions."""
    indexes = [1] * len(files) if paths is None else paths
    return numbers(len(files), indexes, len(expressions), expressions, [[len(regions), regions] for regions in files])


def name_hash(data):
    return int.from_bytes(hashlib.md5(data).digest()[:8], "little")


def file_table(*paths, compressed=False):
    plain = b"".join(numbers(len(path)) + path for path in paths)
    packed = zlib.compress(plain) if compressed else b""
    return numbers(len(paths), len(plain), len(packed)) + (packed or plain)


def padded(data):
    return data + bytes(-len(data) % 8)


def elf(sections):
    """`sections` maps names to contents, which start at byte 64, each padded to a multiple of 8."""
    names = b"\0" + b"".join(name.encode() + b"\0" for name in (*sections, ".shstrtab"))
    body = b""
    headers = bytes(64)
    for name, content in (*sections.items(), (".shstrtab", names)):
        kind = 3 if content is names else 1
        at = names.index(name.encode() + b"\0")
        headers += struct.pack("<IIQQQQIIQQ", at, kind, 0, 0, 64 + len(body), len(content), 0, 0, 8, 0)
        body += padded(content)
    count = len(sections) + 2
    fields = struct.pack("<HHIQQQIHHHHHH", 1, 62, 1, 0, 0, 64 + len(body), 0, 64, 0, 0, 64, count, count - 1)
    return b"\x7fELF\2\1\1" + bytes(9) + fields + body + headers


@dataclass
class Unit:
    """An object file. A function that `hashes` lacks has the hash 1."""

    functions: dict = field(default_factory=lambda: {"f": mapping([region(counter(0))])})
    table: bytes = file_table(b"/project", b"a.c")
    version: int = 7
    hashes: dict = field(default_factory=dict)

    def sections(self):
        names = "\1".join(self.functions).encode()
        records = (
            struct.pack(
                "<QIQQ", name_hash(name.encode()), len(content), self.hashes.get(name, 1), name_hash(self.table)
            )
            + content
            for name, content in self.functions.items()
        )
        return {
            "__llvm_covmap": padded(struct.pack("<4I", 0, len(self.table), 0, self.version - 1) + self.table),
            "__llvm_covfun": b"".join(map(padded, records)),
            "__llvm_prf_names": numbers(len(names), 0) + names,
        }

    def __bytes__(self):
        return elf(self.sections())


def archive(members):
    headers = (f"{name + '/':16}{0:<12}{0:<6}{0:<6}{644:<8}{len(data):<10}`\n" for name, data in members.items())
    entries = (
        head.encode() + data + b"\n" * (len(data) % 2) for head, data in zip(headers, members.values(), strict=True)
    )
    return b"!<arch>\n" + b"".join(entries)


def universal(*units):
    """A universal Mach-O file, with a slice of x86-64 for the first unit and one of arm64 for the second."""
    start = 8 + 20 * len(units)
    entries = slices = b""
    for unit, (cpu, subtype) in zip(units, [(0x1000007, 3), (0x100000C, 0)], strict=False):
        sections = unit.sections()
        command_size = 72 + 80 * len(sections)
        headers = body = b""
        for name, content in sections.items():
            offset = 32 + command_size + len(body)
            headers += struct.pack("<16s16sQQI28x", name.encode(), b"__DATA", 0, len(content), offset)
            body += padded(content)
        whole = struct.pack("<6I8x", 0xFEEDFACF, cpu, subtype, 1, 1, command_size)
        whole += struct.pack("<II56xI4x", 0x19, command_size, len(sections)) + headers + body
        entries += struct.pack(">5I", cpu, subtype, start + len(slices), len(whole), 3)
        slices += whole
    return struct.pack(">II", 0xCAFEBABE, len(units)) + entries + slices
