"""The costliest raw memory profiles that we know how to build."""

import itertools
from collections.abc import Iterable

from encoding import Budget, Builder, scattered, u32, u64
from tools import ROOT

# The binary whose addresses the raw files hold: its build ID, its code, and a place in two inlined functions.
PROFILED_BINARY = ROOT / "corpus" / "memprof-binaries" / "v5.debug"
BUILD_ID = bytes.fromhex("4fc0e7009db1a0bde68183266a58e2a001730acb")
CODE_AT, CODE_SIZE, INLINED = 0x28000, 0x62000, 0x88FB0
MAGIC = b"\x81rforpm\xff"
ENTRY_SIZE = 8 + 144 + 16


def segment(start: int = CODE_AT, size: int = CODE_SIZE) -> bytes:
    return u64(start, start + size, 0, len(BUILD_ID)) + BUILD_ID.ljust(32, b"\0")


def dump(stacks: dict[int, list[int]], segments: Iterable[bytes] = (segment(),), histogram: int = 0) -> bytes:
    """Of version 5. `stacks` has the addresses of each ID."""
    block = u32(1) + bytes(128) + u32(histogram) + u64(0) + b"\xff\xff" * histogram
    listed = list(segments)
    parts = [
        u64(len(listed)) + b"".join(listed),
        u64(len(stacks)) + b"".join(u64(key) + block for key in stacks),
        u64(len(stacks)) + b"".join(u64(key, len(addresses), *addresses) for key, addresses in stacks.items()),
    ]
    parts = [part + bytes(-len(part) % 8) for part in parts]
    *offsets, size = itertools.accumulate(map(len, parts), initial=48)
    return MAGIC + u64(5, size, *offsets) + b"".join(parts)


def many_segments(budget: Budget) -> bytes:
    """All have the binary's build ID, and only the last holds the addresses."""
    others = [segment(number << 32, 1) for number in range(budget.items(64, 0.5))]
    return dump({1: [INLINED] * budget.share(budget.items(8, 0.5))}, [*others, segment()])


def deep_stack(budget: Budget) -> bytes:
    return dump({1: [INLINED] * budget.items(8)})


def distinct_addresses(budget: Budget) -> bytes:
    return dump({1: [INLINED, *(CODE_AT + scattered(number, 32) % CODE_SIZE for number in range(budget.items(8)))]})


def similar_ids(budget: Budget) -> bytes:
    return dump({number << 44: [INLINED] for number in range(budget.items(ENTRY_SIZE + 8))})


def many_dumps(budget: Budget) -> bytes:
    """Each adds to a block that has a long histogram."""
    small = dump({1: [INLINED]}, histogram=1)
    return dump({1: [INLINED]}, histogram=budget.items(2, 0.5)) + small * budget.items(len(small), 0.5)


def nested_dumps(budget: Budget) -> bytes:
    """Each header claims all that follows, which salvage could read again and again."""
    count = budget.items(64)
    return b"".join(
        MAGIC + u64(5, 64 * left + 16, 48, 64 * left, 64 * left + 8, left - 1, 0) for left in range(count, 0, -1)
    )


RAW_MEMORY_INPUTS: dict[str, Builder] = {
    "dump-many-segments": many_segments,
    "dump-deep-stack": deep_stack,
    "dump-distinct-addresses": distinct_addresses,
    "dump-similar-ids": similar_ids,
    "dump-repeated": many_dumps,
    "dump-nested": nested_dumps,
}
