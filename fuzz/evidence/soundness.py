#!/usr/bin/env python3
"""Shows that a file which passes `profvet check --llvm N` is one that llvm-profdata N reads without complaint.

Damages real and generated profiles of every format, and gives llvm-profdata each mutant that passes.
Exits with 1 if it refuses one, warns, crashes or runs out of time or memory."""

import random
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tools import FORMATS, ROOT, Tools, argument_parser, keep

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


def make_mutants(tools: Tools, format_name: str, count: int, seed: int, folder: Path) -> list[Path]:
    """Four in five come from files that the release reads, since only those are likely to pass."""
    rng = random.Random(f"{format_name} {seed}")
    originals = sorted((ROOT / "corpus" / format_name).iterdir()) + tools.generate(
        format_name, 20, seed, folder / "valid"
    )
    readable = tools.passing(format_name, originals) or originals
    paths = [folder / f"{format_name}-{number}" for number in range(count)]
    for path in paths:
        original = rng.choice(readable if rng.random() < 0.8 else originals).read_bytes()
        path.write_bytes(mutant_of(rng, original, TEXT_EDITS if format_name.endswith("text") else BINARY_EDITS))
    return paths


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--count", type=int, default=3000, help="mutants of each format (default: 3000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--llvm", type=int, default=22, metavar="N")
    parser.add_argument("formats", nargs="*", default=FORMATS, metavar="FORMAT", help=", ".join(FORMATS))
    args = parser.parse_args()
    tools = Tools(args.build, args.llvm)
    all_passed = all_refused = 0
    for name in args.formats:
        with tempfile.TemporaryDirectory() as folder:
            passed = tools.passing(name, make_mutants(tools, name, args.count, args.seed, Path(folder)))
            refused = 0
            for path in passed:
                reading = tools.read_with_llvm(name, path)
                if reading.status != 0 or reading.complaint:
                    refused += 1
                    print(f"  {path.name}: status {reading.status}: {reading.complaint[:200]!r}")
                    keep(path, args.keep)
        print(f"{name}: {args.count} mutants, {len(passed)} pass, {refused} of those refused", flush=True)
        all_passed += len(passed)
        all_refused += refused
    print(f"all: {args.count * len(args.formats)} mutants, {all_passed} pass, {all_refused} of those refused")
    return int(all_refused > 0 or all_passed == 0)


if __name__ == "__main__":
    sys.exit(main())
