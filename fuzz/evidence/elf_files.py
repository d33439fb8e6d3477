"""Writes 64-bit ELF programs from their sections, with no code."""

import struct
import zlib
from dataclasses import dataclass

from encoding import u32, u64

SYMBOLS, STRINGS = 2, 3
ADDRESS = 0x1000


@dataclass(frozen=True)
class Section:
    name: bytes
    content: bytes
    kind: int = 1
    flags: int = 0
    link: int = 0


def compressed(name: bytes, plain: bytes) -> Section:
    return Section(name, u32(1, 0) + u64(len(plain), 1) + zlib.compress(plain), flags=0x800)


def aligned(data: bytes) -> bytes:
    return data + bytes(-len(data) % 8)


def elf(*sections: Section) -> bytes:
    """The first section has the number 1."""
    titles = b"\0" + b"".join(section.name + b"\0" for section in sections) + b".shstrtab\0"
    contents, table = bytearray(), bytes(64)
    for section in (*sections, Section(b".shstrtab", titles, STRINGS)):
        table += u32(titles.index(b"\0%s\0" % section.name) + 1, section.kind)
        table += u64(section.flags, ADDRESS, 64 + len(contents), len(section.content), section.link, 1, 0)
        contents += aligned(section.content)
    identity = b"\x7fELF\2\1\1".ljust(16, b"\0") + b"\2\0\x3e\0" + u32(1)
    sizes = struct.pack("<I6H", 0, 64, 0, 0, 64, len(sections) + 2, len(sections) + 1)
    return identity + u64(0, 0, 64 + len(contents)) + sizes + contents + table
