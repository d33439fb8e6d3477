"""What the builders of worst inputs share."""

import hashlib
import itertools
import random
import struct
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

MIB = 1 << 20
SLACK = 2000  # for headers


@dataclass(frozen=True)
class Budget:
    """The size that an input may have, and how much of its possible expansion it should ask for."""

    size: int
    strength: float = 1.0
    inflate_ratio: int = 256  # the limit that it will meet

    def share(self, most: int) -> int:
        return max(1, int(most * self.strength))

    def items(self, item_size: int, part: float = 1.0) -> int:
        """How many items fit in that part of the input."""
        return int((self.size - SLACK) * part) // item_size

    @property
    def inflated(self) -> int:
        """Well past the limit, at full strength."""
        return self.share(8 * MIB + (self.inflate_ratio + 32) * self.size)

    def fill(self, pieces: Iterable[bytes], part: float = 1.0) -> list[bytes]:
        """As many pieces as fit in that part of the input."""
        kept: list[bytes] = []
        room = self.items(1, part)
        for piece in pieces:
            room -= len(piece)
            if room < 0:
                break
            kept.append(piece)
        return kept


Builder = Callable[[Budget], bytes]


def u64(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}Q", *(value % 2**64 for value in values))


def u32(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def uleb(*values: int) -> bytes:
    data = bytearray()
    for value in values:
        rest = value
        while rest > 127:
            data.append(rest & 127 | 128)
            rest >>= 7
        data.append(rest)
    return bytes(data)


def name_hash(name: bytes) -> int:
    return int.from_bytes(hashlib.md5(name, usedforsecurity=False).digest()[:8], "little")


def deflated(plain: bytes) -> bytes:
    """Both sizes and the zlib stream, as a chunk of names and an extbinary section have them."""
    packed = zlib.compress(plain)
    return uleb(len(plain), len(packed)) + packed


def names() -> Iterable[bytes]:
    """Short and distinct."""
    return (b"f%x" % number for number in itertools.count())


def scattered(number: int, bits: int) -> int:
    """Distinct values in no order, for numbers below 2^bits."""
    return number * 0x9E3779B97F4A7C15 % (1 << bits)


def hard_to_deflate(budget: Budget) -> tuple[bytes, bytes]:
    """A text, and the same as `deflated` would give it. Runs of one letter, of random lengths, make a compressor try
    every match that it may. They repeat too far apart for zlib's search, so the stream is made by hand."""
    distance, longest_match = 4096, 258
    runs = [b"a" * length + b"b" for length in range(1, 24)]
    period = b"".join(random.Random(1).choices(runs, k=distance))[:distance]
    # In deflate's fixed codes: the longest match, and that distance with its ten extra bits.
    match = "11000101" + "10111" + "1" * 10
    matches = budget.share(budget.items(len(match), 0.9) * 8)
    bits = "110" + match * matches + "0" * 7
    stored = b"\0" + struct.pack("<HH", distance, distance ^ 0xFFFF) + period
    size = distance + matches * longest_match
    plain = (period * (size // distance + 1))[:size]
    packed = b"\x78\x01" + stored + int(bits[::-1], 2).to_bytes((len(bits) + 7) // 8, "little")
    packed += struct.pack(">I", zlib.adler32(plain))
    return plain, uleb(size, len(packed)) + packed
