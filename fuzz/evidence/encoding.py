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

    def share(self, most: int) -> int:
        return max(1, int(most * self.strength))

    def items(self, item_size: int, part: float = 1.0) -> int:
        """How many items fit in that part of the input."""
        return int((self.size - SLACK) * part) // item_size

    @property
    def inflated(self) -> int:
        """Well past the default limit, at full strength."""
        return self.share(8 * MIB + 64 * self.size)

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


def hard_to_deflate(budget: Budget) -> bytes:
    """Runs of one letter, of random lengths, make a compressor try every match that it may."""
    runs = [b"a" * length + b"b" for length in range(1, 2 + budget.share(120))]
    return b"".join(random.Random(1).choices(runs, k=budget.items(1, 0.55)))
