"""Raw modules of any version and layout, built without profvet's writer, for producers that cannot run here."""

import hashlib
import struct
from dataclasses import dataclass, field

COUNTS = {"next": [16, 5], "half": [11], "main": [1, 16]}
ADDRESS = 0x40000000  # of the records; the counters lie a little before them


def padded(data, multiple):
    return data + bytes(-len(data) % multiple)


@dataclass
class Module:
    version: int = 10  # the runtime's, which gives the header's layout
    compiler: int = 0  # gives the records' layout; by default the runtime's
    pointer: str = "Q"
    order: str = "<"
    ir: bool = False  # then the version word is the compiler's
    sites: int = 0  # indirect calls in each function; no value data is written
    last_kind: int | None = None
    page: int = 0  # of Apple's continuous mode
    gaps: dict[str, int] = field(default_factory=dict)  # before "records", "counters", "bitmaps" and "names"
    records_tail: int = 0

    def pack(self, fields, *values):
        sizes = [struct.calcsize("<" + letter) for letter in fields]
        return struct.pack(self.order + fields, *(value % 256**size for value, size in zip(values, sizes, strict=True)))

    def record(self, version, name, pointer, count):
        name_hash = int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little")
        unused = 2 + (version >= 9) + (version >= 11)
        start = self.pack("QQ" + self.pointer, name_hash, 24, pointer) + self.pack(self.pointer, 0) * unused
        return padded(
            start + self.pack("IHH", count, self.sites, 0) + bytes(4 * (version >= 9) + 4 * (version >= 10)), 8
        )

    def __bytes__(self):
        version, compiler = self.version, self.compiler or self.version
        gap = {name: bytes(self.gaps.get(name, 0)) for name in ("records", "counters", "bitmaps", "names")}
        counters_address = ADDRESS - 4096 + bool(gap["counters"])  # Windows starts the section after a marker
        records, counters = gap["records"], gap["counters"]
        for name, counts in COUNTS.items():
            pointer = counters_address + len(counters) - (ADDRESS + len(records) if compiler >= 8 else 0)
            records += self.record(compiler, name, pointer, len(counts))
            counters += self.pack("Q" * len(counts), *counts)
        record_size = len(self.record(version, "", 0, 0))
        records, counters = padded(records + bytes(self.records_tail), record_size), padded(counters, 8)
        bitmaps = gap["bitmaps"] if version >= 9 else b""
        joined = "\1".join(COUNTS).encode()
        names = gap["names"] + bytes([len(joined), 0]) + joined

        header_size = {4: 64, 5: 80, 6: 88, 7: 88, 8: 88, 9: 112, 10: 128, 11: 152}[version]
        before, after = (-(header_size + len(records)) % self.page, -len(counters) % self.page) if self.page else (0, 0)
        delta = (counters_address - (ADDRESS if version >= 8 else 0)) % 256 ** struct.calcsize("<" + self.pointer)
        words = [0xFF6C70726F667281 if self.pointer == "Q" else 0xFF6C70726F665281]
        words += [compiler | 1 << 56 if self.ir else version, *[0] * (version >= 7), len(records) // record_size]
        words += [before, len(counters) // 8, after] if version >= 5 else [len(counters) // 8]
        words += [len(bitmaps), -len(bitmaps) % 8] * (version >= 9) + [0, 0, 0] * (version >= 11)
        words += [len(names), delta, *[0] * (version >= 9), ADDRESS - 8192, *[0, 0] * (version >= 10)]
        words += [1 + (version >= 10) if self.last_kind is None else self.last_kind, *[0] * (version == 6)]
        header = self.pack("Q" * len(words), *words)
        assert len(header) == header_size
        sections = records + bytes(before) + counters + bytes(after) + padded(bitmaps, 8)
        return header + sections + padded(names, self.page or 8)
