"""Damages real and generated files of every format."""

import random
import re
import struct
from collections.abc import Callable
from pathlib import Path

from tools import NOT_GENERATED, Tools, real_files

EDGES = [0, 1, 2, 3, 7, 8, 9, 255, 256, 2**16 - 1, 2**16, 2**31, 2**32 - 1, 2**32, 2**56, 2**56 + 1, 2**61, 2**63]
EDGES += [2**64 - 3, 2**64 - 2, 2**64 - 1]

Edit = Callable[[random.Random, bytearray], None]


def flip_bit(rng: random.Random, data: bytearray) -> None:
    data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)


def set_byte(rng: random.Random, data: bytearray) -> None:
    data[rng.randrange(len(data))] = rng.choice([rng.randrange(256), *b"\0\1\xff \t\r\n#:$.,!@[]019"])


def set_word(rng: random.Random, data: bytearray) -> None:
    width = rng.choice([1, 2, 4, 8, 8])
    start = rng.randrange(len(data)) // width * width
    old = int.from_bytes(data[start : start + width], "little")
    new = rng.choice([rng.choice(EDGES), old + rng.choice([-8, -1, 1, 8])]) % 256**width
    data[start : start + width] = new.to_bytes(width, "little")


def move_bytes(rng: random.Random, data: bytearray) -> None:
    """Removes, inserts or overwrites a few bytes."""
    size = rng.choice([1, 2, 8, 16, 24])
    start, source = rng.randrange(len(data)), rng.randrange(len(data))
    piece = rng.choice([data[source : source + size], bytearray(size), bytearray()])
    data[start : start + (rng.choice([0, size]) if piece else size)] = piece


def cut(rng: random.Random, data: bytearray) -> None:
    del data[rng.randrange(len(data)) :]


def move_line(rng: random.Random, data: bytearray) -> None:
    lines = data.splitlines(keepends=True)
    start = rng.randrange(len(lines))
    lines[start : start + rng.randrange(2)] = rng.choices(lines, k=rng.randrange(2))
    data[:] = b"".join(lines)


def set_number(rng: random.Random, data: bytearray) -> None:
    numbers = [found.span() for found in re.finditer(rb"\d+", bytes(data))]
    if numbers:
        start, end = rng.choice(numbers)
        data[start:end] = b"%d" % rng.choice(EDGES)


BINARY_EDITS: list[Edit] = [flip_bit, flip_bit, set_byte, set_word, set_word, set_word, move_bytes, cut]
TEXT_EDITS: list[Edit] = [flip_bit, set_byte, set_byte, move_bytes, cut, move_line, move_line, set_number, set_number]


def mutant_of(rng: random.Random, original: bytes, edits: list[Edit]) -> bytes:
    data = bytearray(original)
    while data and (data == original or rng.random() < 0.3):
        rng.choice(edits)(rng, data)
    return bytes(data)


def mutant_of_mapping(rng: random.Random, program: bytes) -> bytes:
    """Only a section with the mapping changes, and keeps its size. The rest of an ELF file is no concern of LLVM's
    coverage reader."""
    table, count = struct.unpack_from("<40xQ12xH", program)
    sections = [struct.unpack_from("<I20xQQ", program, table + 64 * number) for number in range(count)]
    titles = sections[program[62]][1]
    start, size = rng.choice([at[1:] for at in sections if program.startswith(b"__llvm_cov", titles + at[0])])
    changed = mutant_of(rng, program[start : start + size], [flip_bit, flip_bit, set_byte, set_word])
    return program[:start] + changed[:size] + program[start + size :]


def make_mutants(tools: Tools, format_name: str, count: int, seed: int, folder: Path) -> list[Path]:
    """Four in five come from files that the release reads, since only those are likely to pass. Each one's name ends in
    that of its original."""
    rng = random.Random(f"{format_name} {seed}")
    originals = real_files(format_name)
    if format_name not in NOT_GENERATED:
        originals += tools.generate(format_name, 20, seed, folder / "valid")
    readable = tools.passing(format_name, originals) or originals
    edits = TEXT_EDITS if format_name.endswith(("text", "yaml")) else BINARY_EDITS
    paths = []
    for number in range(count):
        original = rng.choice(readable if rng.random() < 0.8 else originals)
        data = original.read_bytes()
        paths.append(folder / f"{format_name}-{number}+{original.name}")
        paths[-1].write_bytes(mutant_of_mapping(rng, data) if format_name == "mapping" else mutant_of(rng, data, edits))
    return paths
